"""Replays moves on a board, and holds each against what could be proved at that moment."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from game.board import Board
from game.compile.jit import Cells, Counts, Integers, Marks, inline, kernel
from game.errors import Undecided
from game.replay.codec import Action, Replay
from game.rules import FLAGGED, Layout, chord_targets, dig_targets, toggle_flag, uncover
from game.solver.chase import (
    MINE,
    OUTLOOK,
    SAFE,
    STATUS,
    UNSETTLED,
    Position,
    chase,
    cover_all,
    new_position,
    reveal,
    settle,
)
from game.solver.exact import MAYBE_SAFE, STEP_LIMIT, Workspace, deduce, with_workspace
from game.surfaces.surface import Surface

GAME_STEP_LIMIT = 8 * STEP_LIMIT
"""The most steps that the exact solver may take over one game."""

_DIG, _FLAG, _CHORD = int(Action.DIG), int(Action.FLAG), int(Action.CHORD)
_WON, _LOST, _STOPPED_SHORT, _WENT_ON = range(4)


class Ending(Enum):
    WON = "won"
    LOST = "lost"
    STOPPED_SHORT = "stopped-short"
    WENT_ON = "went-on"
    """Something, if only a look, follows the winning move."""


@dataclass(frozen=True, slots=True)
class Judgement:
    ending: Ending
    guesses: int
    cracked: int
    """Hard moments at which the player found a certain cell."""


def judge(board: Board, replay: Replay, *, stop_at_guess: bool = False) -> Judgement:
    """How a replay ends, and how many of its moves were guesses. It does not check the times.

    With `stop_at_guess` the counts end at the first guess, and the ending is still that of all
    the moves. That is cheaper, since positions are slow to solve only after lucky guesses.

    Raises `BadReplay` if the replay does not fit the board, and `Undecided` at the step limit.
    """
    return play_through(board, replay, stop_at_guess=stop_at_guess)[0]


def play_through(
    board: Board, replay: Replay, *, stop_at_guess: bool = False, survives: bool = False
) -> tuple[Judgement, int]:
    """`judge`, with how many mines were hit by a player who `survives` them, as in a daily."""
    cells = board.surface.cells
    replay.check_fits(cells, board.first)
    codes = np.array(replay.codes, np.int64)

    def run(workspace: Workspace) -> tuple[Judgement, int]:
        cover, targets = np.zeros(cells, np.int8), np.empty(cells + 1, np.uint16)
        position, hit = new_position(cells), np.zeros(cells, np.bool_)
        arrays = (position, workspace, cover, hit, targets, codes)
        ending, guesses, cracked = _judge(
            board.surface, board.layout, *arrays, stop_at_guess, survives
        )
        return Judgement(tuple(Ending)[ending], guesses, cracked), int(np.count_nonzero(hit))

    return with_workspace(cells, len(board.mines), run)


@kernel
def _judge(
    surface: Surface,
    layout: Layout,
    position: Position,
    workspace: Workspace,
    cover: Counts,
    hit: Marks,
    targets: Cells,
    codes: Integers,
    stop_at_guess: bool,
    survives: bool,
) -> tuple[int, int, int]:
    cover_all(position)
    to_open = len(cover) - len(layout.mines)
    guesses = cracked = steps = 0
    easy = 0  # hidden cells that the chase knows to be safe
    for move in range(len(codes)):
        if not to_open:
            return _WENT_ON, guesses, cracked
        if hit[codes[move] >> 2]:
            continue  # its flag cannot come off
        count = aim(surface, layout, cover, codes[move], targets)
        if not count:
            continue
        judging = move > 0 and not (stop_at_guess and guesses)
        if any_mined(layout, targets, count):
            guesses += judging
            if not survives:
                return _LOST, guesses, cracked
            count = _flag_mines(surface, layout, position, cover, hit, targets, count)
        elif judging:
            # A cell once certain stays certain, so search only if the last search did not prove it.
            if not _all_proved(position, targets, count):
                steps += deduce(surface, position, workspace, len(layout.mines))
                if steps > GAME_STEP_LIMIT:
                    raise Undecided("the exact solver reached its step limit for one game")
            if not _all_proved(position, targets, count):
                guesses += 1
            elif not easy:
                cracked += 1
        count = uncover(surface, layout, cover, targets, count)
        to_open -= count
        for index in range(count):
            cell = targets[index]
            easy -= position.facts[STATUS, cell] == SAFE
            reveal(surface, position, cell, layout.numbers[cell])
        easy += chase(surface, position, layout.numbers, False)
    return _STOPPED_SHORT if to_open else _WON, guesses, cracked


@inline
def aim(surface: Surface, layout: Layout, cover: Counts, code: int, targets: Cells) -> int:
    """List the cells that a move digs, and count them. A flag is planted here and digs none."""
    action, cell = code & 3, code >> 2
    if action == _DIG:
        return dig_targets(cover, cell, targets)
    if action == _CHORD:
        return chord_targets(surface, layout, cover, cell, targets)
    if action == _FLAG:
        toggle_flag(cover, cell)
    return 0


@inline
def any_mined(layout: Layout, targets: Cells, count: int) -> bool:
    mined = False
    for index in range(count):
        mined |= layout.mined[targets[index]]
    return mined


@inline
def _flag_mines(
    surface: Surface,
    layout: Layout,
    position: Position,
    cover: Counts,
    hit: Marks,
    targets: Cells,
    count: int,
) -> int:
    """Flag the mines among the targets and make them known. Keep the others, and count them."""
    kept = 0
    for index in range(count):
        cell = targets[index]
        if layout.mined[cell]:
            cover[cell], hit[cell] = FLAGGED, True
            if position.facts[STATUS, cell] == UNSETTLED:
                settle(surface, position, cell, MINE)
        else:
            targets[kept] = cell
            kept += 1
    return kept


@inline
def _all_proved(position: Position, targets: Cells, count: int) -> bool:
    proved = True
    for index in range(count):
        cell = targets[index]
        proved &= (
            position.facts[STATUS, cell] == SAFE or position.facts[OUTLOOK, cell] == MAYBE_SAFE
        )
    return proved
