"""The projective plane: a sphere on which opposite points are one point.

Its mesh is the sphere's, on twice as many sites: site `cells + i` is always opposite site i.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from game.catalog import Game
from game.errors import BadRequest
from game.streams import orb_stream
from game.surfaces.drawing import DrawCell, Drawing
from game.surfaces.evening import EVEN_ROUNDS
from game.surfaces.geometry import Geometry, Indices, Lengths
from game.surfaces.portrait import Portrait
from game.surfaces.sphere.delaunay import Hull, triangulate
from game.surfaces.sphere.drawing import draw_sphere, portray_sphere
from game.surfaces.sphere.geometry import SphereGeometry
from game.surfaces.sphere.mesh import (
    LLOYD_ROUNDS,
    lengthen_walls,
    relax,
    scatter,
    short_length,
)
from game.surfaces.surface import MAX_CELLS, Surface, from_walls


class ProjectivePlane:
    def build(self, game: Game, seed: str, mesh: str) -> Surface:
        return folded_surface(_last_mesh(seed, game.cells, mesh))

    def sites(self, game: Game, seed: str, mesh: str) -> list[list[float]]:
        """One of each cell's two opposite points, as `[x, y, z]` on the unit sphere."""
        hull = projective_mesh(seed, game.cells, mesh)
        sites: list[list[float]] = hull.sites[: game.cells].tolist()
        return sites

    def geometry(self, game: Game, seed: str, mesh: str) -> Geometry:
        return _Folded(SphereGeometry(_last_mesh(seed, game.cells, mesh).sites))

    def draw(self, game: Game, seed: str, mesh: str, first: int, draw_cell: DrawCell) -> Drawing:
        """One half of the sphere is the whole board."""
        return draw_sphere(
            projective_mesh(seed, game.cells, mesh),
            first,
            lambda shape: draw_cell(shape._replace(cell=shape.cell % game.cells)),
            halves=1,
        )

    def portray(self, game: Game, seed: str, mesh: str, first: int) -> Portrait:
        return portray_sphere(_last_mesh(seed, game.cells, mesh), first, game.cells)


@dataclass(frozen=True, slots=True)
class _Folded:
    sphere: SphereGeometry

    def distances(self, starts: Indices, ends: Indices) -> Lengths:
        """The sphere's cells have the area of ours, so its unit is ours too."""
        opposite = ends + len(self.sphere.sites) // 2
        return np.minimum(
            self.sphere.distances(starts, ends), self.sphere.distances(starts, opposite)
        )

    def in_sight(self, facing: Indices, cells: Indices) -> None:
        """Whichever half of the sphere is shown, it has every cell."""


def projective_mesh(seed: str, cells: int, mesh: str) -> Hull:
    """The sphere that covers a seed's mesh, in one edition: `unrelaxed`, `plain` or `even`."""
    if mesh not in ("unrelaxed", "plain", "even"):
        raise BadRequest(f"unknown mesh {mesh!r}")
    if not 4 <= cells <= MAX_CELLS // 2:
        raise BadRequest(f"a projective plane has 4 to {MAX_CELLS // 2} cells, not {cells}")
    drawn = scatter(orb_stream(seed, "projective", cells), cells)
    hull = triangulate(np.vstack([drawn, -drawn]))
    for _ in range(0 if mesh == "unrelaxed" else LLOYD_ROUNDS):
        relax(hull)
        _oppose(hull)
    if mesh == "even":
        even_out(hull)
    return hull


_last_mesh = lru_cache(maxsize=1)(projective_mesh)


def even_out(hull: Hull) -> int:
    """Lengthen the short walls. Returns how often the sites moved."""
    shortest = short_length(hull)
    for rounds in range(EVEN_ROUNDS):
        before = hull.sites.tobytes()
        lengthen_walls(hull, shortest, rounds=1)
        if hull.sites.tobytes() == before:
            return rounds
        _oppose(hull)
    return EVEN_ROUNDS


def _oppose(hull: Hull) -> None:
    """Opposite sites move alike but for rounding, which the even step would amplify."""
    cells = len(hull.sites) // 2
    np.negative(hull.sites[:cells], out=hull.sites[cells:])


def folded_surface(hull: Hull) -> Surface:
    """The neighbour lists of the cells, each of which is two of the hull's."""
    cells = len(hull.sites) // 2
    edges = np.flatnonzero(hull.origin < cells)
    return from_walls(cells, hull.origin[edges], hull.origin[hull.twin[edges]] % cells)
