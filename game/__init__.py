"""No-guess Minesweeper on closed surfaces (Orb) and on a grid (Quarry). See docs/boards.md.

The names load on first use, so `import game` needs neither numpy nor numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from game.board import Board, make_board, make_sites, solve
    from game.catalog import GAMES, Game
    from game.daily.board import make_daily
    from game.daily.judge import DailyResult, judge_daily
    from game.errors import BadReplay, BadRequest, GameError, NoBoard, Undecided
    from game.replay.codec import Action, Replay, decode, encode
    from game.replay.judge import Ending, Judgement, judge
    from game.solver.certain import Solution

__all__ = [
    "GAMES",
    "Action",
    "BadReplay",
    "BadRequest",
    "Board",
    "DailyResult",
    "Ending",
    "Game",
    "GameError",
    "Judgement",
    "NoBoard",
    "Replay",
    "Solution",
    "Undecided",
    "decode",
    "encode",
    "judge",
    "judge_daily",
    "make_board",
    "make_daily",
    "make_sites",
    "solve",
]

# A name is taken from the first module that has it, so those that load numba come last.
_MODULES = (
    "errors",
    "catalog",
    "replay.codec",
    "board",
    "replay.judge",
    "daily.board",
    "daily.judge",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in __all__:
            for module in _MODULES:
                if name in (found := vars(import_module(f"game.{module}"))):
                    globals()[name] = found[name]
                    return found[name]
        raise AttributeError(f"module 'game' has no attribute {name!r}")
