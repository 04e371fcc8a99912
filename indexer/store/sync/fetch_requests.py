"""Asking the ingester to fetch a repo soon."""

from collections.abc import Collection

from sqlalchemy import case, func, select, true
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.clock import SECOND
from indexer.store.change import Change
from indexer.store.db.sql import insert_new, one_of
from indexer.store.index import Index
from indexer.store.sync.repos import RepoState
from indexer.store.tables import players, repos

# However often it is asked for, a repo rests this long between the starts of two fetches.
REST_AFTER_EVENT = 1 * SECOND
REST_AFTER_REFRESH = 3 * SECOND
MAX_UNPROVEN = 1_000


async def request_fetches(change: Change, dids: Collection[str], *, refresh: bool = False) -> None:
    """A refresh speaks of a write just made, so a skim may serve it. Other requests list."""
    if not dids:
        return
    now = change.now
    rest = REST_AFTER_REFRESH if refresh else REST_AFTER_EVENT
    requests = repos.c.refresh_requests if refresh else repos.c.listing_requests
    resting = repos.c.fetched_at.between(now - rest, now)
    due = case((resting, repos.c.fetched_at + rest), else_=now)
    await change.conn.execute(
        repos.update()
        .where(one_of(change.conn, repos.c.did, dids))
        .values(fetch_due=case((repos.c.fetch_due < due, repos.c.fetch_due), else_=due))
        .values({requests: requests + 1, repos.c.urgent: True})
    )
    change.topics.add("repos")


async def add_unproven(change: Change, did: str) -> None:
    """Make room for a DID that may be nobody. It is forgotten if its repo has no score."""
    await insert_new(change.conn, players, [{"did": did, "unproven": True}])
    await insert_new(change.conn, repos, [{"did": did, "state": RepoState.NEW, "tried": True}])


async def request_refresh(index: Index, did: str) -> bool:
    """Anyone may ask, for any resolvable DID. False if too many unknown ones already wait."""
    # A read comes first, so that a refusal never holds up the one writer.
    async with index.db.read() as conn:
        if not await _is_known(conn, did) and await _too_many_wait(conn):
            return False
    async with index.change() as change:
        if not await _is_known(change.conn, did):
            if await _too_many_wait(change.conn):
                return False
            await add_unproven(change, did)
        await request_fetches(change, [did], refresh=True)
    return True


async def _is_known(conn: AsyncConnection, did: str) -> bool:
    return await conn.scalar(select(repos.c.did).where(repos.c.did == did)) is not None


async def _too_many_wait(conn: AsyncConnection) -> bool:
    waiting = (
        select(func.count())
        .join_from(repos, players, players.c.did == repos.c.did)
        .where(repos.c.urgent == true(), repos.c.fetch_due.is_not(None), players.c.unproven)
    )
    return (await conn.scalar(waiting) or 0) >= MAX_UNPROVEN
