"""A short line of work for each host, so that a slow one holds up only its own players."""

import asyncio
from collections import Counter

from indexer.network.limits import PER_HOST


class Lines:
    def __init__(self, length: int) -> None:
        """`length` counts those being served, which are at most `PER_HOST`."""
        self._length = length
        self._hosts: dict[str, str] = {}  # by whoever stands in line
        self._standing: Counter[str] = Counter()
        self._counters: dict[str, asyncio.Semaphore] = {}

    def __len__(self) -> int:
        return len(self._hosts)

    def full(self) -> list[str]:
        return [host for host, count in self._standing.items() if count >= self._length]

    def join(self, who: str, host: str) -> bool:
        """Leaves any other line. False if this one is full."""
        self.leave(who)
        if self._standing[host] >= self._length:
            return False
        self._hosts[who] = host
        self._standing[host] += 1
        self._counters.setdefault(host, asyncio.Semaphore(PER_HOST))
        return True

    def turn(self, who: str) -> asyncio.Semaphore:
        return self._counters[self._hosts[who]]

    def leave(self, who: str) -> None:
        if host := self._hosts.pop(who, None):
            self._standing[host] -= 1
            if not self._standing[host]:
                del self._standing[host], self._counters[host]
