"""The verification queue. Players take turns, and each one's bests go first."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import orjson
from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.clock import HOUR, SECOND
from indexer.scores.manifest import Manifest
from indexer.scores.record import LeaderboardKey, parse_score
from indexer.scores.verdict import Reason, Trust, Verdict
from indexer.store.change import SCORES_WITH_LEADERBOARDS, Change
from indexer.store.db.sql import Row, among, one_of, update_rows
from indexer.store.index import Index
from indexer.store.manifests.in_force import read_in_force, stamp_of
from indexer.store.ranking.sort_keys import Entry, Period, slot
from indexer.store.sync.progress import verdict_counter
from indexer.store.sync.scores import decode_record, load_stored
from indexer.store.tables import bests, leaderboards, scores, turns
from indexer.store.verification.placing import move_scores

# After this long another worker takes over a lease. Doing a job twice is harmless.
LEASE = 10 * SECOND
MAX_JOBS = 128
MAX_LEASE_BYTES = 2 * 1024 * 1024
LONGEST_RETRY = HOUR
_FAILING = 6  # failures; the waits between them double from 2 s
_QUEUED = scores.c.queued_at.is_not(None)

_Queue = dict[str, tuple[str, str, int]]  # site, game and record size, by URI
Cost = Callable[[str, str], float]  # of a verdict, given a site and game


@dataclass(frozen=True, slots=True)
class Job:
    uri: str
    did: str
    cid: str
    first_seen: int  # tells apart two bodies that came under one CID
    signed: bool
    record: bytes
    site: str
    game: str
    verify_failures: int | None = None


@dataclass(frozen=True, slots=True)
class Lease:
    dids: list[str]
    jobs: list[Job]
    manifests: Mapping[str, Manifest] = field(default_factory=dict)  # of the jobs' sites


@dataclass(frozen=True, slots=True)
class Stamps:
    """Who judged a score. Only the verdict on a signed record depends on the trusted keys."""

    checker: str
    unsigned: str
    signed: str


StampsOf = Callable[[str, str], Stamps | None]  # given a site and game; None if it has no checker


async def lease(index: Index, cost: Cost, budget: float) -> Lease:
    """Take the players whose turn it is, and jobs of theirs that cost about `budget` in all.

    Unless `finish` follows, those players wait until the lease ends.
    """
    now = index.now()
    async with index.db.read() as conn:
        if not await conn.scalar(select(exists().where(turn_is_due(now)))):
            return Lease([], [])
    async with index.db.write() as conn:
        line = select(turns.c.did).where(turn_is_due(now)).order_by(turns.c.due).limit(MAX_JOBS)
        waiting = (await conn.scalars(line.with_for_update(skip_locked=True))).all()
        queues = await _queues(conn, waiting)
        chosen = _deal_round_robin(queues, cost, budget)
        columns = ((scores if n in scores.c else leaderboards).c[n] for n in Job.__slots__)
        query = select(*columns).select_from(SCORES_WITH_LEADERBOARDS)
        rows = await conn.execute(query.where(one_of(conn, scores.c.uri, chosen)))
        jobs = [Job(*row) for row in rows]
        # Those whose queued scores have all been deleted come along, to be taken out of line.
        dids = list({job.did for job in jobs} | {did for did in waiting if not queues[did]})
        taken = turns.update().where(one_of(conn, turns.c.did, dids)).values(due=now + LEASE)
        await conn.execute(taken)
        return Lease(dids, jobs, await read_in_force(conn, {job.site for job in jobs}))


async def _queues(conn: AsyncConnection, dids: Sequence[str]) -> dict[str, _Queue]:
    """The head of each player's queue: their bests, then the lowest times."""
    queues: dict[str, _Queue] = {did: {} for did in dids}
    if not dids:
        return queues
    found = select(
        scores.c.did,
        scores.c.uri,
        leaderboards.c.site,
        leaderboards.c.game,
        func.length(scores.c.record),
    )
    found = found.select_from(SCORES_WITH_LEADERBOARDS)
    own_bests = select(bests.c.uri).where(
        one_of(conn, bests.c.did, dids),
        bests.c.slot.in_([slot(period, Trust.CLAIMED) for period in Period]),
    )
    lowest = scores.alias("lowest")
    head = (
        select(lowest.c.uri)
        .where(lowest.c.did == turns.c.did, lowest.c.queued_at.is_not(None))
        .order_by(lowest.c.value)
        .limit(-(-MAX_JOBS // len(dids)))
        .correlate(turns)
    )
    for query in (
        found.where(among(conn, scores.c.uri, own_bests), func.coalesce(scores.c.queued_at, 0) > 0),
        found.join(turns, among(conn, scores.c.uri, head)).where(one_of(conn, turns.c.did, dids)),
    ):
        for did, uri, site, game, size in await conn.execute(query.order_by(scores.c.value)):
            queues[did][uri] = (site, game, size)
    return queues


def _deal_round_robin(queues: dict[str, _Queue], cost: Cost, budget: float) -> list[str]:
    jobs = [(round_, *job) for queue in queues.values() for round_, job in enumerate(queue.items())]
    chosen: list[str] = []
    room = MAX_LEASE_BYTES
    for _, uri, (site, game, size) in sorted(jobs, key=lambda job: job[0])[:MAX_JOBS]:
        budget, room = budget - cost(site, game), room - size
        if min(budget, room) < 0 and chosen:
            break
        chosen.append(uri)
    return chosen


async def finish(
    change: Change, lease: Lease, verdicts: Sequence[Verdict | None], stamps_of: StampsOf
) -> None:
    """Store each job's verdict, and send the players to the back of the line.

    A verdict of None means that judging failed. That score is tried again later.
    """
    conn = change.conn
    stored = await load_stored(change, one_of(conn, scores.c.uri, [job.uri for job in lease.jobs]))
    unchecked = {job.site for job in lease.jobs if stamps_of(job.site, job.game) is None}
    in_force = await read_in_force(conn, unchecked)
    judged: list[Row] = []
    failed: list[Row] = []
    belongs: dict[str, LeaderboardKey] = {}
    for job, verdict in zip(lease.jobs, verdicts, strict=True):
        held = stored.get(job.uri)
        if held is None or (held.cid, held.first_seen) != (job.cid, job.first_seen):
            continue  # deleted or replaced meanwhile
        if verdict is None:
            failed.append(_postpone(change, job, held.entry))
        elif stamps := stamps_of(job.site, job.game):
            by_checker = stamps.signed if job.signed else stamps.unsigned
            judged.append(_settle(change, job, held.entry, verdict, by_checker))
        # If its site's manifest has changed meanwhile, it stays in the queue.
        elif (stamp := stamp_of(in_force.get(job.site))) == stamp_of(lease.manifests.get(job.site)):
            # It had no flag when it was stored, and a game that anyone can invent earns none now.
            judged.append(_settle(change, job, held.entry, replace(verdict, flags=()), stamp))
            if verdict.reason is not Reason.NOT_A_SCORE:
                belongs[job.uri] = _leaderboard_of(job, in_force.get(job.site))
    await update_rows(conn, scores, judged)
    await update_rows(conn, scores, failed)
    await move_scores(change, belongs)
    leased = one_of(conn, turns.c.did, lease.dids)
    more = select(scores.c.uri).where(scores.c.did == turns.c.did, _QUEUED).limit(1)
    await conn.execute(turns.delete().where(leased, more.scalar_subquery().is_(None)))
    await conn.execute(turns.update().where(leased).values(due=change.now))


def _leaderboard_of(job: Job, manifest: Manifest | None) -> LeaderboardKey:
    score = parse_score(decode_record(job.record))
    return (manifest.complete(score) if manifest else score).leaderboard


def _settle(change: Change, job: Job, entry: Entry, verdict: Verdict, stamp: str | None) -> Row:
    ranking: Row = {
        "own_trust": verdict.trust,
        "trust": verdict.trust,
        "reason": verdict.reason,
        "bbbv": verdict.bbbv,
    }
    change.move(entry, entry._replace(**ranking))
    change.counts[verdict_counter(verdict.trust)] += 1
    return {
        **ranking,
        "uri": job.uri,
        "flags": " ".join(verdict.flags) or None,
        "signals": " ".join(verdict.signals) or None,
        "measures": orjson.dumps(dict(verdict.measures)).decode() if verdict.measures else None,
        "mesh": verdict.mesh,
        "guesses": verdict.guesses,
        "cracked": verdict.cracked,
        "verifier": stamp,
        "queued_at": None,
        "verify_failures": None,
        "retry_at": None,
    }


def _postpone(change: Change, job: Job, entry: Entry) -> Row:
    """A failure says nothing of the score, so an earlier verdict stands."""
    reason = Reason.VERIFIER_ERROR if entry.reason == Reason.PENDING else entry.reason
    change.move(entry, entry._replace(reason=reason))
    failures = min((job.verify_failures or 0) + 1, 100)
    return {
        "uri": job.uri,
        "reason": reason,
        "queued_at": None,
        "verify_failures": failures,
        "retry_at": change.now + min(SECOND << failures, LONGEST_RETRY),
    }


def turn_is_due(now: int | ColumnElement[int]) -> ColumnElement[bool]:
    return _is_due(turns.c.due, now, LEASE)


def retry_is_due(now: int | ColumnElement[int]) -> ColumnElement[bool]:
    return scores.c.verify_failures.is_not(None) & _is_due(scores.c.retry_at, now, LONGEST_RETRY)


def _is_due(
    time: ColumnElement[int], now: int | ColumnElement[int], longest_wait: int
) -> ColumnElement[bool]:
    """A time further ahead than any wait of ours was written before the clock was set back."""
    return (time <= now) | (time > now + 2 * longest_wait)


async def count_failing(conn: AsyncConnection) -> int:
    """The scores whose judging has failed again and again, for about a minute or more."""
    # The first condition is the partial index's, which SQLite needs to see written out.
    often = (scores.c.verify_failures.is_not(None), scores.c.verify_failures >= _FAILING)
    return await conn.scalar(select(func.count()).where(*often)) or 0


async def read_queue(conn: AsyncConnection) -> tuple[int, int | None]:
    """How many scores are queued, and when the oldest joined."""
    query = select(func.count(), func.min(scores.c.queued_at)).where(_QUEUED)
    count, oldest = (await conn.execute(query)).one()
    return count, oldest
