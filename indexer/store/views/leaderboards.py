"""Which leaderboards there are, and when they changed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Select,
    and_,
    bindparam,
    cast,
    func,
    select,
    tuple_,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.scores.record import LeaderboardKey
from indexer.scores.verdict import Trust
from indexer.store.db.database import Database
from indexer.store.ranking.game_order import game_order
from indexer.store.ranking.sort_keys import Period, slot
from indexer.store.tables import leaderboards, tallies
from indexer.store.views.scores import on_sites

Topic = tuple[str, str]  # a site and game: its leaderboards, in any unit, share one version


@dataclass(frozen=True, slots=True)
class Leaderboard:
    id: int
    key: LeaderboardKey
    players: int  # at any trust but rejected, as are `scores`
    scores: int
    pending: int
    last_played: int


@dataclass(frozen=True, slots=True)
class IndexedSite:
    name: str
    leaderboards: int
    scores: int
    last_played: int


class Changed(NamedTuple):
    topic: Topic
    version: int
    has_pending: bool


_KEY = tuple(leaderboards.c[LeaderboardKey._fields])
NAME_ORDER = (leaderboards.c.site, leaderboards.c.game_order, *_KEY[1:])
_EVERYONE = and_(
    tallies.c.leaderboard_id == leaderboards.c.id, tallies.c.slot == slot(Period.ALL, Trust.CLAIMED)
)
_PLAYED = (
    select(
        leaderboards.c.id,
        tallies.c.players,
        *leaderboards.c["ranked", "pending", "last_played"],
        *_KEY,
    )
    .join(tallies, _EVERYONE)
    .where(tallies.c.players > 0, ~leaderboards.c.hidden)
)
_LATEST = select(func.max(leaderboards.c.version))
_LATEST_OF_TOPIC = _LATEST.where(
    leaderboards.c.site == bindparam("site"), leaderboards.c.game == bindparam("game")
)


async def find_leaderboard(
    conn: AsyncConnection, topic: Topic, unit: str | None, higher_is_better: bool | None
) -> Leaderboard | None:
    """The most played of the leaderboards that fit what is given. None if none has a player."""
    given = zip(_KEY, (*topic, unit, higher_is_better), strict=True)
    query = _PLAYED.where(*(column == value for column, value in given if value is not None))
    query = query.order_by(tallies.c.players.desc(), leaderboards.c.ranked.desc(), *_KEY).limit(1)
    row = (await conn.execute(query)).first()
    return _from_row(row) if row else None


async def list_leaderboards(
    conn: AsyncConnection,
    sites: Collection[str] | None,
    after: LeaderboardKey | None,
    limit: int,
    *,
    with_daily: bool,
) -> list[Leaderboard]:
    query = _listed(sites, with_daily).order_by(*NAME_ORDER).limit(limit)
    if after:
        query = query.where(_comes_after(after))
    return [_from_row(row) for row in await conn.execute(query)]


async def list_recent_leaderboards(
    conn: AsyncConnection,
    sites: Collection[str] | None,
    after: tuple[int, LeaderboardKey] | None,
    limit: int,
    *,
    with_daily: bool,
) -> list[Leaderboard]:
    """The most lately played first. `after` is the `last_played` and key of the last one seen."""
    played = leaderboards.c.last_played
    query = _listed(sites, with_daily).order_by(played.desc(), *NAME_ORDER).limit(limit)
    if after:
        time, key = after
        query = query.where(played <= time, (played < time) | _comes_after(key))
    return [_from_row(row) for row in await conn.execute(query)]


def _listed(sites: Collection[str] | None, with_daily: bool) -> Select[Any]:
    query = _PLAYED.where(*on_sites(sites))
    return query if with_daily else query.where(~leaderboards.c.daily)


def _comes_after(key: LeaderboardKey) -> ColumnElement[bool]:
    return tuple_(*NAME_ORDER) > (key.site, game_order(key.game), *key[1:])


async def list_sites(
    conn: AsyncConnection, sites: Collection[str] | None, after: tuple[int, str] | None, limit: int
) -> list[IndexedSite]:
    """The most lately played first. `after` is the `last_played` and name of the last one seen."""
    site, played = leaderboards.c.site, func.max(leaderboards.c.last_played)
    query = (
        select(site, func.count(), cast(func.sum(leaderboards.c.ranked), BigInteger), played)
        .where(leaderboards.c.ranked > 0, ~leaderboards.c.hidden, *on_sites(sites))
        .group_by(site)
        .order_by(played.desc(), site)
        .limit(limit)
    )
    if after:
        time, name = after
        query = query.having(played <= time, (played < time) | (site > name))
    return [IndexedSite(*row) for row in await conn.execute(query)]


def _from_row(row: Sequence[Any]) -> Leaderboard:
    return Leaderboard(row[0], LeaderboardKey(*row[5:]), *row[1:5])


async def latest_version(conn: AsyncConnection, topic: Topic) -> int:
    """Zero before the first score."""
    return await conn.scalar(_LATEST_OF_TOPIC, {"site": topic[0], "game": topic[1]}) or 0


async def poll_latest_version(db: Database) -> int:
    """Of all leaderboards."""
    return (await db.poll(_LATEST))[0] or 0


async def changes_since(conn: AsyncConnection, version: int, limit: int) -> list[Changed]:
    """One for each leaderboard that has a later version, oldest first."""
    columns = leaderboards.c["site", "game", "version", "pending"]
    query = select(*columns).where(leaderboards.c.version > version)
    rows = await conn.execute(query.order_by(leaderboards.c.version).limit(limit))
    return [Changed((row.site, row.game), row.version, row.pending > 0) for row in rows]
