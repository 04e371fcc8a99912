"""Works out a daily's result from its moves."""

from dataclasses import dataclass

from game.board import Board
from game.daily.calendar import GUESS_MS
from game.replay.codec import Replay
from game.replay.judge import Ending, play_through


@dataclass(frozen=True, slots=True)
class DailyResult:
    ending: Ending
    """Never `LOST`."""
    guesses: int
    """Moves that dug a cell which could not be proved safe, whether or not it was."""
    mines_hit: int
    value: int
    """The replay's milliseconds, and 15,000 for each guess."""


def judge_daily(board: Board, replay: Replay) -> DailyResult:
    """Like `judge`, but a mine that is hit is flagged for good and known, and play goes on."""
    judgement, mines_hit = play_through(board, replay, survives=True)
    value = replay.duration_ms + judgement.guesses * GUESS_MS
    return DailyResult(judgement.ending, judgement.guesses, mines_hit, value)
