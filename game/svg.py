"""Draws a board, uncovered, as an SVG picture."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.sax.saxutils import escape

import numpy as np
from numpy.typing import NDArray

from game.board import Board
from game.catalog import QUARRY
from game.surfaces.delaunay import Hull
from game.surfaces.sphere import sphere_mesh

Points = NDArray[np.float64]

_CELL = 28  # pixels across
_MARGIN = 16
_CAPTION = 28
_NARROWEST = 480
_STEPS_PER_WALL = 4
_INK = ("#1d4ed8", "#15803d", "#b91c1c", "#6b21a8", "#9a3412", "#0e7490", "#111827")


class _Shape(NamedTuple):
    cell: int
    outline: Points
    centre: Points


def board_svg(board: Board) -> str:
    """A grid as it is; a sphere as two halves of equal-area projection, the first cell's first."""
    game = board.game
    if game.site == QUARRY:
        width, height = game.width * _CELL, game.height * _CELL
        body = [_draw(board, shape) for shape in _grid_shapes(game.width, game.height)]
    else:
        radius = round(_CELL * (game.cells / 2 / np.pi) ** 0.5 * 1.1)
        width, height = 4 * radius + _MARGIN, 2 * radius
        body = list(_draw_halves(board, radius))
    seed = "".join(c if c.isprintable() else "\ufffd" for c in board.seed)
    caption = escape(f"{game.id}, seed {seed}, first cell {board.first}, 3BV {board.bbbv}")
    size = max(width, _NARROWEST) + 2 * _MARGIN, height + 2 * _MARGIN + _CAPTION
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}"'
            f' viewBox="0 0 {size[0]} {size[1]}" role="img" font-family="sans-serif"'
            ' font-size="13">',
            f"<title>{caption}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            f'<text x="{_MARGIN}" y="{size[1] - _MARGIN}">{caption}</text>',
            f'<g transform="translate({_MARGIN} {_MARGIN})" text-anchor="middle"'
            ' font-weight="bold">',
            *body,
            "</g></svg>\n",
        ]
    )


def _grid_shapes(width: int, height: int) -> Iterator[_Shape]:
    square = np.array([(0.0, 0.0), (1, 0), (1, 1), (0, 1)])
    for cell in range(width * height):
        outline = (square + np.array([cell % width, cell // width])) * _CELL
        yield _Shape(cell, outline, outline.mean(axis=0))


def _draw_halves(board: Board, radius: int) -> Iterator[str]:
    hull = sphere_mesh(board.seed, board.game.cells, board.mesh)
    outlines = _outlines(hull)
    yield f'<clipPath id="half"><circle r="{radius}"/></clipPath>'
    for half, towards in enumerate((hull.sites[board.first], -hull.sites[board.first])):
        frame = _frame(towards)
        middle = radius + half * (2 * radius + _MARGIN)
        yield f'<g transform="translate({middle} {radius})" clip-path="url(#half)">'
        for cell, outline in enumerate(outlines):
            if (outline @ towards).max() > 0:
                flat = _project(np.vstack([outline, hull.sites[cell]]) @ frame.T, radius)
                yield _draw(board, _Shape(cell, flat[:-1], flat[-1]))
        yield f'<circle r="{radius}" fill="none" stroke="#475569" stroke-width="2"/></g>'


def _outlines(hull: Hull) -> list[Points]:
    """Points along each cell's walls, which curve when projected."""
    twin = hull.twin.tolist()
    leaving = {site: edge for edge, site in enumerate(hull.origin.tolist())}
    along = np.linspace(0, 1, _STEPS_PER_WALL, endpoint=False)[:, None]
    outlines = []
    for cell in range(len(hull.sites)):
        ring = [leaving[cell]]
        while (edge := twin[ring[-1]] // 3 * 3 + (twin[ring[-1]] + 1) % 3) != ring[0]:
            ring.append(edge)
        corners = hull.corners[np.array(ring) // 3][:, None]
        points = (corners * (1 - along) + np.roll(corners, -1, axis=0) * along).reshape(-1, 3)
        outlines.append(points / np.linalg.norm(points, axis=1, keepdims=True))
    return outlines


def _frame(towards: Points) -> Points:
    """Right, down and towards the viewer."""
    right = np.cross(np.eye(3)[np.abs(towards).argmin()], towards)
    right /= np.linalg.norm(right)
    return np.array([right, np.cross(right, towards), towards])


def _project(points: Points, radius: int) -> Points:
    flat: Points = radius * points[:, :2] / np.sqrt(1 + points[:, 2:])
    return flat


def _draw(board: Board, shape: _Shape) -> str:
    mined, number = board.layout.mined[shape.cell], board.layout.numbers[shape.cell]
    fill = "#cbd5e1" if mined else "#fde68a" if shape.cell == board.first else "#f8fafc"
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.outline)
    drawn = (
        f'<polygon points="{points}" fill="{fill}" stroke="#94a3b8">'
        f"<title>cell {shape.cell}</title></polygon>"
    )
    x, y = shape.centre
    if mined:
        return f'{drawn}<circle cx="{x:.1f}" cy="{y:.1f}" r="5" fill="#0f172a"/>'
    if number:
        ink = _INK[min(number, len(_INK)) - 1]
        return f'{drawn}<text x="{x:.1f}" y="{y + 4.5:.1f}" fill="{ink}">{number}</text>'
    return drawn
