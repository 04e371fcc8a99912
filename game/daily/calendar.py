"""Which days have a daily, and the game of each. It loads no numba, so any process may ask."""

import re
from contextlib import suppress
from datetime import date as Date

from game.catalog import GAMES, Game
from game.errors import BadRequest

SITE = "orb-daily"
FIRST_DATE = "2020-01-01"
"""Any date has a board, but results count from this one, which bounds their leaderboards."""
GUESS_MS = 15_000
"""What each guess adds to the time."""

# From Monday. It may never change, whatever the catalogue gains.
_WEEK = (
    "pure-160-28",
    "torus-pure-160-28",
    "proj-pure-160-28",
    "klein-pure-200-36",
    "pure-160-28",
    "genus2-pure-160-28",
    "torus-pure-160-28",
)
_WRITTEN = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_HOUR_MS = 3_600_000


def parse_date(text: str | None) -> Date | None:
    """A real date from 0001-01-01 to 9999-12-31, written just so; otherwise None."""
    if text is not None and _WRITTEN.fullmatch(text):
        with suppress(ValueError):
            return Date.fromisoformat(text)
    return None


def daily_game(date: str) -> Game:
    """The game that a date's board is made with. Raises `BadRequest` if it is no date."""
    return GAMES[_WEEK[_require(date).weekday()]]


def begins_at(date: str) -> int:
    """The Unix time, in milliseconds, at which a date begins in the first time zone, UTC+14."""
    return ((_require(date) - Date(1970, 1, 1)).days * 24 - 14) * _HOUR_MS


def _require(date: str) -> Date:
    if (day := parse_date(date)) is None:
        raise BadRequest(f"{date!r} is not a date in the form YYYY-MM-DD")
    return day
