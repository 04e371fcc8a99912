"""Follows the leaderboards' versions, on which the cache and live updates depend.

The database is polled each second. Nudges only bring a poll forward, so a change made by any
process shows within that second, with or without Redis. The poll is also the gate's probe.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import NoReturn

from indexer.coordination.nudges import wait_for_nudge
from indexer.queries.gate import Gate
from indexer.store.db.database import Database
from indexer.store.views.leaderboards import (
    Changed,
    Topic,
    changes_since,
    latest_version,
    poll_latest_version,
)

POLL_SECONDS = 1.0
RETRY_SECONDS = 0.25
REST_SECONDS = 0.01
MAX_TOPICS = 10_000

# Told what changed, or None if anything may have.
Listener = Callable[[Sequence[Changed] | None], None]


# How far a topic's changes go: an epoch and a version. The epoch rises whenever this process has
# lost track, so a later mark is never lower, even after a restore.
Mark = tuple[int, int]


class Versions:
    def __init__(self, gate: Gate, nudged: asyncio.Event) -> None:
        self.latest = 0  # of all leaderboards
        self.listeners: list[Listener] = []
        self._gate = gate
        self._nudged = nudged
        self._nudged.set()
        self._known: dict[Topic, int] = {}
        self._epoch = 0
        self._in_step = False
        self._this_poll = asyncio.Event()  # set when it has ended
        self._this_poll.set()
        self._next_poll = asyncio.Event()

    async def follow(self) -> NoReturn:
        while True:
            await wait_for_nudge(self._nudged, POLL_SECONDS if self._in_step else RETRY_SECONDS)
            self._this_poll, self._next_poll = self._next_poll, asyncio.Event()
            try:
                await self._poll()
            except BaseException:
                self._in_step = False
                self._forget()
                raise
            finally:
                self._this_poll.set()
            await asyncio.sleep(REST_SECONDS)

    async def catch_up(self) -> None:
        """Waits until every change that this process has heard of is taken in."""
        self._gate.check()
        polls = [self._this_poll, self._next_poll] if self._nudged.is_set() else [self._this_poll]
        for poll in polls:
            if not poll.is_set():
                await poll.wait()
                self._gate.check()

    async def poll_now(self) -> None:
        """Waits for a poll that begins after this call. Callers who come together share one."""
        self._nudged.set()
        await self.catch_up()

    def is_behind(self, at_least: int = 0) -> bool:
        """Whether `catch_up` has anything to do. `at_least` is a version that a client heard of."""
        if at_least > self.latest:
            self._nudged.set()
        return self._nudged.is_set() or not (self._in_step and self._this_poll.is_set())

    def mark(self, topic: Topic) -> Mark:
        """What a snapshot must have reached to be current."""
        return self._epoch, self._known.get(topic, 0)

    async def of(self, topic: Topic) -> int:
        """A topic's version, on which all servers agree."""
        await self.catch_up()
        known = self._known
        if topic not in known:
            version = await self._gate.read(latest_version, topic)
            # A poll may have been quicker. If it started afresh, this lands in the old dict.
            known[topic] = max(version, known.get(topic, 0))
            if len(self._known) > MAX_TOPICS:
                self._forget()
        return known[topic]

    async def _poll(self) -> None:
        found = await self._gate.probe(self._read_changes)
        if found is None:
            self._in_step = False
            return
        latest, changes = found
        # Versions fall when a backup is restored, which may also have happened during an outage.
        afresh = not self._in_step or latest < self.latest or len(changes) == MAX_TOPICS
        self.latest, self._in_step = latest, True
        if afresh or len(self._known) + len(changes) > MAX_TOPICS:
            self._forget()
        else:
            self._known.update((change.topic, change.version) for change in changes)
        if afresh or changes:
            for listener in self.listeners:
                listener(None if afresh else changes)

    async def _read_changes(self, db: Database) -> tuple[int, list[Changed]]:
        latest = await poll_latest_version(db)
        if not self._in_step or latest <= self.latest:
            return latest, []
        async with db.read() as conn:
            changes = await changes_since(conn, self.latest, MAX_TOPICS)
        return max([latest, *(change.version for change in changes)]), changes

    def _forget(self) -> None:
        self._known = {}
        self._epoch += 1
