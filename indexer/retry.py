"""Waiting out failures."""

import asyncio
import random


class Backoff:
    """Waits that double up to a cap, spread at random so that processes fall out of step."""

    def __init__(self, first: float, longest: float) -> None:
        self._first, self._longest = first, longest
        self.failures = 0

    def reset(self) -> None:
        self.failures = 0

    def next(self) -> float:
        wait = min(self._first * 2.0 ** min(self.failures, 30), self._longest)
        self.failures += 1
        return wait * random.uniform(0.75, 1)

    async def sleep(self, at_least: float | None = None) -> None:
        await asyncio.sleep(max(self.next(), at_least or 0))
