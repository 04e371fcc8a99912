"""Queues scores that have been judged before. Their verdicts stand meanwhile."""

from collections import defaultdict

from sqlalchemy import ColumnElement, case, func, or_, select, true

from indexer.store.db.sql import fetch_dict, one_of, update_rows
from indexer.store.index import Index
from indexer.store.manifests.in_force import read_in_force, stamp_of
from indexer.store.sync.scores import give_turns
from indexer.store.tables import leaderboards, manifests, scores
from indexer.store.verification.jobs import Stamps, StampsOf, retry_is_due

_BATCH = 2_000
_SITES_AT_ONCE = 50

MANIFEST_CHANGED = manifests.c.requeued != manifests.c.changes


async def requeue_outdated(index: Index, stamps_of: StampsOf) -> int:
    """Queue the scores that another checker, version or set of trusted keys judged."""
    kept: defaultdict[Stamps, list[int]] = defaultdict(list)
    handed_over: dict[int, str | None] = {}  # leaderboards, and the checker that each has now
    async with index.db.read() as conn:
        query = select(*leaderboards.c["id", "site", "game", "checker"])
        for leaderboard_id, site, game, checker in await conn.execute(query):
            stamps = stamps_of(site, game)
            if checker != (name := stamps.checker if stamps else None):
                handed_over[leaderboard_id] = name
            elif stamps:
                kept[stamps].append(leaderboard_id)
        outdated: list[ColumnElement[bool]] = [
            one_of(conn, scores.c.leaderboard_id, ids) & _lacks(stamps)
            for stamps, ids in kept.items()
        ]
        if handed_over:
            outdated.append(one_of(conn, scores.c.leaderboard_id, handed_over))
    total = sum([await _requeue(index, which) for which in outdated])
    if handed_over:  # only now, so that a crash leaves the work to be found again
        async with index.change() as change:
            rows = [{"id": key, "checker": name} for key, name in handed_over.items()]
            await update_rows(change.conn, leaderboards, rows)
    return total


def _lacks(stamps: Stamps) -> ColumnElement[bool]:
    wanted = case((scores.c.signed, stamps.signed), else_=stamps.unsigned)
    return func.coalesce(scores.c.verifier, "") != wanted


async def requeue_sites(index: Index) -> int:
    """Queue the scores of sites whose manifest has changed. `jobs.finish` sees to those in hand."""
    async with index.db.read() as conn:
        query = select(*manifests.c["site", "changes"]).where(MANIFEST_CHANGED)
        changed = await fetch_dict(
            conn, query.order_by(manifests.c.changed_at).limit(_SITES_AT_ONCE)
        )
        in_force = await read_in_force(conn, changed)
        boards: defaultdict[str, list[int]] = defaultdict(list)
        theirs = (one_of(conn, leaderboards.c.site, changed), leaderboards.c.checker.is_(None))
        for site, key in await conn.execute(select(*leaderboards.c["site", "id"]).where(*theirs)):
            boards[site].append(key)
        outdated = [
            one_of(conn, scores.c.leaderboard_id, ids)
            & scores.c.verifier.is_distinct_from(stamp_of(in_force.get(site)))
            for site, ids in boards.items()
        ]
    total = await _requeue(index, or_(*outdated)) if outdated else 0
    async with index.change() as change:  # only now, so that a crash leaves the work to be found
        rows = [{"site": site, "requeued": changes} for site, changes in changed.items()]
        await update_rows(change.conn, manifests, rows)
    return total


async def requeue_failed(index: Index) -> int:
    """Queue the scores whose judging failed, once they have waited."""
    return await _requeue(index, retry_is_due(index.now()))


async def requeue_all(index: Index) -> int:
    return await _requeue(index, true())


async def _requeue(index: Index, which: ColumnElement[bool]) -> int:
    """In batches, so that ingestion goes on."""
    total, after = 0, ""
    while True:
        async with index.db.read() as conn:
            query = select(scores.c.uri, scores.c.did).where(
                scores.c.uri > after, scores.c.queued_at.is_(None), which
            )
            rows = (await conn.execute(query.order_by(scores.c.uri).limit(_BATCH))).all()
        if not rows:
            return total
        async with index.change() as change:
            chosen = one_of(change.conn, scores.c.uri, [uri for uri, _ in rows])
            queued = scores.update().where(chosen).values(queued_at=change.now, retry_at=None)
            await change.conn.execute(queued)
            await give_turns(change, {did for _, did in rows})
        total, after = total + len(rows), rows[-1].uri
