"""What time does to the rolling periods: old bests leave them, and scores dated ahead join."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.clock import DAY
from indexer.store.change import Change
from indexer.store.db.sql import earliest, one_of, update_rows
from indexer.store.ranking.sort_keys import CLOCK_SLACK
from indexer.store.tables import bests, leaderboards, scores

BATCH = 500
_REDATE_BATCH = 2_000

# Not EXISTS, for which Postgres comes to prefer a scan of the table, expecting an early match.
_EARLIEST = select(earliest(bests.c.expires), earliest(scores.c.matures))


async def expiry_is_due(conn: AsyncConnection, now: int) -> bool:
    return any(due is not None and due <= now for due in (await conn.execute(_EARLIEST)).one())


async def expire_bests(change: Change) -> None:
    """One batch of what is due."""
    expired = select(bests.c.did, bests.c.leaderboard_id).where(bests.c.expires <= change.now)
    rows = await change.conn.execute(expired.limit(BATCH))
    change.expired.update((did, leaderboard_id) for did, leaderboard_id in rows)

    due = select(scores.c.uri).where(scores.c.matures <= change.now).limit(BATCH)
    uris = (await change.conn.scalars(due)).all()
    again = []
    for entry in await change.entries(one_of(change.conn, scores.c.uri, uris)):
        change.move(entry, entry)
        # It can still lie ahead only after the clock was set back.
        matures = entry.created - CLOCK_SLACK
        again.append({"uri": entry.uri, "matures": matures if matures > change.now else None})
    await update_rows(change.conn, scores, again)


async def redate_recent(change: Change, after: str) -> str | None:
    """Have the recent scores placed in their periods again, after the clock was set back.

    Looks at one batch, from the URI `after` on. Returns where to go on, or None at the end.
    """
    batch = select(scores.c.uri, scores.c.created).where(scores.c.uri > after)
    rows = (await change.conn.execute(batch.order_by(scores.c.uri).limit(_REDATE_BATCH))).all()
    recent = [
        {"uri": uri, "matures": change.now}
        for uri, created in rows
        if created > change.now - 7 * DAY
    ]
    await update_rows(change.conn, scores, recent)
    return rows[-1].uri if rows else None


async def forget_future_play(change: Change) -> None:
    """A leaderboard last played by a clock that ran ahead would stay at the head of every list."""
    ahead = leaderboards.update().where(leaderboards.c.last_played > change.now)
    await change.conn.execute(ahead.values(last_played=change.now))
