"""Boards by name: a game, a seed, a first cell and a mesh edition."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field

from game.catalog import QUARRY, Game, require_game
from game.errors import BadRequest
from game.generators.hard import hard_board
from game.generators.normal import normal_board
from game.generators.quarry import quarry_board
from game.rules import Layout, bbbv
from game.solver.certain import Solution, certain_cells
from game.surfaces.delaunay import surface_of
from game.surfaces.grids import square_grid
from game.surfaces.sphere import sphere_mesh
from game.surfaces.surface import Surface


@dataclass(frozen=True, slots=True)
class Board:
    """A board that can be cleared from its first cell without a guess."""

    game: Game
    seed: str
    first: int
    mesh: str
    mines: tuple[int, ...]
    """Ascending."""
    bbbv: int
    hard_total: int
    deals: int
    repairs: int
    """Mines moved to make Orb's normal board fair, over all its deals."""
    surface: Surface = field(compare=False, repr=False)
    layout: Layout = field(compare=False, repr=False)

    @property
    def discarded(self) -> int:
        return self.deals - 1

    @property
    def numbers(self) -> list[int]:
        """How many mines touch each cell."""
        numbers: list[int] = self.layout.numbers.tolist()
        return numbers

    def neighbours(self, cell: int) -> list[int]:
        return self.surface.neighbours(cell)


def make_board(game_id: str, seed: str, first: int, mesh: str | None = None) -> Board:
    """The board that a score names. Without `mesh`, the edition that new games use.

    >>> make_board("pure-320-62", "kor-lith-26", 60, mesh="plain").bbbv
    88

    Raises `BadRequest` for an unknown game, mesh or cell. `Undecided` and `NoBoard` are possible
    in principle. It does not check the 3BV floor.
    """
    game = require_game(game_id)
    mesh = _edition(game, mesh)
    first = operator.index(first)
    if not 0 <= first < game.cells:
        raise BadRequest(f"{game.id} has cells 0 to {game.cells - 1}, not {first}")
    surface = make_surface(game, seed, mesh)
    if game.site == QUARRY:
        dealt = quarry_board(game.width, game.height, game.mines, seed, first)
    else:
        dealt = normal_board(surface, game.mines, seed, first)
        if game.hard:
            dealt = hard_board(surface, dealt, seed, first, game.climb_steps)
    return Board(
        game=game,
        seed=seed,
        first=first,
        mesh=mesh,
        mines=tuple(dealt.layout.mined.nonzero()[0].tolist()),
        bbbv=bbbv(surface, dealt.layout),
        hard_total=dealt.hard_total,
        deals=dealt.deals,
        repairs=dealt.repairs,
        surface=surface,
        layout=dealt.layout,
    )


def make_sites(game_id: str, seed: str, mesh: str | None = None) -> list[list[float]]:
    """The `[x, y, z]` of each cell of a seed's sphere. Quarry has none."""
    game = require_game(game_id)
    mesh = _edition(game, mesh)
    if game.site == QUARRY:
        return []
    sites: list[list[float]] = sphere_mesh(seed, game.cells, mesh).sites.tolist()
    return sites


def solve(
    game_id: str, seed: str, numbers: Sequence[int | None], mesh: str | None = None
) -> Solution:
    """The certain cells of a position on a seed's mesh: a number for each cell, None if hidden.

    Raises `BadRequest` if no placement of the mines fits, and `Undecided` at the step limit.
    It does not check that the numbers are those of the seed's own board.
    """
    game = require_game(game_id)
    return certain_cells(make_surface(game, seed, _edition(game, mesh)), game.mines, numbers)


def make_surface(game: Game, seed: str, mesh: str) -> Surface:
    if game.site == QUARRY:
        return square_grid(game.width, game.height)
    return surface_of(sphere_mesh(seed, game.cells, mesh))


def _edition(game: Game, mesh: str | None) -> str:
    if mesh is None:
        return game.default_mesh
    if mesh not in game.meshes:
        raise BadRequest(f"{game.id} has no mesh {mesh!r}; it has {' and '.join(game.meshes)}")
    return mesh
