"""Regular grids, numbered row by row."""

from collections.abc import Sequence
from functools import cache

from game.surfaces.surface import Surface, from_lists

_SQUARE = ((-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1))
_HEX = ((0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1))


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
