"""What each kind of surface must be able to do."""

from typing import Protocol

from game.catalog import Game
from game.surfaces.drawing import DrawCell, Drawing
from game.surfaces.geometry import Geometry
from game.surfaces.portrait import Portrait
from game.surfaces.surface import Surface


class SurfaceKind(Protocol):
    """In every method, `mesh` is one of the game's `meshes`."""

    def build(self, game: Game, seed: str, mesh: str) -> Surface:
        """The neighbour lists, which are all that rules, solvers and generators see."""

    def sites(self, game: Game, seed: str, mesh: str) -> list[list[float]]:
        """What a browser needs to build the same surface while a run withholds its seed."""

    def geometry(self, game: Game, seed: str, mesh: str) -> Geometry:
        """Where the cells lie. It follows `build` for every replay, so keep the last mesh."""

    def draw(self, game: Game, seed: str, mesh: str, first: int, draw_cell: DrawCell) -> Drawing:
        """A flat picture of the whole surface."""

    def portray(self, game: Game, seed: str, mesh: str, first: int) -> Portrait:
        """One view of the surface, which need not show all of it."""
