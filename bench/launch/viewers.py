"""Viewers who ask what the pages ask, when they ask it. They have a process of their own.

They follow `network/standings.ts`, `witnessed-first.ts` and `record-history.ts`, on bare
sockets and callbacks, since they share the cores with the server.
"""

import asyncio
import gc
import math
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote, urlsplit

from bench.clients import allow_connections
from bench.launch.site import GAME, address

REFRESH_GAP_SECONDS = 0.5
RECORDS_GAP_SECONDS = 3.0
RETRY_SECONDS = 5.0
OVERDUE_SECONDS = 1.0  # an event this old that has no board at the end counts as never answered

KEY = f"site=orb&game={GAME}"
BOARD = f"/api/board?limit=50&{KEY}&sort=value&trust=witnessed&period=all"
_BROWSER = (
    "Host: bench\r\nConnection: keep-alive\r\nCache-Control: max-age=0\r\nAccept: */*\r\n"
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0 Safari/537.36\r\n"
    "Sec-Fetch-Site: same-origin\r\nSec-Fetch-Mode: cors\r\nSec-Fetch-Dest: empty\r\n"
    "Referer: http://bench/\r\nAccept-Encoding: gzip, deflate, br, zstd\r\n"
    "Accept-Language: en-GB,en;q=0.9\r\n"
)
_LENGTH = re.compile(rb"\r\nContent-Length: (\d+)")
_ETAG = re.compile(rb"\r\nEtag: (\S+)", re.IGNORECASE)
_PLAYERS = re.compile(rb'"players":(\d+)')
_VERSION = re.compile(rb'"version":(\d+)}')
# One for all connections, as each read is dealt with before the next.
_BUFFER = bytearray(256 << 10)

Answered = Callable[[int, bytes], None]  # given the status, and how the answer begins


class Socket(asyncio.BufferedProtocol):
    """Sends one GET at a time, and keeps only the start of each answer."""

    def __init__(self, number: int) -> None:
        self._headers = f"{_BROWSER}X-Forwarded-For: {address(number)}\r\n"
        self._start = b""
        self._missing: int | None = None
        self._answered: Answered | None = None

    async def open(self, url: str) -> None:
        parts = urlsplit(url)
        self.transport, _ = await asyncio.get_running_loop().create_connection(
            lambda: self, str(parts.hostname), parts.port or 80
        )

    @property
    def is_busy(self) -> bool:
        return self._answered is not None

    def get(self, path: str, answered: Answered | None, more: str = "") -> None:
        self._start, self._missing, self._answered = b"", None, answered
        self.transport.write(f"GET {path} HTTP/1.1\r\n{self._headers}{more}\r\n".encode())

    async def fetch(self, path: str) -> int:
        """The status, once the whole answer has come."""
        done: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self.get(path, lambda status, _: done.set_result(status))
        return await done

    def get_buffer(self, sizehint: int) -> bytearray:
        return _BUFFER

    def buffer_updated(self, nbytes: int) -> None:
        if self._missing is None:
            seen = len(self._start)
            self._start += _BUFFER[: min(nbytes, 1024)]
            if (head := self._start.find(b"\r\n\r\n")) < 0:
                return
            length = _LENGTH.search(self._start, 0, head)
            self._missing = head + 4 + (int(length[1]) if length else 0) - seen
        elif len(self._start) < 1024:
            self._start += _BUFFER[: min(nbytes, 1024)]
        self._missing -= nbytes
        if self._missing <= 0 and (answered := self._answered):
            self._answered = None
            answered(int(self._start[9:12]), self._start)


class Stream(Socket):
    def __init__(self, number: int, changed: Callable[[int], None]) -> None:
        super().__init__(number)
        self._changed = changed

    def buffer_updated(self, nbytes: int) -> None:
        data = self._start + _BUFFER[:nbytes]
        for version in _VERSION.findall(data):
            self._changed(int(version))
        self._start = data[data.rfind(b"}") + 1 :][-64:]


@dataclass
class Seen:
    """Times are in seconds, and moments on the monotonic clock."""

    requests: list[float] = field(default_factory=list)  # how long each board took
    after_event: list[float] = field(default_factory=list)  # until a board at least that fresh
    counts: list[list[tuple[int, float]]] = field(default_factory=list)  # each viewer's `players`
    statuses: Counter[int] = field(default_factory=Counter)
    cpu_seconds: float = 0


class Viewer:
    def __init__(self, number: int, actor: str | None, seen: Seen, *, with_records: bool) -> None:
        self._path = f"{BOARD}&actor={quote(actor)}" if actor else BOARD
        self._seen = seen
        self._loop = asyncio.get_running_loop()
        self._boards, self._stream = Socket(number), Stream(number, self._changed)
        self._records = Socket(number) if with_records else None
        self._records_due = False
        self._records_tag = ""
        self._version = 0
        self._stale = self._busy = True
        self._began = 0.0
        self._heard: list[float] = []  # events that no request has followed yet
        self._asked_for: list[float] = []  # events that the request under way follows
        self._counts = [(0, 0.0)]
        seen.counts.append(self._counts)

    async def arrive(self, url: str) -> None:
        for socket in filter(None, (self._boards, self._stream, self._records)):
            await socket.open(url)
        self._stream.get(f"/api/live?{KEY}", None)
        self._load_records()
        self._rested()

    def leave(self) -> None:
        overdue = time.monotonic() - OVERDUE_SECONDS
        self._seen.after_event += [math.inf for at in self._heard + self._asked_for if at < overdue]
        for socket in filter(None, (self._boards, self._stream, self._records)):
            socket.transport.abort()

    def _changed(self, version: int) -> None:
        self._version = version
        self._heard.append(time.monotonic())
        self._refresh()
        if self._records and not self._records_due:
            self._records_due = True
            self._loop.call_later(RECORDS_GAP_SECONDS, self._load_records)

    def _refresh(self) -> None:
        self._stale = True
        if not self._busy:
            self._rested()

    def _rested(self) -> None:
        self._busy, self._stale = self._stale, False
        if self._busy:
            self._asked_for += self._heard
            self._heard, self._began = [], time.monotonic()
            version = f"&version={self._version}" if self._version else ""
            self._boards.get(f"{self._path}{version}&actorTrust=checked", self._loaded)

    def _loaded(self, status: int, start: bytes) -> None:
        now, seen = time.monotonic(), self._seen
        seen.statuses[status] += 1
        seen.requests.append(took := now - self._began)
        if players := _PLAYERS.search(start):
            seen.after_event += [now - heard for heard in self._asked_for]
            self._asked_for = []
            if int(players[1]) > self._counts[-1][0]:
                self._counts.append((int(players[1]), now))
        else:
            self._loop.call_later(RETRY_SECONDS, self._refresh)
        self._loop.call_later(max(REFRESH_GAP_SECONDS - took, took), self._rested)

    def _load_records(self) -> None:
        self._records_due = False
        if self._records and not self._records.is_busy:
            self._records.get(f"/api/records?{KEY}", self._loaded_records, self._records_tag)

    def _loaded_records(self, status: int, start: bytes) -> None:
        self._seen.statuses[status] += 1
        if tag := _ETAG.search(start):
            self._records_tag = f"If-None-Match: {tag[1].decode()}\r\n"


def watch(url: str, actors: Sequence[str | None], arrive_by: float, leave_at: float) -> Seen:
    """Half of the viewers are on a game's page, and half on /boards/, which shows records too."""
    allow_connections(3 * len(actors))
    gc.disable()

    async def crowd() -> Seen:
        seen, began = Seen(), time.monotonic()
        viewers = [Viewer(n, a, seen, with_records=n % 4 < 2) for n, a in enumerate(actors)]
        async with asyncio.TaskGroup() as arrivals:
            for n, viewer in enumerate(viewers):
                due = began + (arrive_by - began) * n / len(viewers)
                await asyncio.sleep(due - time.monotonic())
                arrivals.create_task(viewer.arrive(url))
        cpu = time.process_time()
        await asyncio.sleep(leave_at - time.monotonic())
        seen.cpu_seconds = time.process_time() - cpu
        for viewer in viewers:
            viewer.leave()
        return seen

    return asyncio.run(crowd())
