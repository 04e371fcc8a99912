"""Stays connected to a Jetstream host, and puts the events that concern us in the inbox."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from typing import NoReturn

from indexer.clock import HOUR, MINUTE, SECOND
from indexer.ingest.admission import admit
from indexer.ingest.context import Context
from indexer.ingest.jetstream.inbox import Inbox
from indexer.network.errors import NetworkError
from indexer.network.jetstream import Commit, parse_frame, subscribe
from indexer.retry import Backoff
from indexer.store.sync.commits import Write
from indexer.store.sync.revs import CLOCK_SKEW
from indexer.tasks import together

log = logging.getLogger(__name__)

HEAD_START = MINUTE  # the stream begins this long before a backfill does
REPLAY_WINDOW = 23 * HOUR  # hosts keep a day or more, and silently skip what is older
HOST_SKEW = 5 * SECOND  # hosts stamp the same event a little differently
STEADY_SECONDS = 30  # a connection that lasted this long resets the backoff
# Short turns let a burst be parsed while the database works on the batch before.
FRAMES_A_TURN = 8


class Stream:
    def __init__(self, context: Context, inbox: Inbox) -> None:
        self._context = context
        self._inbox = inbox

    async def run(self) -> NoReturn:
        urls, inbox = self._context.settings.jetstream_urls, self._inbox
        turn = urls.index(inbox.cursor_host) if inbox.cursor_host in urls else 0
        backoff = Backoff(0.1, 30)
        while True:
            url, before, began = urls[turn % len(urls)], inbox.position, time.monotonic()
            stalled, retry_after = False, None
            try:
                stalled = await self._connect(url)
            except NetworkError as error:
                log.warning("cannot follow Jetstream, and will keep trying: %s", error)
                retry_after = error.retry_after if len(urls) == 1 else None
            advanced = inbox.position != before
            if stalled or not advanced:
                turn += 1
            if stalled or time.monotonic() - began > STEADY_SECONDS:
                backoff.reset()
            # A host that keeps dying but delivers is worth coming back to quickly.
            wait = min(backoff.next(), 1.0) if advanced else backoff.next()
            await asyncio.sleep(max(wait, retry_after or 0))

    async def _connect(self, url: str) -> bool:
        """Follow one connection to its end. True if we ended it because it went quiet."""
        inbox, now = self._inbox, self._context.index.now()
        if now - inbox.cursor > REPLAY_WINDOW:
            self._report_gap("its cursor is older than Jetstream keeps events")
            inbox.cursor, inbox.cursor_host = now - HEAD_START, None
        cursor = inbox.cursor - (0 if inbox.cursor_host in (url, None) else HOST_SKEW)
        # The cursor is inclusive, so a host that still has the event it names sends that first.
        # Otherwise we rely on the network's account events, which never pause for long.
        expected_by = inbox.cursor + (SECOND if inbox.cursor_host == url else 2 * MINUTE)
        try:
            async with subscribe(self._context.client, url, cursor) as frames:
                inbox.set_connected(True)
                log.info("following %s", url)
                await together(self._pump(frames, url, expected_by), self._watch())
        except TimeoutError:
            log.warning("no event from %s for a while; reconnecting", url)
            return True
        finally:
            inbox.set_connected(False)
        log.info("%s closed the connection; reconnecting", url)
        return False

    async def _pump(self, frames: AsyncIterator[bytes], url: str, expected_by: int) -> None:
        inbox, known = self._inbox, self._context.known
        first, warned, opened = True, False, self._context.index.now()
        horizon = opened + CLOCK_SKEW
        async for frame in frames:
            inbox.frames += 1
            event = parse_frame(frame)
            if event is None:
                continue
            if event.time_us > horizon:
                now = self._context.index.now()
                horizon = now + CLOCK_SKEW
                if event.time_us > horizon:
                    event.time_us = now  # a cursor in the future would skip every replay
                    if not warned:
                        warned = True
                        log.warning("%s sends events from the future; check our clock", url)
            if first:
                first = False
                if event.time_us == inbox.cursor:
                    inbox.frames -= 1  # heard before, so the stream is no less idle
                if min(event.time_us, opened) > expected_by:
                    self._report_gap("Jetstream no longer has the events at its cursor")
                if inbox.cursor_host != url:
                    inbox.cursor, inbox.cursor_host = event.time_us, url
            if isinstance(event, Commit):
                known.add(event.did)
                await inbox.put(self._write(event), len(frame))
                if not inbox.frames % FRAMES_A_TURN:
                    await asyncio.sleep(0)
            elif event.did in known:
                await inbox.put(event, len(frame))
            # Only now, so that the cursor never passes an event that is not in the inbox.
            if event.time_us > inbox.cursor:
                inbox.cursor = event.time_us

    def _write(self, commit: Commit) -> Write:
        did, rkey = commit.did, commit.rkey
        if commit.cid is None:
            return Write(did, rkey, commit.rev, None)
        admitted = admit(self._context, did, rkey, commit.cid, commit.record)
        return Write(did, rkey, commit.rev, *admitted)

    async def _watch(self) -> NoReturn:
        """Raises `TimeoutError` once the host is silent. Cheaper than a timeout for each frame."""
        inbox, limit = self._inbox, self._context.settings.idle_seconds
        frames, since = inbox.frames, time.monotonic()
        while time.monotonic() - since < limit:
            await asyncio.sleep(limit / 20)
            if inbox.frames != frames or inbox.full:
                frames, since = inbox.frames, time.monotonic()
        raise TimeoutError

    def _report_gap(self, why: str) -> None:
        log.warning("the index may have missed events (%s), so it backfills again", why)
        self._inbox.gap = True
