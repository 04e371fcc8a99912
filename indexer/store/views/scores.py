"""Scores as the public sees them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import ColumnElement, case, exists, func, literal_column, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.scores.record import LeaderboardKey
from indexer.scores.verdict import Trust
from indexer.store.db.sql import one_of
from indexer.store.tables import leaderboards, non_scores, players, scores

MAX_RECORD_TIMES = 500


@dataclass(frozen=True, slots=True)
class ShownScore:
    uri: str
    did: str
    handle: str | None
    display_name: str | None
    avatar: str | None
    value: int
    created: int
    created_at: str
    detail: str | None
    reason: str | None
    bbbv: int | None
    has_replay: bool
    reviewed: bool
    trust: Trust
    flags: tuple[str, ...]
    leaderboard: LeaderboardKey

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> Self:
        """From the columns of `SHOWN_SCORES`. Any that were added after them are ignored."""
        *plain, trust, flags, site, game, unit, higher_is_better = row[: len(_COLUMNS)]
        leaderboard = LeaderboardKey(site, game, unit, higher_is_better)
        fields: list[Any] = [
            *plain,
            Trust(trust),
            tuple(flags.split()) if flags else (),
            leaderboard,
        ]
        return cls(*fields)


@dataclass(frozen=True, slots=True)
class WholeScore:
    score: ShownScore
    cid: str
    mesh: str | None
    record: bytes  # JSON


# Without what a moderator has masked.
SHOWN_PROFILE = tuple(
    case((~players.c[f"{part}_masked"], players.c[name])).label(name)
    for part, name in (("handle", "handle"), ("name", "display_name"), ("avatar", "avatar"))
)
_COLUMNS = (
    *scores.c["uri", "did"],
    *SHOWN_PROFILE,
    *scores.c["value", "created", "created_at", "detail", "reason", "bbbv", "has_replay"],
    scores.c.approved_at.is_not(None).label("reviewed"),
    *scores.c["trust", "flags"],
    *leaderboards.c["site", "game", "unit", "higher_is_better"],
)
SHOWN_SCORES = (
    select(*_COLUMNS)
    .select_from(scores)
    .join(players, players.c.did == scores.c.did)
    .join(leaderboards, leaderboards.c.id == scores.c.leaderboard_id)
    .where(scores.c.shown, ~leaderboards.c.hidden)
)


def on_sites(sites: Collection[str] | None) -> list[ColumnElement[bool]]:
    """The condition that a leaderboard is of one of these sites. None means any."""
    return [] if sites is None else [leaderboards.c.site.in_(sorted(sites))]


async def read_score(conn: AsyncConnection, uri: str) -> WholeScore | None:
    query = SHOWN_SCORES.add_columns(*scores.c["cid", "mesh", "record"]).where(scores.c.uri == uri)
    row = (await conn.execute(query)).first()
    return WholeScore(ShownScore.from_row(row), row.cid, row.mesh, row.record) if row else None


async def read_fault(conn: AsyncConnection, uri: str) -> str | None:
    """Why the record there is not a score, if we know, and its owner is not hidden."""
    mended = exists().where(scores.c.uri == uri)
    hidden = exists().where(players.c.did == non_scores.c.did, ~players.c.visible)
    query = select(non_scores.c.cause).where(non_scores.c.uri == uri, ~mended, ~hidden)
    cause: str | None = await conn.scalar(query)
    return cause


async def read_scores(conn: AsyncConnection, uris: Collection[str]) -> dict[str, ShownScore]:
    if not uris:
        return {}
    rows = await conn.execute(SHOWN_SCORES.where(one_of(conn, scores.c.uri, uris)))
    return {row.uri: ShownScore.from_row(row) for row in rows.all()}


async def read_record_times(
    conn: AsyncConnection, leaderboard_id: int, higher_is_better: bool
) -> list[ShownScore]:
    """Each witnessed score that beat all before it, oldest first."""
    witnessed = (
        scores.c.leaderboard_id == leaderboard_id,
        # A partial index serves only a condition that is written out.
        scores.c.trust == literal_column(str(Trust.WITNESSED.value)),
        scores.c.shown,
    )
    # Lower is better. A complement cannot overflow, as a negation can.
    merit = scores.c.value.bitwise_not() if higher_is_better else scores.c.value
    order = (scores.c.created, merit)
    standing = func.min(merit).over(order_by=order, rows=(None, -1))
    columns = (scores.c.created, merit.label("merit"), standing.label("standing"))
    times = select(*columns).where(*witnessed).subquery()
    fell = times.c.standing.is_(None) | (times.c.merit < times.c.standing)
    latest = select(times.c.created).where(fell).order_by(times.c.created.desc())
    moments = (await conn.scalars(latest.limit(MAX_RECORD_TIMES))).all()

    query = SHOWN_SCORES.where(*witnessed, one_of(conn, scores.c.created, moments))
    records: dict[int, ShownScore] = {}
    for row in await conn.execute(query.order_by(*order, scores.c.uri)):
        records.setdefault(row.created, ShownScore.from_row(row))
    return list(records.values())
