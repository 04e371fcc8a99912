"""The open event streams of /api/live.

One task writes to them all, which is several times cheaper than waking a task for each. It never
waits for a client: one that has fallen behind is dropped instead.
"""

import asyncio
import socket
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NoReturn

import orjson
from aiohttp import web

from indexer.coordination.nudges import wait_for_nudge
from indexer.queries.versions import Versions
from indexer.store.views.leaderboards import Changed, Topic
from indexer.web.http.bodies import CORS
from indexer.web.http.errors import RateLimited, ServiceUnavailable

MAX_STREAMS = 5_000
MAX_STREAMS_PER_CLIENT = 50
SPARE_FILES = 512
HEARTBEAT_SECONDS = 15
REST_SECONDS = 0.05
# A new score's event waits this long for its verdict, so that a viewer fetches once for both.
VERDICT_SECONDS = 0.25
WRITES_A_ROUND = 64  # of the event loop, so that a run's call never waits for all of them
# The kernel would otherwise grow its buffer to megabytes: hours of events that nobody reads.
SOCKET_BUFFER_BYTES = 8 * 1024
MAX_UNSENT_BYTES = 4 * 1024

HEADERS = {
    **CORS,
    "Content-Type": "text/event-stream",
    "Cache-Control": "no-store",
    "X-Accel-Buffering": "no",  # or nginx holds events back
}


@dataclass(eq=False, slots=True)
class _Stream:
    topic: Topic
    client: str | None
    transport: asyncio.Transport
    response: web.StreamResponse
    ended: asyncio.Event = field(default_factory=asyncio.Event)


class Streams:
    def __init__(self, versions: Versions) -> None:
        self.dropped = 0
        self._versions = versions
        self._room = _room_for_streams()
        self._admitted: set[_Stream] = set()
        self._per_client: Counter[str | None] = Counter()
        self._listening: defaultdict[Topic, set[_Stream]] = defaultdict(set)
        self._due: dict[Topic, float] = {}  # when each that has changed is to be told
        self._wake = asyncio.Event()
        versions.listeners.append(self._note_changes)

    def __len__(self) -> int:
        return len(self._admitted)

    async def serve(
        self, request: web.Request, topic: Topic, client: str | None
    ) -> web.StreamResponse:
        """Lasts until the stream ends or this is cancelled. A client of None has no limit."""
        response = web.StreamResponse(headers=HEADERS)
        response.force_close()
        if request.transport is None:
            return response
        stream = _Stream(topic, client, request.transport, response)
        self._admit(stream)
        try:
            with suppress(OSError):  # the client has left already
                connection = stream.transport.get_extra_info("socket")
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SOCKET_BUFFER_BYTES)
                await response.prepare(request)
                self._listening[topic].add(stream)
                # A client cannot know what it missed while it was not connected.
                await self._send(stream, b"retry: 2000\n" + self._event(topic))
                await stream.ended.wait()
        finally:
            self._end(stream)
        return response

    async def broadcast(self) -> NoReturn:
        self._note_changes(None)  # after a failure, some may not have been told
        beat = time.monotonic()
        while True:
            soonest = min([beat + HEARTBEAT_SECONDS, *self._due.values()])
            await wait_for_nudge(self._wake, soonest - time.monotonic())
            started = time.monotonic()
            if started - beat >= HEARTBEAT_SECONDS:
                beat = started
                for topic in list(self._listening):
                    await self._send_all(topic, b":\n\n")
            if topics := [topic for topic, due in self._due.items() if due <= started]:
                writing = 0.0
                for topic in topics:
                    del self._due[topic]
                    writing += await self._send_all(topic, self._event(topic))
                # A burst of changes becomes one event, and takes half of the server at most.
                await asyncio.sleep(max(REST_SECONDS, writing))

    def close(self) -> None:
        self._room = 0
        for stream in list(self._admitted):
            self._end(stream)

    def _note_changes(self, changes: Sequence[Changed] | None) -> None:
        now = time.monotonic()
        if changes is None:
            self._due |= dict.fromkeys(self._listening, now)
        for topic, _, has_pending in changes or ():
            if topic in self._listening:
                due = now + VERDICT_SECONDS if has_pending else now
                self._due[topic] = min(due, self._due.get(topic, due))
        if self._due:
            self._wake.set()

    def _event(self, topic: Topic) -> bytes:
        news = {"site": topic[0], "game": topic[1], "version": self._versions.latest}
        return b"data: " + orjson.dumps(news) + b"\n\n"

    def _admit(self, stream: _Stream) -> None:
        if stream.client and self._per_client[stream.client] >= MAX_STREAMS_PER_CLIENT:
            raise RateLimited(f"A client may hold {MAX_STREAMS_PER_CLIENT} live streams.", 10)
        if len(self._admitted) >= self._room:
            raise ServiceUnavailable("This server has no room for another live stream.", 10)
        self._admitted.add(stream)
        self._per_client[stream.client] += 1

    async def _send_all(self, topic: Topic, data: bytes) -> float:
        """Gives the seconds spent writing, without those in which the first to hear are served."""
        writing = 0.0
        for count, stream in enumerate(list(self._listening.get(topic, ())), 1):
            if not stream.ended.is_set():
                began = time.monotonic()
                await self._send(stream, data)
                writing += time.monotonic() - began
            if count % WRITES_A_ROUND == 0:
                await asyncio.sleep(0)
        return writing

    async def _send(self, stream: _Stream, data: bytes) -> None:
        if stream.transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self.dropped += 1
            stream.transport.abort()
        try:
            await stream.response.write(data)
        except ConnectionError:
            self._end(stream)

    def _end(self, stream: _Stream) -> None:
        stream.ended.set()
        self._listening[stream.topic].discard(stream)
        if not self._listening[stream.topic]:
            del self._listening[stream.topic]
        if stream in self._admitted:
            self._admitted.remove(stream)
            self._per_client[stream.client] -= 1
            if not self._per_client[stream.client]:
                del self._per_client[stream.client]
        # A polite close would wait for ever for a client that does not read.
        if stream.transport.get_write_buffer_size():
            stream.transport.abort()


def _room_for_streams() -> int:
    """Raises the limit on open files, commonly 1,024, and keeps some for everything else."""
    try:
        import resource
    except ImportError:  # Windows, which has no such limit
        return MAX_STREAMS
    wanted = 2 * MAX_STREAMS  # a live page also has a connection for its requests
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        raised = wanted if hard < 0 else min(wanted, hard)
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
            soft = raised
    return MAX_STREAMS if soft < 0 else min(MAX_STREAMS, max(soft // 2, soft - SPARE_FILES))


STREAMS = web.AppKey("streams", Streams)
