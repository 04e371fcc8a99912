"""Marks the scores that are in a top three, which puts them in the review queue.

It looks at where scores stand, and not at how they got there, so a new score, a better verdict and
the removal of one above are all alike. It runs after the writer and not in it, for the leaderboards
whose version has moved.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.scores.verdict import Reason, Trust
from indexer.store.db.sql import fetch_dict, one_of, update_rows
from indexer.store.index import Index
from indexer.store.ranking.sort_keys import Period, slot
from indexer.store.sync.progress import read_progress
from indexer.store.tables import leaderboards, scores
from indexer.store.views.standings import read_following

TOP = 3
# A score that is pushed out of the top three before anyone has seen it waits until it falls below
# this rank. Not during a backfill, when scores arrive in no order and most only pass through.
STAYS_DOWN_TO = 10
BATCH = 200

_FLOORS = (Trust.WITNESSED, Trust.REPLAYED, Trust.CHECKED, Trust.CLAIMED)
_DUE = (
    select(*leaderboards.c["id", "version", "tops_version", "checker", "daily"])
    .where(leaderboards.c.tops_version < leaderboards.c.version)
    .order_by(leaderboards.c.checker.is_(None), leaderboards.c.version)
    .limit(BATCH)
)


class _Mark(NamedTuple):
    top_rank: int | None = None
    top_floor: int | None = None


async def mark_tops(index: Index) -> bool:
    """One batch of leaderboards, those with a checker first. True if more may be due."""
    async with index.db.read() as conn:
        due = (await conn.execute(_DUE)).all()
        if not due:
            return False
        marks = await _find_differences(conn, due)
    # If a leaderboard has changed since, its version is ahead again, and the next round mends it.
    async with index.change() as change:
        if await _were_marked_since(change.conn, due):
            return True
        rows = [{"uri": uri, **mark._asdict()} for uri, mark in marks.items()]
        await update_rows(change.conn, scores, rows)
        if dropped := [uri for uri, mark in marks.items() if mark.top_rank is None]:
            await change.conn.execute(
                scores.update()
                .where(one_of(change.conn, scores.c.uri, dropped), scores.c.shown)
                .where(
                    *(column.is_(None) for column in scores.c["flags", "signals", "reported_at"])
                )
                .values(announced=False)  # it has left the queue, so a return would be news
            )
        seen = [{"id": board.id, "tops_version": board.version} for board in due]
        await update_rows(change.conn, leaderboards, seen)
    return len(due) == BATCH


async def mark_all_tops(index: Index) -> None:
    while await mark_tops(index):
        pass


async def _were_marked_since(conn: AsyncConnection, due: Sequence[Any]) -> bool:
    """By another process. Our differences are then from marks that no longer stand."""
    read = {board.id: board.tops_version for board in due}
    query = select(*leaderboards.c["id", "tops_version"])
    return await fetch_dict(conn, query.where(one_of(conn, leaderboards.c.id, read))) != read


async def _find_differences(conn: AsyncConnection, due: Sequence[Any]) -> dict[str, _Mark]:
    """The marks to write, by URI."""
    depth = STAYS_DOWN_TO if (await read_progress(conn)).backfill_done else TOP
    wanted: dict[str, _Mark] = {}
    near: set[str] = set()
    for board in due:
        if board.daily:  # its board can be rehearsed, so its leaders have won nothing to review
            continue
        for floor in _FLOORS if board.checker else [Trust.CLAIMED]:
            view = {"leaderboard": board.id, "slot": slot(Period.ALL, floor)}
            leaders = await read_following(conn, view, b"", depth)
            near.update(standing.uri for standing in leaders)
            for rank, standing in enumerate(leaders[:TOP], 1):
                wanted.setdefault(standing.uri, _Mark(rank, floor))

    # A pending score gets its verdict in a moment, and may be rejected.
    pending = select(scores.c.uri).where(
        one_of(conn, scores.c.uri, wanted), scores.c.reason == Reason.PENDING
    )
    for uri in await conn.scalars(pending):
        del wanted[uri]
    marked = select(*scores.c["uri", "top_rank", "top_floor"]).where(
        one_of(conn, scores.c.leaderboard_id, [board.id for board in due]),
        scores.c.top_rank.is_not(None),
    )
    held = {uri: _Mark(*mark) for uri, *mark in await conn.execute(marked)}
    gone = dict.fromkeys(held.keys() - near, _Mark())
    return gone | {uri: mark for uri, mark in wanted.items() if held.get(uri) != mark}
