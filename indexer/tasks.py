"""Running and ending tasks."""

import asyncio
from collections.abc import Coroutine
from typing import Any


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
