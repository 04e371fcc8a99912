"""Regular grids, numbered row by row. Only `orbview analyse` uses those that wrap."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from game.catalog import Game
from game.surfaces.drawing import CELL_PIXELS, DrawCell, Drawing, Shape
from game.surfaces.geometry import Geometry, Indices, Lengths, Truths
from game.surfaces.portrait import Facet, Portrait, flat_light
from game.surfaces.surface import Surface, from_lists

_SQUARE = ((-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1))
_HEX = ((0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1))


@dataclass(frozen=True, slots=True)
class GridGeometry:
    width: int

    def distances(self, starts: Indices, ends: Indices) -> Lengths:
        down = starts // self.width - ends // self.width
        across = starts % self.width - ends % self.width
        lengths: Lengths = np.sqrt(down * down + across * across)
        return lengths

    def in_sight(self, facing: Indices, cells: Indices) -> Truths | None:
        return None


class Grid:
    """The classic board's entry in the registry of surfaces. It is the same for every seed."""

    def build(self, game: Game, seed: str, mesh: str) -> Surface:
        return square_grid(game.width, game.height)

    def sites(self, game: Game, seed: str, mesh: str) -> list[list[float]]:
        return []

    def geometry(self, game: Game, seed: str, mesh: str) -> Geometry:
        return GridGeometry(game.width)

    def draw(self, game: Game, seed: str, mesh: str, first: int, draw_cell: DrawCell) -> Drawing:
        square = np.array([(0.0, 0.0), (1, 0), (1, 1), (0, 1)])
        elements = []
        for cell in range(game.cells):
            outline = (square + np.array([cell % game.width, cell // game.width])) * CELL_PIXELS
            elements.append(draw_cell(Shape(cell, outline, outline.mean(axis=0))))
        return Drawing(game.width * CELL_PIXELS, game.height * CELL_PIXELS, elements)

    def portray(self, game: Game, seed: str, mesh: str, first: int) -> Portrait:
        side, facets = 2 / game.width, []
        for cell in range(game.cells):
            row, column = divmod(cell, game.width)
            centre = side * complex(column - (game.width - 1) / 2, row - (game.height - 1) / 2)
            corners = [centre + side / 2 * way for way in (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j)]
            facets.append(Facet(cell, corners, centre, side, side * 1j, flat_light(centre)))
        return Portrait(facets, is_round=False, height=game.height / game.width)


@cache
def square_grid(width: int, height: int) -> Surface:
    """The classic board: eight neighbours, fewer at the edges."""
    return from_lists(
        [
            [
                (y + dy) * width + x + dx
                for dx, dy in _SQUARE
                if 0 <= x + dx < width and 0 <= y + dy < height
            ]
            for y in range(height)
            for x in range(width)
        ]
    )


@cache
def square_torus(width: int, height: int) -> Surface:
    return _torus(width, height, _SQUARE)


@cache
def hex_torus(width: int, height: int) -> Surface:
    return _torus(width, height, _HEX)


def _torus(width: int, height: int, steps: Sequence[tuple[int, int]]) -> Surface:
    return from_lists(
        [
            [(y + dy) % height * width + (x + dx) % width for dx, dy in steps]
            for y in range(height)
            for x in range(width)
        ]
    )
