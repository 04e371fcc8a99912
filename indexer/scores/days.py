"""The days of a daily site, whose games are named YYYY-MM-DD. A player goes by their own date."""

from collections.abc import Iterable
from datetime import date as Date
from typing import NamedTuple

from indexer.clock import DAY, HOUR, MINUTE
from indexer.scores.detail import detail_words
from indexer.scores.syntax import format_datetime, parse_datetime

# A result may wait this long for a network, once its day is over everywhere.
GRACE = DAY

# From the day's start in UTC: when it begins at UTC+14, and when it ends at UTC-12.
_BEGINS, _ENDS = -14 * HOUR, 36 * HOUR
_CLOCK_SKEW = 10 * MINUTE


class Streak(NamedTuple):
    current: int
    longest: int


def latest_today(now: int) -> str:
    """Today's date in the first time zone, by a clock that may run a little ahead."""
    return format_datetime(now - _BEGINS + _CLOCK_SKEW)[:10]


def earliest_today(now: int) -> str:
    """Today's date in the last time zone."""
    return format_datetime(now - _ENDS + DAY)[:10]


def is_on_the_day(date: str, created: int, posted_after: int, posted_by: int) -> bool:
    """Whether a result is dated within its day, and is not known to be posted early or late."""
    start = parse_datetime(f"{date}T00:00:00Z")
    if start is None:
        return False
    begins, ends = start + _BEGINS, start + _ENDS
    in_time = posted_by >= begins - _CLOCK_SKEW and posted_after < ends + GRACE
    return begins <= created < ends and in_time


def says_late(detail: str | None) -> bool:
    """Only the player's own browser knows that their day was over, while it went on elsewhere."""
    return detail_words(detail).get("late") == "1"


def count_streak(dates: Iterable[str], today: str) -> Streak:
    """A run of days is current until a whole day has been missed."""
    yesterday = Date.fromisoformat(today).toordinal() - 1
    runs: dict[int, int] = {}  # lengths, by last day
    for day in sorted({Date.fromisoformat(date).toordinal() for date in dates}):
        runs[day] = runs.pop(day - 1, 0) + 1
    last = max(runs, default=0)
    current = runs.get(last, 0) if last >= yesterday else 0
    return Streak(current, max(runs.values(), default=0))
