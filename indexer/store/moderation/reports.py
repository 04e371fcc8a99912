"""Visitors' reports. All that a report can do is put a score in the review queue.

No address is stored. To count one visitor's reports, a keyed digest of their address is kept for a
day, in no backup. The key is stored with it, so that every server counts alike.
"""

import hmac
import secrets
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.clock import DAY, HOUR, SECOND
from indexer.errors import UserError
from indexer.scores.syntax import split_score_uri
from indexer.store.change import SCORES_WITH_LEADERBOARDS, Change
from indexer.store.db.sql import one_of
from indexer.store.moderation.errors import NoSuchTarget, TooManyReports
from indexer.store.moderation.waiting import Why, is_waiting
from indexer.store.tables import leaderboards, reporters, reports, scores
from indexer.store.views.scores import on_sites
from indexer.text import storable

MAX_TEXT = 500
PER_REPORTER = 10  # in a day
PER_SCORE = 20  # open at once
MAX_REPORTED = 100  # scores that reports hold in the queue at once
MAX_REPORTED_OF_PLAYER = 10
TO_REOPEN = 3  # reporters in a day, for a score that was approved
KEPT_FOR = 30 * DAY  # once its score no longer waits

_OPEN = reports.c.closed_at.is_(None)


@dataclass(frozen=True, slots=True)
class ScoreReport:
    at: int
    text: str


@dataclass(frozen=True, slots=True)
class NewReport:
    """What filing a report would store."""

    reporter: str  # a digest of their address
    key: str  # of that digest
    was_queued: bool  # whether reports already hold the score in the queue
    queues: bool  # whether this one puts it there


async def weigh_report(
    conn: AsyncConnection, now: int, uri: str, client: str, text: str, sites: Collection[str] | None
) -> NewReport | None:
    """None if it adds nothing: this client has reported the score, or many others have.

    It only reads, and raises every refusal that `file_report` can.
    """
    if len(text.strip()) > MAX_TEXT:
        raise UserError(f"a report may have up to {MAX_TEXT} characters")
    public = (scores.c.uri == uri, scores.c.shown, ~leaderboards.c.hidden, *on_sites(sites))
    query = select(*scores.c["did", "approved_at", "reported_at"]).where(*public)
    query = query.select_from(SCORES_WITH_LEADERBOARDS)
    score = (await conn.execute(query)).first() if split_score_uri(uri) else None
    if score is None:
        raise NoSuchTarget("there is no such score")
    was_queued = score.reported_at is not None
    counted = select(func.count()).where(reports.c.uri == uri, _OPEN)
    earlier = await conn.scalar(counted if was_queued else counted.where(~_has_lapsed(now))) or 0
    if was_queued and earlier >= PER_SCORE:
        return None
    key = await conn.scalar(select(reporters.c.key).where(~_is_old(now)).limit(1))
    key = key or secrets.token_hex(16)
    reporter = hmac.new(key.encode(), client.encode(errors="replace"), "sha256").hexdigest()
    if not await _may_report(conn, now, reporter, uri):
        return None
    queues = not was_queued and (score.approved_at is None or earlier + 1 >= TO_REOPEN)
    if queues:
        await _check_room(conn, score.did, sites)
    return NewReport(reporter, key, was_queued, queues)


async def file_report(
    change: Change, uri: str, client: str, text: str, sites: Collection[str] | None = None
) -> bool:
    """False if it adds nothing."""
    conn, now = change.conn, change.now
    new = await weigh_report(conn, now, uri, client, text, sites)
    if new is None:
        return False
    await tidy_reports(change)
    if not new.was_queued:
        await conn.execute(reports.delete().where(reports.c.uri == uri, _OPEN, _has_lapsed(now)))
    if new.queues:
        # A first report is news, even of a score that was waiting for another reason.
        queued = scores.update().where(scores.c.uri == uri)
        await conn.execute(queued.values(reported_at=now, announced=False))
    await conn.execute(reporters.insert().values(digest=new.reporter, uri=uri, at=now, key=new.key))
    await conn.execute(reports.insert().values(uri=uri, at=now, text=storable(text.strip())))
    return True


async def _may_report(conn: AsyncConnection, now: int, reporter: str, uri: str) -> bool:
    """False if they have reported this score already."""
    query = select(*reporters.c["uri", "at"]).where(reporters.c.digest == reporter, ~_is_old(now))
    theirs = (await conn.execute(query)).all()
    if any(row.uri == uri for row in theirs):
        return False
    if len(theirs) >= PER_REPORTER:
        wait = (min(row.at for row in theirs) + DAY - now) / SECOND
        raise TooManyReports(f"one visitor may send {PER_REPORTER} reports a day", wait)
    return True


async def _check_room(conn: AsyncConnection, did: str, sites: Collection[str] | None) -> None:
    query = select(scores.c.did).select_from(SCORES_WITH_LEADERBOARDS)
    reported = (await conn.scalars(query.where(*is_waiting(sites, Why.REPORTED)))).all()
    if len(reported) >= MAX_REPORTED:
        raise TooManyReports("too many reports are waiting for a moderator", HOUR / SECOND)
    if reported.count(did) >= MAX_REPORTED_OF_PLAYER:
        message = "many reports of this player are already waiting for a moderator"
        raise TooManyReports(message, HOUR / SECOND)


async def close_reports(change: Change, uri: str) -> None:
    closing = reports.update().where(reports.c.uri == uri, _OPEN)
    await change.conn.execute(closing.values(closed_at=change.now))
    await change.conn.execute(scores.update().where(scores.c.uri == uri).values(reported_at=None))


async def reopen_reports(change: Change, uri: str, *, closed_at: int) -> None:
    closed = reports.update().where(reports.c.uri == uri, reports.c.closed_at == closed_at)
    await change.conn.execute(closed.values(closed_at=None))
    await change.refresh_reported([uri])


async def read_reports(
    conn: AsyncConnection, uris: Collection[str]
) -> defaultdict[str, list[ScoreReport]]:
    """The open ones, newest first, by URI."""
    query = select(*reports.c["uri", "at", "text"]).where(one_of(conn, reports.c.uri, uris), _OPEN)
    found: defaultdict[str, list[ScoreReport]] = defaultdict(list)
    for uri, at, text in await conn.execute(query.order_by(reports.c.id.desc())):
        if len(found[uri]) < PER_SCORE:
            found[uri].append(ScoreReport(at, text))
    return found


async def reporters_are_due(conn: AsyncConnection, now: int) -> bool:
    return bool(await conn.scalar(select(exists().where(_is_old(now)))))


async def tidy_reports(change: Change) -> None:
    """Forget the reporters of more than a day ago, and with them any reports long done with."""
    if (await change.conn.execute(reporters.delete().where(_is_old(change.now)))).rowcount:
        still_held = exists().where(
            scores.c.uri == reports.c.uri, scores.c.reported_at.is_not(None), scores.c.shown
        )
        old = reports.delete().where(reports.c.at < change.now - KEPT_FOR, ~still_held)
        await change.conn.execute(old)


def _has_lapsed(now: int) -> ColumnElement[bool]:
    """A report of a score that is not queued counts for a day."""
    return reports.c.at <= now - DAY


def _is_old(now: int) -> ColumnElement[bool]:
    """A time far ahead was written before the clock was set back."""
    return (reporters.c.at <= now - DAY) | (reporters.c.at > now + DAY)
