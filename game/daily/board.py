"""The board of a date. Nothing here may ever change."""

from contextlib import suppress

from game.board import Board, make_board
from game.daily.calendar import daily_game
from game.errors import NoBoard, Undecided
from game.streams import fractions, orb_stream

_MESH = "even"
_BBBV_FLOOR = 25
_MOST_SEEDS = 100


def make_daily(date: str) -> Board:
    """The board that everyone plays on a date, given as `YYYY-MM-DD`, from its cell `first`.

    Raises `BadRequest` if it is no date.
    """
    game = daily_game(date)
    first = int(fractions(orb_stream("daily", date, "first"), 1)[0] * game.cells)
    for attempt in range(1, _MOST_SEEDS + 1):
        with suppress(NoBoard, Undecided):
            board = make_board(game.id, f"daily-{date}-{attempt}", first, _MESH)
            if board.bbbv >= _BBBV_FLOOR:
                return board
    raise NoBoard(f"{_MOST_SEEDS} seeds gave no board for {date}")
