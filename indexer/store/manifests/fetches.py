"""When each domain's manifest is fetched, and what came of it. Anyone can invent a site's name."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.clock import DAY, HOUR, MINUTE, SECOND
from indexer.scores.syntax import is_host_name
from indexer.store.change import Change
from indexer.store.db.sql import insert_new, one_of
from indexer.store.index import Index
from indexer.store.manifests.in_force import settle_site
from indexer.store.tables import board_hides, leaderboards, manifests

REFRESH = HOUR
SPACING = 10 * SECOND  # between two fetches of one site, however often it is asked for
FIRST_RETRY = MINUTE  # doubles up to `REFRESH`, or to a day for a site that has had no manifest
MAX_FETCHED = 2_000  # manifests of sites that have scores
MAX_BARE = 10_000  # sites that have shown no manifest; any more are fetched only on request
MAX_UNPLAYED = 500  # sites that have no score, and are known only because someone asked

_SITE = manifests.c.site
_PLAYED = exists().where(leaderboards.c.site == _SITE)
_HELD = manifests.c.fetched.is_not(None) & _PLAYED
# Rows of these two kinds can be dropped with no loss, since asking again brings them back.
_BARE = manifests.c.body.is_(None)
_UNPLAYED = ~_PLAYED & manifests.c.file.is_(None)
# Unless the row is all that says that the site's scores must be judged again.
_OWES_VERDICTS = (manifests.c.requeued != manifests.c.changes) & _PLAYED


class ManifestFetch(NamedTuple):
    site: str
    began: int


def is_hidden(site: str | ColumnElement[str]) -> ColumnElement[bool]:
    return exists().where(board_hides.c.site == site, board_hides.c.game.is_(None))


async def note_sites(change: Change, sites: Iterable[str]) -> None:
    """For the sites of new leaderboards. Each that may be a domain is fetched, now or when due."""
    if hosts := sorted(set(filter(is_host_name, sites))):
        room = max(MAX_BARE - await _count(change.conn, _BARE), 0)
        await insert_new(change.conn, manifests, [{"site": site} for site in hosts[:room]])
        new = (one_of(change.conn, _SITE, hosts), manifests.c.fetch_due.is_(None))
        await change.conn.execute(manifests.update().where(*new).values(fetch_due=change.now))
        change.topics.add("manifests")


async def request_manifest(index: Index, site: str) -> bool:
    """False if too many sites are waiting already."""
    # A read comes first, so that a repeated or refused request never holds up the one writer.
    async with index.db.read() as conn:
        if (answer := await _answer_by_reading(conn, site)) is not None:
            return answer
    async with index.change() as change:
        conn, is_site = change.conn, manifests.c.site == site
        if (answer := await _answer_by_reading(conn, site)) is not None:
            return answer
        row = (await conn.execute(select(manifests.c.tried_at).where(is_site))).first()
        if row is None:
            for kind, most in await _limits_on(conn, site):
                if await _count(conn, kind) >= most:
                    spare = await _spare(conn, kind)
                    await conn.execute(manifests.delete().where(manifests.c.site == spare))
            await insert_new(conn, manifests, [{"site": site}])
        rested = min(row.tried_at, change.now) + SPACING if row and row.tried_at else 0
        due = max(change.now, rested)
        await conn.execute(manifests.update().where(is_site).values(asked=True, fetch_due=due))
        change.topics.add("manifests")
    return True


async def _answer_by_reading(conn: AsyncConnection, site: str) -> bool | None:
    """What a request is told if it changes nothing, or else None."""
    asked = await conn.scalar(select(manifests.c.asked).where(manifests.c.site == site))
    if asked:
        return True  # and it keeps its place in line
    if asked is None:
        for kind, most in await _limits_on(conn, site):
            if await _count(conn, kind) >= most and await _spare(conn, kind) is None:
                return False
    return None


async def _limits_on(conn: AsyncConnection, site: str) -> list[tuple[ColumnElement[bool], int]]:
    """The kinds of row that a new site's would be, each with how many there may be."""
    is_played = await conn.scalar(select(exists().where(leaderboards.c.site == site)))
    return [(_BARE, MAX_BARE)] if is_played else [(_UNPLAYED, MAX_UNPLAYED), (_BARE, MAX_BARE)]


async def _spare(conn: AsyncConnection, kind: ColumnElement[bool]) -> str | None:
    """The site whose row would make room for another."""
    spare = select(_SITE).where(kind, ~manifests.c.asked, ~_OWES_VERDICTS)
    order = (manifests.c.fetched.is_not(None), func.coalesce(manifests.c.tried_at, 0))
    site: str | None = await conn.scalar(spare.order_by(*order).limit(1))
    return site


async def _count(conn: AsyncConnection, kind: ColumnElement[bool]) -> int:
    return await conn.scalar(select(func.count()).select_from(manifests).where(kind)) or 0


async def take_due(
    index: Index, *, asked: bool, may_fetch: Callable[[str], bool]
) -> ManifestFetch | None:
    """The next site, those that have a manifest first. If we die now, it is soon due again."""
    while True:
        columns = (_SITE, _BARE & _UNPLAYED, is_hidden(_SITE))
        due = select(*columns).where(manifests.c.fetch_due <= index.now())
        due = due.where(manifests.c.asked == asked)
        due = due.order_by(manifests.c.fetched.is_(None), manifests.c.fetch_due).limit(1)
        async with index.db.read() as conn:
            if (await conn.execute(due)).first() is None:
                return None
        async with index.change() as change:
            if (row := (await change.conn.execute(due)).first()) is None:
                return None
            site, is_of_no_use, hidden = row
            is_site, now = manifests.c.site == site, change.now
            update = manifests.update().where(is_site).values(asked=False)
            if is_of_no_use and not asked:
                await change.conn.execute(manifests.delete().where(is_site))
            elif hidden or not may_fetch(site):
                await change.conn.execute(update.values(fetch_due=now + REFRESH))
            else:
                await change.conn.execute(update.values(tried_at=now, fetch_due=now + FIRST_RETRY))
                return ManifestFetch(site, now)


async def store_fetch(
    change: Change, fetch: ManifestFetch, body: bytes | None, error: str | None = None
) -> None:
    """With an error, the last good copy stays. With neither that nor a body, it is withdrawn."""
    conn, is_site = change.conn, manifests.c.site == fetch.site
    row = (await conn.execute(select(manifests).where(is_site))).first()
    if row is None or row.tried_at != fetch.began:
        return  # a later fetch has begun
    is_first = body and row.fetched is None
    if is_first and await _count(conn, _HELD & ~is_hidden(_SITE)) >= MAX_FETCHED:
        error = f"this instance holds {MAX_FETCHED:,} manifests already; ask its operator"
    fetched = row.fetched if error else body
    failures = row.fetch_failures + 1 if error else 0
    longest = REFRESH if fetched else DAY
    wait = min(FIRST_RETRY << min(failures - 1, 20), longest) if error else longest
    await conn.execute(
        manifests.update()
        .where(is_site)
        .values(fetched=fetched, fetch_error=error, fetch_failures=failures, checked_at=change.now)
        .values(fetch_due=row.fetch_due if row.asked else change.now + wait)
    )
    await settle_site(change, fetch.site)
