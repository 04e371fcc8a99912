"""The sphere's entry in the registry of surfaces."""

from functools import lru_cache

from game.catalog import Game
from game.surfaces.drawing import DrawCell, Drawing
from game.surfaces.geometry import Geometry
from game.surfaces.portrait import Portrait
from game.surfaces.sphere.delaunay import surface_of
from game.surfaces.sphere.drawing import draw_sphere, portray_sphere
from game.surfaces.sphere.geometry import SphereGeometry
from game.surfaces.sphere.mesh import sphere_mesh
from game.surfaces.surface import Surface

# A replay is measured straight after its board is made, and the mesh is most of the cost.
_last_mesh = lru_cache(maxsize=1)(sphere_mesh)


class Sphere:
    def build(self, game: Game, seed: str, mesh: str) -> Surface:
        return surface_of(_last_mesh(seed, game.cells, mesh))

    def sites(self, game: Game, seed: str, mesh: str) -> list[list[float]]:
        """Each cell's `[x, y, z]` on the unit sphere."""
        sites: list[list[float]] = sphere_mesh(seed, game.cells, mesh).sites.tolist()
        return sites

    def geometry(self, game: Game, seed: str, mesh: str) -> Geometry:
        return SphereGeometry(_last_mesh(seed, game.cells, mesh).sites)

    def draw(self, game: Game, seed: str, mesh: str, first: int, draw_cell: DrawCell) -> Drawing:
        return draw_sphere(sphere_mesh(seed, game.cells, mesh), first, draw_cell)

    def portray(self, game: Game, seed: str, mesh: str, first: int) -> Portrait:
        return portray_sphere(_last_mesh(seed, game.cells, mesh), first, game.cells)
