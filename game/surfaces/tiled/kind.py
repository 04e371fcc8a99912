"""A tiled surface's entry in the registry of surfaces."""

from dataclasses import dataclass
from functools import lru_cache

from game.catalog import Game
from game.surfaces.drawing import DrawCell, Drawing
from game.surfaces.geometry import Geometry
from game.surfaces.portrait import Portrait
from game.surfaces.surface import Surface
from game.surfaces.tiled.cover import Cover
from game.surfaces.tiled.drawing import draw_tile, portray_tiles
from game.surfaces.tiled.geometry import TiledGeometry
from game.surfaces.tiled.mesh import tiled_mesh

_last_mesh = lru_cache(maxsize=1)(tiled_mesh)


@dataclass(frozen=True, slots=True)
class Tiled:
    cover: Cover

    def build(self, game: Game, seed: str, mesh: str) -> Surface:
        return _last_mesh(self.cover, seed, game.cells, mesh).surface()

    def sites(self, game: Game, seed: str, mesh: str) -> list[list[float]]:
        """Each cell's `[x, y]` in the home tile."""
        sites = tiled_mesh(self.cover, seed, game.cells, mesh).diagram.sites
        return [[site.real, site.imag] for site in sites.tolist()]

    def geometry(self, game: Game, seed: str, mesh: str) -> Geometry:
        return TiledGeometry(_last_mesh(self.cover, seed, game.cells, mesh))

    def draw(self, game: Game, seed: str, mesh: str, first: int, draw_cell: DrawCell) -> Drawing:
        return draw_tile(tiled_mesh(self.cover, seed, game.cells, mesh), draw_cell)

    def portray(self, game: Game, seed: str, mesh: str, first: int) -> Portrait:
        return portray_tiles(_last_mesh(self.cover, seed, game.cells, mesh))
