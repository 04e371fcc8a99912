"""Pictures of a tiled surface: its home tile, and a window on its cover."""

import math
from collections.abc import Iterator

import numpy as np

from game.surfaces.drawing import CELL_PIXELS, DrawCell, Drawing, Points, Shape
from game.surfaces.portrait import Facet, Portrait, flat_light
from game.surfaces.tiled.mesh import TiledMesh
from game.surfaces.tiled.plane import Complexes, shift_all

_GLUE_COLOURS = ("#e11d48", "#0284c7", "#16a34a", "#d97706")
_STEPS_PER_WALL = 3
_STEPS_PER_SIDE = 32
_ARROW_PIXELS = 9
# The disk draws cells smallest at the octagon's corners. This keeps a number legible there.
_DISK_ZOOM = 4.5
# How far a portrait reaches from its middle: in the disk, and in cells on a flat cover.
_DISK_REACH = 0.74
_FLAT_REACH = 6


def draw_tile(mesh: TiledMesh, draw_cell: DrawCell) -> Drawing:
    """The home tile with each cell whole, and around it, faded, the copies that those cells touch.

    The tile's sides are dashed. Sides of one colour are glued so that their arrows agree.
    """
    cover, diagram = mesh.cover, mesh.diagram
    cells, curved = len(diagram.sites), diagram.curved
    scale = 1.1 * CELL_PIXELS * math.sqrt(cells / cover.area) * (_DISK_ZOOM if curved else 1)
    # Each is a cell's outline and then its site, with a column for every tile.
    figures = [cover.copies_of(_figure(mesh, cell)) * scale for cell in range(cells)]
    touched = {
        int(copy)
        for cell, walls in enumerate(diagram.degree)
        for copy in diagram.polygons.across[cell, :walls]
    }
    shown = {copy: figures[copy % cells][:, copy // cells] for copy in sorted(touched)}
    shown |= {cell: figures[cell][:, 0] for cell in range(cells)}
    everything = _pixels(np.concatenate(list(shown.values())))
    low, high = everything.min(axis=0), everything.max(axis=0)

    def drawn(copy: int) -> str:
        points = _pixels(shown[copy])
        return draw_cell(Shape(copy % cells, points[:-1], points[-1]))

    elements = [
        f'<g transform="translate({-low[0]:.1f} {-low[1]:.1f})"><g opacity="0.4">',
        *(drawn(copy) for copy in shown if copy >= cells),
        "</g>",
        *map(drawn, range(cells)),
        *_draw_sides(mesh, scale),
        "</g>",
    ]
    return Drawing(math.ceil(high[0] - low[0]), math.ceil(high[1] - low[1]), elements)


def portray_tiles(mesh: TiledMesh) -> Portrait:
    cover, diagram = mesh.cover, mesh.diagram
    curved, width = diagram.curved, math.sqrt(cover.area / len(diagram.sites))
    reach = _DISK_REACH if curved else max(0.5, _FLAT_REACH * width)

    def framed(points: Complexes) -> Complexes:
        return np.asarray(
            np.conj(cover.copies_of(points) - cover.tiles.centre) / reach, np.complex128
        )

    facets = []
    for cell, centres in enumerate(framed(diagram.sites)):
        # The disk draws a length at half its size in the middle, and smaller towards the rim.
        shrink = (1 - (np.abs(centres) * reach) ** 2) / 2 if curved else np.ones(len(centres))
        sizes = shrink * width / reach
        away = np.abs(centres) if curved else np.maximum(abs(centres.real), abs(centres.imag))
        near = np.flatnonzero(away < 1 + sizes).tolist()
        if not near:
            continue
        own = diagram.polygons.corners[cell, : diagram.degree[cell]]
        corners = framed(shift_all(diagram.sites[cell], own, curved))
        for tile in near:
            centre, size = complex(centres[tile]), float(sizes[tile])
            light = flat_light(centre) + (0.2 - 0.5 * abs(centre) ** 2 if curved else 0)
            facets.append(Facet(cell, corners[:, tile].tolist(), centre, size, size * 1j, light))
    return Portrait(facets, is_round=bool(curved))


def _figure(mesh: TiledMesh, cell: int) -> Complexes:
    diagram = mesh.diagram
    corners = diagram.polygons.corners[cell, : diagram.degree[cell], None]
    steps = _STEPS_PER_WALL if diagram.curved else 1
    along = np.linspace(0, 1, steps, endpoint=False)
    outline = _between(corners, np.roll(corners, -1), along, diagram.curved)
    return shift_all(diagram.sites[cell], np.append(outline, 0), diagram.curved)


def _between(
    start: complex | Complexes, end: complex | Complexes, along: Points, curved: bool
) -> Complexes:
    """The points these shares of the way from start to end. The disk shows that way as an arc."""
    seen = shift_all(-start, end, curved)
    if curved:
        along = np.tanh(along * np.arctanh(abs(seen))) / abs(seen)
    return shift_all(start, seen * along, curved)


def _draw_sides(mesh: TiledMesh, scale: float) -> Iterator[str]:
    curved, along = mesh.diagram.curved, np.linspace(0, 1, _STEPS_PER_SIDE + 1)
    for colour, pair in zip(_GLUE_COLOURS, mesh.cover.glued, strict=False):
        for start, end in pair:
            side = _between(start, end, along, curved) * scale
            middle = side[_STEPS_PER_SIDE // 2]
            forward = _ARROW_PIXELS * (end - start) / abs(end - start)
            arrow = middle + forward * np.array([-1 + 0.8j, 0.5, -1 - 0.8j])
            pen = f'fill="none" stroke="{colour}"'
            yield f'<path d="{_path(side)}" {pen} stroke-dasharray="6 4" stroke-width="1.5"/>'
            yield f'<path d="{_path(arrow)}" {pen} stroke-width="3"/>'


def _pixels(points: Complexes) -> Points:
    """SVG's y runs down the page."""
    return np.column_stack([points.real, -points.imag])


def _path(points: Complexes) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in _pixels(points))
