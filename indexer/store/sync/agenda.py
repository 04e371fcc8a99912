"""When the ingester next has something to do, and mending that after the clock is set back."""

from typing import NamedTuple

from sqlalchemy import false, select, true
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.store.change import Change
from indexer.store.db.database import Database
from indexer.store.db.sql import earliest
from indexer.store.sync.progress import read_progress, save_progress
from indexer.store.tables import manifests, players, progress, repos, scores


class RepoAgenda(NamedTuple):
    """The earliest due time of each kind of work, and when the last pass began."""

    urgent_fetch: int | None
    other_fetch: int | None
    profile: int | None
    confirmation: int | None
    manifest: int | None
    pass_at: int | None


_AGENDA = select(
    earliest(repos.c.fetch_due, repos.c.urgent == true()),
    earliest(repos.c.fetch_due, repos.c.urgent == false()),
    earliest(players.c.profile_due),
    earliest(scores.c.confirm_due),
    earliest(manifests.c.fetch_due),
    progress.c.pass_at,
)


async def read_agenda(db: Database) -> RepoAgenda:
    return RepoAgenda(*await db.poll(_AGENDA))


async def last_alive(conn: AsyncConnection) -> int:
    """The latest time that an ingester's own clock has left in `progress`."""
    stored = await read_progress(conn)
    return max(stored.beat_at or 0, stored.heard_at or 0, stored.pass_at or 0)


async def forget_the_future(change: Change) -> None:
    """After the clock was set back. A pass is then owed, which makes every repo and profile due."""
    now = change.now
    await change.conn.execute(
        scores.update().where(scores.c.confirm_due > now).values(confirm_due=now, heard_at=now)
    )
    later = manifests.update().where(manifests.c.fetch_due > now)
    await change.conn.execute(later.values(fetch_due=now, checked_at=None))
    await save_progress(change, beat_at=now, heard_at=now, pass_at=None)
