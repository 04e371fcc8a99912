"""Stands between requests and the database, so that none waits long for one that is away."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.queries.batches import Batches, Reader
from indexer.store.db.database import Database, Unavailable

log = logging.getLogger(__name__)

T = TypeVar("T")
Q = TypeVar("Q")
P = ParamSpec("P")

# Together well under what the pool holds, so that reads starve neither the probe nor a run.
READS_AT_ONCE = 3
# What everyone is watching has connections of its own, and waits behind no single player's read.
PRIORITY_READS_AT_ONCE = 2
TICK_SECONDS = 0.25
PROBE_TICKS = 10


class _Same(Reader[None, T]):
    """For callers who all want the same."""

    def __init__(self, view: Callable[[AsyncConnection], Awaitable[T]]) -> None:
        self._view = view

    async def read(self, conn: AsyncConnection, questions: Sequence[None]) -> Sequence[T]:
        return [await self._view(conn)] * len(questions)


class Gate:
    """Shuts when a probe fails or hangs, and opens when one succeeds."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._shut = asyncio.get_running_loop().create_future()
        self._reads = Batches(db, READS_AT_ONCE)
        self._priority_reads = Batches(db, PRIORITY_READS_AT_ONCE)
        self._reads_aside = Batches(db, 1)
        self._lanes = (self._reads, self._priority_reads, self._reads_aside)
        self._abandoned: set[asyncio.Future[Any]] = set()

    @property
    def is_open(self) -> bool:
        return not self._shut.done()

    def check(self) -> None:
        if self._shut.done():
            raise Unavailable("the last probe failed")

    async def guard(self, start: Callable[[], Awaitable[T]]) -> T:
        """Does the work, but raises `Unavailable` as soon as the gate is shut."""
        self.check()
        work = asyncio.ensure_future(start())
        try:
            await asyncio.wait([work, self._shut], return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                raise Unavailable("the database went away")
            return work.result()
        finally:
            self._abandon(work)

    async def read(
        self,
        view: Callable[Concatenate[AsyncConnection, P], Awaitable[T]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Runs queries on one snapshot that is taken after this call.

        Callers who wait with the same view and equal, hashable arguments share one result, which
        they must not change.
        """
        key: Hashable = (view, args, tuple(kwargs.items()))
        try:
            hash(key)
        except TypeError:
            key = object()
        return await self.ask(key, _Same(lambda conn: view(conn, *args, **kwargs)), None)

    async def read_aside(self, view: Callable[..., Awaitable[T]], *args: Hashable) -> T:
        """As `read`, but all such reads take turns on one connection, and so delay no others."""
        self.check()
        reader = _Same(lambda conn: view(conn, *args))
        return await self._reads_aside.ask((view, args), reader, None)

    async def ask(
        self, key: Hashable, reader: Reader[Q, T], question: Q, *, priority: bool = False
    ) -> T:
        """Has the question read in one batch with all others of its key."""
        self.check()
        return await (self._priority_reads if priority else self._reads).ask(key, reader, question)

    async def probe(self, ask: Callable[[Database], Awaitable[T]]) -> T | None:
        """Runs a cheap query ahead of the queue. If it fails, shuts the gate and gives None."""
        work = asyncio.ensure_future(ask(self._db))
        try:
            # Counted in ticks, so that a stall of this process is not blamed on the database.
            for _ in range(PROBE_TICKS):
                await asyncio.wait([work], timeout=TICK_SECONDS)
                if work.done():
                    break
            failure = work.exception() if work.done() else TimeoutError("it hangs")
        finally:
            self._abandon(work)
        if failure is None:
            if not self.is_open:
                log.info("The database answers again.")
                self._shut = asyncio.get_running_loop().create_future()
            return work.result()
        if self.is_open:
            log.error(
                "The database does not answer (%s), so requests get 503 until it does. Check that "
                "it runs, that ORBVIEW_DATABASE_URL is right and that `orbview migrate` was run.",
                str(failure).partition("\n")[0],
            )
            self._shut.set_result(None)
            self._fail_reads("the database went away")
        return None

    async def close(self) -> None:
        self._fail_reads("the server is stopping")
        if unfinished := self._abandoned.union(*(lane.tasks for lane in self._lanes)):
            await asyncio.wait(unfinished, timeout=TICK_SECONDS)
        for work in unfinished:
            work.cancel()  # a second time: stop even the clean-up

    def _fail_reads(self, reason: str) -> None:
        for batches in self._lanes:
            batches.fail_all(Unavailable(reason))

    def _abandon(self, work: asyncio.Future[Any]) -> None:
        """Cancels without waiting, since giving up a hung connection takes time too."""
        if work.cancel():
            self._abandoned.add(work)
            work.add_done_callback(self._forget)

    def _forget(self, work: asyncio.Future[Any]) -> None:
        self._abandoned.discard(work)
        if not work.cancelled() and work.exception():
            log.debug("An abandoned query failed: %r", work.exception())
