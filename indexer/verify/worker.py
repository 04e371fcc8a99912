"""The verify role: takes jobs from the database, has the pool judge them, stores the verdicts."""

import asyncio
import hashlib
import logging
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NoReturn

from indexer.checkers.registry import Checkers
from indexer.coordination.nudges import Nudges
from indexer.heartbeat import Heart
from indexer.scores.manifest import Manifest
from indexer.scores.verdict import Verdict
from indexer.store.heartbeats import read_heartbeats
from indexer.store.index import Index
from indexer.store.verification import jobs, requeue
from indexer.store.verification.agenda import poll_agenda
from indexer.store.witness_keys import read_keys, trusted_among
from indexer.tasks import together
from indexer.verify.batch import judge_batch
from indexer.verify.engine_process import EngineLost
from indexer.verify.pool import Pool

log = logging.getLogger(__name__)

POLL_SECONDS = 2.0
# In a checker's milliseconds. A batch takes about a tenth of a second, so a deal never waits long.
BATCH_COST = 128


def stamps_for(
    checkers: Checkers, keys: frozenset[str], site: str, game: str
) -> jobs.Stamps | None:
    """What a verdict on this game is marked with today. None if the game has no checker."""
    checker = checkers.find(site, game)
    if checker is None:
        return None
    return jobs.Stamps(checker.name, str(checker.version), f"{checker.version}:{_digest(keys)}")


def _digest(words: frozenset[str]) -> str:
    return hashlib.sha256(" ".join(sorted(words)).encode()).hexdigest()[:16]


class Worker:
    def __init__(
        self,
        index: Index,
        pool: Pool,
        nudges: Nudges,
        checkers: Checkers,
        foreign_keys: frozenset[str],
    ) -> None:
        self._index = index
        self._pool = pool
        self._checkers = checkers
        self._foreign_keys = foreign_keys
        # All that two verifiers on one database could differ in.
        versions = {f"{checker.name}:{checker.version}" for checker in checkers.all}
        self._judges_by = _digest(foreign_keys | versions)
        self.heart = Heart(index, "verify", judges_by=self._judges_by)
        self._nudged = nudges.listen("verify")
        # More lanes than processes, so that they compute while others talk to the database.
        self._lanes = [asyncio.Event() for _ in range(pool.workers + 1)]
        self._keys_used: set[frozenset[str]] = set()  # since we last looked for outdated verdicts
        self._rivals: dict[str, bool] = {}  # verifiers that judge otherwise; True while alive

    async def run(self) -> None:
        self._keys_used.clear()
        await self._warm_up()
        await together(self._watch(), self._wake_lanes(), *map(self._work, self._lanes))

    async def _warm_up(self) -> None:
        """Before any job is leased, since a compile would outlast the lease."""
        cold = not self._checkers.is_warm()
        if cold:
            log.info("compiling the engine, once; scores are pending for up to a minute")
        warm_up = partial(self._pool.warm_up, self._checkers.warm_up)
        await asyncio.gather(*(warm_up() for _ in range(self._pool.workers)))
        if cold:
            log.info("the engine is compiled")

    async def _watch(self) -> NoReturn:
        """Queues scores whose verdict is outdated or failed, and makes up for lost nudges."""
        circumstances, keys = None, frozenset[str]()
        while True:
            agenda = await poll_agenda(self._index.db, self._index.now(), self._judges_by)
            changed = agenda.circumstances != circumstances or self._keys_used != {keys}
            if changed or any(self._rivals.values()):
                circumstances, keys = agenda.circumstances, await self._requeue_outdated()
            if agenda.has_new_manifests and (count := await requeue.requeue_sites(self._index)):
                log.info("verifying %d scores again: their site's manifest changed", count)
            if agenda.has_retries:
                await requeue.requeue_failed(self._index)
            if agenda.has_jobs:
                self._nudged.set()
            await asyncio.sleep(POLL_SECONDS)

    async def _requeue_outdated(self) -> frozenset[str]:
        """Gives the keys that are trusted now."""
        now = self._index.now()
        async with self._index.db.read() as conn:
            keys = trusted_among(await read_keys(conn), self._foreign_keys)
            beats = await read_heartbeats(conn, "verify")
        rivals = {b.process: b.is_alive(now) for b in beats if b.judges_by != self._judges_by}
        if self._a_rival_has_gone(rivals) or self._keys_used != {keys}:
            self._keys_used = {keys}
            stamps_of = partial(stamps_for, self._checkers, keys)
            if count := await requeue.requeue_outdated(self._index, stamps_of):
                log.info("verifying %d scores again: their checker or the keys changed", count)
        return keys

    def _a_rival_has_gone(self, rivals: dict[str, bool]) -> bool:
        """Its verdicts are put right only then, or the two would undo each other for ever."""
        before, self._rivals = self._rivals, rivals
        if any(alive and process not in before for process, alive in rivals.items()):
            log.warning(
                "another verifier, running now or a moment ago, has another release or "
                "ORBVIEW_TRUSTED_WITNESSES; give them all the same"
            )
        return any(not alive and before.get(process, True) for process, alive in rivals.items())

    async def _wake_lanes(self) -> NoReturn:
        while True:
            await self._nudged.wait()
            self._nudged.clear()
            for lane in self._lanes:
                lane.set()

    async def _work(self, wake: asyncio.Event) -> NoReturn:
        while True:
            wake.clear()
            lease = await jobs.lease(self._index, self._checkers.cost, BATCH_COST)
            if not lease.dids:
                await wake.wait()
                continue
            async with self._index.db.read() as conn:
                keys = trusted_among(await read_keys(conn), self._foreign_keys)
            verdicts = await self._judge(lease.jobs, keys, lease.manifests)
            async with self._index.change() as change:
                await jobs.finish(
                    change, lease, verdicts, partial(stamps_for, self._checkers, keys)
                )
            self._keys_used.add(keys)
            if any(verdicts):
                self.heart.verdict_at = change.now

    async def _judge(
        self, batch: Sequence[jobs.Job], keys: frozenset[str], manifests: Mapping[str, Manifest]
    ) -> list[Verdict | None]:
        records = [(job.did, job.record) for job in batch]
        try:
            return await self._pool.run(judge_batch, self._checkers, records, keys, manifests)
        except EngineLost as lost:
            log.warning("%s while verifying, and is replaced; is memory short?", lost)
        if len(batch) == 1:
            return [None]
        # One by one, so that a record that is to blame costs only itself.
        return [verdict for job in batch for verdict in await self._judge([job], keys, manifests)]
