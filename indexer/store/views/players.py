"""One player: who they are, their bests and their history."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, case, literal, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.scores.verdict import Trust
from indexer.store.ranking.bands import CROWDED
from indexer.store.ranking.sort_keys import Period, slot, tie_start
from indexer.store.tables import bests, leaderboards, players, scores, tallies
from indexer.store.views.leaderboards import NAME_ORDER
from indexer.store.views.scores import (
    SHOWN_PROFILE,
    SHOWN_SCORES,
    ShownScore,
    on_sites,
    read_scores,
)
from indexer.store.views.standings import count_ahead_of_each, read_size

MAX_BESTS = 100


@dataclass(frozen=True, slots=True)
class Player:
    did: str
    handle: str | None
    display_name: str | None
    avatar: str | None


@dataclass(frozen=True, slots=True)
class PersonalBest:
    rank: int
    place: int
    players: int
    score: ShownScore


@dataclass(frozen=True, slots=True)
class Scope:
    """Which leaderboards are meant. None means any."""

    sites: Collection[str] | None
    game: str | None

    def conditions(self) -> list[ColumnElement[bool]]:
        return on_sites(self.sites) + (
            [] if self.game is None else [leaderboards.c.game == self.game]
        )


async def find_player(conn: AsyncConnection, actor: str) -> Player | None:
    """By DID, or by lower-case handle. Nobody while a handle that moved still names two."""
    by_handle = (players.c.handle == actor) & ~players.c.handle_masked
    named = players.c.did == actor if actor.startswith("did:") else by_handle
    query = select(players.c.did, *SHOWN_PROFILE).where(
        named, players.c.visible, ~players.c.unproven
    )
    rows = (await conn.execute(query.limit(2))).all()
    return Player(*rows[0]) if len(rows) == 1 else None


async def find_did(conn: AsyncConnection, actor: str) -> str | None:
    if actor.startswith("did:"):
        return actor
    player = await find_player(conn, actor.lower())
    return player.did if player else None


async def find_discreet(conn: AsyncConnection, dids: Collection[str]) -> set[str]:
    """Those who are labelled or at all masked. Nothing that other sites keep may name them."""
    marks = players.c["labelled", "name_masked", "handle_masked", "avatar_masked"]
    query = select(players.c.did).where(players.c.did.in_(dids), or_(*marks))
    return set(await conn.scalars(query))


async def read_bests(
    conn: AsyncConnection, did: str, scope: Scope, floor: Trust | None, limit: int = MAX_BESTS
) -> list[PersonalBest]:
    """Most played leaderboards first, and no daily. With no floor, each at its default trust."""
    has_checker = leaderboards.c.checker.is_not(None)
    default = case(
        (has_checker, slot(Period.ALL, Trust.CHECKED)), else_=slot(Period.ALL, Trust.CLAIMED)
    )
    wanted = default if floor is None else literal(slot(Period.ALL, floor))
    own = (
        select(*bests.c["leaderboard_id", "slot", "sort_key", "uri"], tallies.c.players)
        .join(leaderboards, leaderboards.c.id == bests.c.leaderboard_id)
        .join(
            tallies,
            and_(
                tallies.c.leaderboard_id == bests.c.leaderboard_id, tallies.c.slot == bests.c.slot
            ),
        )
        # The sum keeps the planner from reading a whole leaderboard through the index of sort keys.
        .where(bests.c.did == did, bests.c.slot + 0 == wanted, *scope.conditions())
        .where(~leaderboards.c.hidden, ~leaderboards.c.daily)
        .order_by(tallies.c.players.desc(), *NAME_ORDER)
        .limit(limit)
    )
    rows = (await conn.execute(own)).all()
    found = await read_scores(conn, [row.uri for row in rows])
    ranked = []
    for row in rows:
        view = {"leaderboard": row.leaderboard_id, "slot": row.slot}
        keys = (row.sort_key, tie_start(row.sort_key))
        cuts = (await read_size(conn, view))[1] if row.players > CROWDED else []
        ahead = await count_ahead_of_each(conn, view, keys, cuts)
        rank, place = (1 + ahead[key] for key in keys)
        ranked.append(PersonalBest(rank, place, row.players, found[row.uri]))
    return ranked


async def read_history(
    conn: AsyncConnection, did: str, scope: Scope, before: tuple[int, str] | None, limit: int
) -> list[ShownScore]:
    """Newest first, rejected scores too. `before` is the `created` and URI of the last one seen."""
    query = SHOWN_SCORES.where(scores.c.did == did)
    if narrowed := scope.conditions():
        # By id, which the index of histories holds, so that no record of another game is read.
        wanted = select(leaderboards.c.id).where(*narrowed).correlate(None)
        query = query.where((scores.c.leaderboard_id + 0).in_(wanted))
    query = newest_first(query, before).limit(limit)
    return [ShownScore.from_row(row) for row in await conn.execute(query)]


def newest_first(query: Select[Any], before: tuple[int, str] | None) -> Select[Any]:
    """Orders a query of scores, and starts it after the one with this `created` and URI."""
    if before:
        created, uri = before
        query = query.where(
            scores.c.created <= created, (scores.c.created < created) | (scores.c.uri < uri)
        )
    return query.order_by(scores.c.created.desc(), scores.c.uri.desc())
