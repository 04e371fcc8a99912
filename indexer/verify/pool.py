"""Processes that only compute. They open no database, and the event loop never waits on them."""

import asyncio
import heapq
import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Args = TypeVarTuple("Args")


class WorkerDied(Exception):
    """The process ended during the call. The next call gets a new one."""


def _bind_to_parent() -> None:
    # Ctrl-C reaches the whole group, but stopping is the parent's job.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The engine does no linear algebra, so BLAS threads would only take memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


class _Worker:
    """One process, started on first use. An executor each, so that a death costs one call."""

    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None

    async def call(self, function: Callable[[*Args], T], *args: *Args) -> T:
        if self._executor is None:
            # A forked child would inherit the event loop and every socket.
            context = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(1, context, _bind_to_parent)
        try:
            return await asyncio.wrap_future(self._executor.submit(function, *args))
        except BrokenProcessPool as error:
            self.stop()
            raise WorkerDied("a worker process ended unexpectedly") from error

    def stop(self) -> None:
        if self._executor is not None:
            # Not waiting for a compile to finish; `kill_workers` only comes with Python 3.14.
            for process in self._executor._processes.values():
                process.kill()
            self._executor.shutdown(cancel_futures=True)
            self._executor = None


class Pool:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._all = [_Worker() for _ in range(workers)]
        self._idle = list(self._all)
        self._waiting: list[tuple[bool, int, asyncio.Future[_Worker]]] = []
        self._arrivals = itertools.count()

    async def run(self, function: Callable[[*Args], T], *args: *Args, urgent: bool = False) -> T:
        """Call a top-level function in a worker. Urgent calls pass all others that wait."""
        worker = await self._take(urgent)
        try:
            return await worker.call(function, *args)
        finally:
            self._give_back(worker)

    def close(self) -> None:
        for _, _, waiter in self._waiting:
            waiter.cancel()
        for worker in self._all:
            worker.stop()

    async def _take(self, urgent: bool) -> _Worker:
        if self._idle:
            return self._idle.pop()
        waiter: asyncio.Future[_Worker] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (not urgent, next(self._arrivals), waiter))
        try:
            return await waiter
        except asyncio.CancelledError:
            if waiter.done() and not waiter.cancelled():
                self._give_back(waiter.result())
            raise

    def _give_back(self, worker: _Worker) -> None:
        while self._waiting:
            _, _, waiter = heapq.heappop(self._waiting)
            if not waiter.done():
                waiter.set_result(worker)
                return
        self._idle.append(worker)
