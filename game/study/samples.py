"""The boards that an audit looks at, from one of our games or from the model of Winmine."""

import math
import re
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from game.board import make_board
from game.catalog import GAMES, Game
from game.errors import BadRequest
from game.generators.deal import reserved_cells
from game.rules import bbbv, layout_of
from game.study import Progress
from game.study.winmine import winmine_boards
from game.surfaces.grids import square_grid

_WINMINE_STATES = (1, 2, 3, 4)


@dataclass(frozen=True, slots=True)
class Winmine:
    width: int
    height: int
    mines: int


@dataclass(frozen=True, slots=True)
class Sample:
    mined: NDArray[np.bool_]
    """Indexed by run, board and cell. Within a run, boards follow one another."""
    bbbv: NDArray[np.int64]
    expected: NDArray[np.float64]
    """How often each cell would hold a mine if every deal were uniform and kept."""
    layouts: int
    """How many layouts a uniform deal chooses from."""
    grid: tuple[int, int] | None
    """Width and height."""


def find_generator(name: str) -> Game | Winmine:
    if name in GAMES:
        return GAMES[name]
    if not (match := re.fullmatch(r"winmine-([0-9]{1,4})x([0-9]{1,4})-([0-9]{1,4})", name)):
        raise BadRequest(f"unknown generator {name!r}; use winmine-WxH-M or {', '.join(GAMES)}")
    width, height, mines = map(int, match.groups())
    if not (2 <= width <= 30 and 2 <= height <= 24 and 0 < mines <= (width - 1) * (height - 1)):
        raise BadRequest("Winmine is 2 to 30 wide and 2 to 24 tall, with 1 to (W-1)(H-1) mines")
    return Winmine(width, height, mines)


def usual_boards(generator: Game | Winmine) -> int:
    """A run long enough to close Winmine's cycles, or to place the 0.1th percentile of 3BV."""
    if isinstance(generator, Winmine):
        return 30_000
    return 2_000 if generator.hard else 20_000


def runs_of(generator: Game | Winmine) -> int:
    return len(_WINMINE_STATES) if isinstance(generator, Winmine) else 1


def sample_game(game: Game, boards: int, first: int | None, progress: Progress) -> Sample:
    """Boards of consecutive seeds. Without `first`, each cell takes its turn at being first."""
    mined = np.zeros((1, boards, game.cells), np.bool_)
    clicks, expected = np.empty(boards, np.int64), np.zeros(game.cells)
    choices = game.cells
    for index in range(boards):
        board = make_board(
            game.id, f"audit-{index}", index % game.cells if first is None else first
        )
        mined[0, index], clicks[index] = board.layout.mined, board.bbbv
        free = ~reserved_cells(board.surface, board.first)
        expected += free * (game.mines / free.sum())
        if first is not None:
            choices = int(free.sum())
        progress(1)
    grid = (game.width, game.height) if game.width else None
    return Sample(mined, clicks, expected, math.comb(choices, game.mines), grid)


def sample_winmine(model: Winmine, boards: int, progress: Progress) -> Sample:
    """A run from each of a few states, as if the program were started a few times."""
    surface = square_grid(model.width, model.height)
    mined = np.zeros((len(_WINMINE_STATES), boards, surface.cells), np.bool_)
    clicks = []
    for run, state in enumerate(_WINMINE_STATES):
        stream = winmine_boards(model.width, model.height, model.mines, state)
        for index, mines in enumerate(islice(stream, boards)):
            layout = layout_of(surface, mines)
            mined[run, index] = layout.mined
            clicks.append(bbbv(surface, layout))
            progress(1)
    expected = np.full(surface.cells, len(clicks) * model.mines / surface.cells)
    layouts = math.comb(surface.cells, model.mines)
    return Sample(mined, np.array(clicks), expected, layouts, (model.width, model.height))
