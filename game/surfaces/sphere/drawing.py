"""Pictures of the sphere: as two halves in an equal-area projection, and as a ball."""

from collections.abc import Iterator

import numpy as np

from game.surfaces.drawing import CELL_PIXELS, MARGIN_PIXELS, DrawCell, Drawing, Points, Shape
from game.surfaces.portrait import Facet, Portrait
from game.surfaces.sphere.delaunay import Hull

_STEPS_PER_WALL = 4
_LAMP = np.array([-0.45, -0.55, 0.7])


def draw_sphere(hull: Hull, first: int, draw_cell: DrawCell, halves: int = 2) -> Drawing:
    """The first cell is amid the left half."""
    radius = round(CELL_PIXELS * (len(hull.sites) / 2 / np.pi) ** 0.5 * 1.1)
    middles = [hull.sites[first], -hull.sites[first]][:halves]
    elements = list(_draw_halves(hull, middles, radius, draw_cell))
    return Drawing(halves * (2 * radius + MARGIN_PIXELS) - MARGIN_PIXELS, 2 * radius, elements)


def portray_sphere(hull: Hull, first: int, cells: int) -> Portrait:
    """The half around the first cell. Site `cells + i`, if there is one, is cell i again."""
    frame = _frame(hull.sites[first])
    sites, corners = hull.sites @ frame.T, hull.corners @ frame.T
    flat = corners[:, 0] + 1j * corners[:, 1]
    # A corner on the far side is brought to the rim.
    behind = corners[:, 2] < 0
    flat[behind] /= np.maximum(np.abs(flat[behind]), 1e-9)
    points, lights = flat.tolist(), (0.3 + 0.68 * sites @ _LAMP).clip(0, 1).tolist()
    width, facets = (4 * np.pi / len(sites)) ** 0.5, []
    for site, (ring, (x, y, z)) in enumerate(zip(_rings(hull), sites.tolist(), strict=True)):
        if z > 0:
            centre, outline = complex(x, y), [points[corner] for corner in ring]
            right, down = 1 - x * centre / (1 + z), 1j - y * centre / (1 + z)
            facets.append(
                Facet(site % cells, outline, centre, width * right, width * down, lights[site])
            )
    return Portrait(facets, is_round=True)


def _draw_halves(
    hull: Hull, middles: list[Points], radius: int, draw_cell: DrawCell
) -> Iterator[str]:
    outlines = _outlines(hull)
    yield f'<clipPath id="half"><circle r="{radius}"/></clipPath>'
    for half, towards in enumerate(middles):
        frame = _frame(towards)
        middle = radius + half * (2 * radius + MARGIN_PIXELS)
        yield f'<g transform="translate({middle} {radius})" clip-path="url(#half)">'
        for cell, outline in enumerate(outlines):
            if (outline @ towards).max() > 0:
                flat = _project(np.vstack([outline, hull.sites[cell]]) @ frame.T, radius)
                yield draw_cell(Shape(cell, flat[:-1], flat[-1]))
        yield f'<circle r="{radius}" fill="none" stroke="#475569" stroke-width="2"/></g>'


def _rings(hull: Hull) -> Iterator[list[int]]:
    """Each cell's corners in order, as indices into the hull's."""
    twin = hull.twin.tolist()
    leaving = {site: edge for edge, site in enumerate(hull.origin.tolist())}
    for cell in range(len(hull.sites)):
        ring = [leaving[cell]]
        while (edge := twin[ring[-1]] // 3 * 3 + (twin[ring[-1]] + 1) % 3) != ring[0]:
            ring.append(edge)
        yield [edge // 3 for edge in ring]


def _outlines(hull: Hull) -> list[Points]:
    """Points along each cell's walls, which curve when projected."""
    along = np.linspace(0, 1, _STEPS_PER_WALL, endpoint=False)[:, None]
    outlines = []
    for ring in _rings(hull):
        corners = hull.corners[ring][:, None]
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
