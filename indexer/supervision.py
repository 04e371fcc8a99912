"""Keeping long-running work alive."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, NoReturn

from indexer.errors import UserError
from indexer.retry import Backoff
from indexer.store.database import Unavailable

log = logging.getLogger(__name__)

_HEALTHY_SECONDS = 20


async def supervise(name: str, work: Callable[[], Awaitable[object]]) -> NoReturn:
    """Start `work` again whenever it fails. All that it must remember is in the database."""
    backoff = Backoff(0.25, 4)
    while True:
        began = time.monotonic()
        try:
            await work()
        except UserError:
            raise
        except Exception as error:
            if time.monotonic() - began > _HEALTHY_SECONDS:
                backoff.reset()
            if not isinstance(error, Unavailable):
                log.exception("%s failed and starts again; please report this", name)
            elif backoff.failures % 15 == 0:
                log.warning("%s waits for the database (%s); check that it is up", name, error)
        await backoff.sleep()


async def together(*jobs: Coroutine[Any, Any, object]) -> None:
    """Run until the first one ends, then cancel the rest. Its error is raised as it is."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        await cancel(*tasks)
    for task in done:
        task.result()


async def cancel(*tasks: asyncio.Task[Any]) -> None:
    """Cancel and wait, asking again if a library swallowed the request or is slow to clean up."""
    pending = set(tasks)
    try:
        while pending:
            for task in pending:
                task.cancel()
            done, pending = await asyncio.wait(pending, timeout=1)
            for task in done:
                if not task.cancelled():
                    task.exception()  # marks it as seen
    finally:
        for task in pending:
            task.cancel()
