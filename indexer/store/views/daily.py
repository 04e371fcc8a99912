"""The daily: how a day's results are spread, and which days a player has played."""

from bisect import bisect_left
from itertools import accumulate, pairwise
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.scores.days import is_on_the_day, says_late
from indexer.scores.verdict import Trust
from indexer.store.ranking.firsts import POSTED_AFTER, POSTED_BY
from indexer.store.ranking.sort_keys import Period, lowest_value, slot, tie_start, value_sort_key
from indexer.store.tables import bands, bests, leaderboards, scores
from indexer.store.views.players import find_did
from indexer.store.views.standings import count_ahead_of_each

FLOOR = Trust.CHECKED
MAX_BINS = 20

_SLOT = slot(Period.ALL, FLOOR)
_WIDTHS = [1000 * s for s in (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 86_400)]


class Bin(NamedTuple):
    start: int
    end: int | None  # None takes in all slower times
    players: int


class PlayedDay(NamedTuple):
    date: str
    on_the_day: bool


async def read_bins(conn: AsyncConnection, leaderboard_id: int) -> list[Bin]:
    """A histogram of times in milliseconds. The bands give its scale; its counts are exact."""
    query = select(bands.c.start, bands.c.players).where(
        bands.c.leaderboard_id == leaderboard_id, bands.c.slot == _SLOT
    )
    rows = (await conn.execute(query.order_by(bands.c.start))).all()
    if not rows:
        return []
    totals = list(accumulate(row.players for row in rows))
    fastest, median, slow = (
        lowest_value(rows[bisect_left(totals, share * totals[-1])].start)
        for share in (0, 0.5, 0.95)
    )
    # A game that was left open for hours must not squeeze all others into one bin.
    edges = _round_edges(fastest, min(slow, 3 * median))
    keys = [tie_start(value_sort_key(edge, higher_is_better=False)) for edge in edges]
    view = {"leaderboard": leaderboard_id, "slot": _SLOT}
    ahead = await count_ahead_of_each(conn, view, keys, [row.start for row in rows])
    marks = [*zip(edges, map(ahead.__getitem__, keys), strict=True)]
    bins = [Bin(start, end, upto - before) for (start, before), (end, upto) in pairwise(marks)]
    bins.append(Bin(edges[-1], None, totals[-1] - ahead[keys[-1]]))
    filled = [number for number, one in enumerate(bins) if one.players]
    return bins[filled[0] : filled[-1] + 1]


def _round_edges(low: int, high: int) -> range:
    high += high // 32  # to the end of its band
    fitting = (width for width in _WIDTHS if high // width - low // width + 2 <= MAX_BINS)
    width = next(fitting, _WIDTHS[-1])
    return range(low // width * width, high + width + 1, width)[:MAX_BINS]


async def read_played_days(conn: AsyncConnection, site: str, actor: str) -> list[PlayedDay]:
    """Those on which the player has a row, newest first. `actor` is a DID or handle."""
    query = (
        select(leaderboards.c.game, scores.c.created, POSTED_AFTER, POSTED_BY, scores.c.detail)
        .select_from(bests)
        .join(leaderboards, leaderboards.c.id == bests.c.leaderboard_id)
        .join(scores, scores.c.uri == bests.c.uri)
        # The sum keeps the planner from reading whole leaderboards through the index of sort keys.
        .where(bests.c.did == await find_did(conn, actor), bests.c.slot + 0 == _SLOT)
        .where(leaderboards.c.site == site, leaderboards.c.daily, ~leaderboards.c.hidden)
        .order_by(leaderboards.c.game.desc())
    )
    return [
        PlayedDay(date, is_on_the_day(date, *times) and not says_late(detail))
        for date, *times, detail in await conn.execute(query)
    ]
