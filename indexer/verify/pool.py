"""Processes that only compute. They open no database, and the event loop never waits on them."""

import asyncio
import heapq
import itertools
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from indexer.verify.engine_process import WARM_UP_SECONDS, EngineProcess

T = TypeVar("T")
Args = TypeVarTuple("Args")

# A batch of verdicts or a deal takes well under a second, so a process this late has hung.
CALL_SECONDS = 20.0


class Pool:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._all = [EngineProcess() for _ in range(workers)]
        self._idle = list(self._all)
        self._waiting: list[tuple[bool, int, asyncio.Future[EngineProcess]]] = []
        self._arrivals = itertools.count()
        self._started: set[EngineProcess] = set()
        self._spare_calls = 0  # under way or waiting

    async def run(
        self,
        function: Callable[[*Args], T],
        *args: *Args,
        urgent: bool = False,
        spare: bool = False,
        seconds: float | None = None,
    ) -> T:
        """Call a picklable function in a process. Urgent calls pass all others that wait.

        A `spare` call is short and never worth another process, which takes a second to start: it
        waits for one that runs already, and meanwhile so does any other call, until an urgent one
        is in line.

        Raises `EngineLost` if the process ends, or takes over `seconds` and is killed.
        """
        self._spare_calls += spare
        try:
            worker = await self._take(urgent)
            try:
                result: T = await worker.call(function, args, seconds or CALL_SECONDS)
                return result
            finally:
                self._give_back(worker)
        finally:
            self._spare_calls -= spare

    async def warm_up(self, function: Callable[[], object], *, urgent: bool = False) -> None:
        """Run a slow first call now, and again in every process that replaces one."""
        for worker in self._all:
            worker.warm_up = function
        await self.run(function, urgent=urgent, seconds=WARM_UP_SECONDS)

    def close(self) -> None:
        for _, _, waiter in self._waiting:
            waiter.cancel()
        for worker in self._all:
            worker.close()

    async def _take(self, urgent: bool) -> EngineProcess:
        urgent_in_line = bool(self._waiting) and not self._waiting[0][0]
        may_start = urgent_in_line or not (self._spare_calls and self._started)
        # Those that were never started lie at the bottom.
        if self._idle and (may_start or self._idle[-1] in self._started):
            self._started.add(self._idle[-1])
            return self._idle.pop()
        waiter: asyncio.Future[EngineProcess] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (not urgent, next(self._arrivals), waiter))
        try:
            return await waiter
        except asyncio.CancelledError:
            if waiter.done() and not waiter.cancelled():
                self._give_back(waiter.result())
            raise

    def _give_back(self, worker: EngineProcess) -> None:
        while self._waiting:
            _, _, waiter = heapq.heappop(self._waiting)
            if not waiter.done():
                waiter.set_result(worker)
                return
        self._idle.append(worker)
