"""The daily's trust ladder. It raises no flag and no signal, since practice looks like a program.

The serving process imports this module, so the engine is reached only through its lazy names.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import game as engine
from game.daily.calendar import begins_at
from game.errors import BadReplay, Undecided
from game.replay.codec import Replay
from indexer.checkers.minesweeper.detail import parse_detail
from indexer.checkers.minesweeper.ladder import held_down, is_impossibly_fast, read_replay
from indexer.clock import MILLISECOND
from indexer.scores.record import Score
from indexer.scores.verdict import Reason, Trust, Verdict


def judge_result(score: Score, record: Mapping[str, Any]) -> Verdict:
    """The verdict on a score whose game is a date."""
    date = score.game or ""
    if score.created < begins_at(date) * MILLISECOND:
        return held_down(Reason.TOO_EARLY)
    board = _board_of(date)
    try:
        replay = read_replay(record.get("replay"))
        verdict = _without_moves(score, board) if replay is None else _watch(score, board, replay)
    except BadReplay:
        return held_down(Reason.BAD_REPLAY)
    except Undecided:
        return replace(held_down(Reason.UNDECIDED), mesh=board.mesh)
    return replace(verdict, mesh=board.mesh, bbbv=board.bbbv)


@lru_cache(maxsize=8)  # nearly all results are of the last few days
def _board_of(date: str) -> "engine.Board":
    return engine.make_daily(date)


def _without_moves(score: Score, board: "engine.Board") -> Verdict:
    too_fast = is_impossibly_fast(board.bbbv, score.value)
    return held_down(Reason.IMPOSSIBLE_SPEED if too_fast else Reason.NO_REPLAY)


def _watch(score: Score, board: "engine.Board", replay: Replay) -> Verdict:
    result = engine.judge_daily(board, replay)
    if result.ending is not engine.Ending.WON:
        verdict = held_down(Reason.NOT_CLEARED)
    elif result.value != score.value:
        verdict = held_down(Reason.TIME_MISMATCH)
    elif parse_detail(score.detail).guesses not in (None, result.guesses):
        verdict = held_down(Reason.GUESS_MISMATCH)
    elif is_impossibly_fast(board.bbbv, replay.duration_ms):
        verdict = held_down(Reason.IMPOSSIBLE_SPEED)
    else:
        verdict = Verdict(Trust.REPLAYED)
    measures = {"guesses": result.guesses, "mines_hit": result.mines_hit}
    return replace(verdict, guesses=result.guesses, measures=measures)
