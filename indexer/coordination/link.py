"""The connection to Redis, which no caller ever waits long for."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from typing import Any, Self

from indexer.tasks import cancel

log = logging.getLogger(__name__)

COMMAND_SECONDS = 0.25
RETRY_SECONDS = 1.0
PING_SECONDS = 5.0


class RedisLink:
    """After one failure every command is skipped until a background ping is answered."""

    def __init__(self, url: str) -> None:
        # Imported here because most instances have no Redis, and it slows start-up.
        from redis.asyncio import Redis
        from redis.asyncio.retry import Retry
        from redis.backoff import NoBackoff
        from redis.exceptions import RedisError

        self._redis = Redis.from_url(
            url, retry=Retry(NoBackoff(), 0), socket_connect_timeout=RETRY_SECONDS
        )
        self._failures = (RedisError, OSError)
        self._recovery: asyncio.Task[None] | None = None

    @property
    def up(self) -> bool:
        return self._recovery is None or self._recovery.done()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._recovery:
            await cancel(self._recovery)
        try:
            async with asyncio.timeout(COMMAND_SECONDS):
                await self._redis.aclose()
        except self._failures as error:
            log.debug("Redis did not close cleanly: %r", error)

    async def command(self, *words: str | bytes | int) -> Any:
        """The reply, or None when Redis does not give one in time."""
        if not self.up:
            return None
        try:
            return await self._execute(COMMAND_SECONDS, *words)
        except self._failures as error:
            self._lose(error)
            return None

    async def messages(self, channel: str) -> AsyncGenerator[bytes, None]:
        """What is published on a channel, for ever. Messages sent during an outage are lost."""
        while True:
            try:
                async with self._redis.pubsub() as subscription:
                    async with asyncio.timeout(PING_SECONDS):
                        await subscription.subscribe(channel)
                    quiet = False
                    while True:
                        message = await subscription.get_message(timeout=PING_SECONDS)
                        if message is None:
                            if quiet:
                                raise TimeoutError("no answer to a ping")
                            await subscription.ping()
                        elif message["type"] == "message":
                            yield message["data"]
                        quiet = message is None
            except self._failures as error:
                self._lose(error)
            await asyncio.sleep(RETRY_SECONDS)

    async def _execute(self, seconds: float, *words: str | bytes | int) -> Any:
        async with asyncio.timeout(seconds):
            return await self._redis.execute_command(*words)  # type: ignore[no-untyped-call]

    def _lose(self, error: Exception) -> None:
        if self.up:
            log.warning(
                "Redis does not answer (%s). Carrying on without it: answers stay right, live "
                "updates take up to a second and rate limits count per process. If this lasts, "
                "check Redis and ORBVIEW_REDIS_URL.",
                str(error) or "timed out",
            )
            self._recovery = asyncio.create_task(self._recover())

    async def _recover(self) -> None:
        while True:
            await asyncio.sleep(RETRY_SECONDS)
            try:
                # Idle connections to a Redis that has restarted would each fail once.
                await self._redis.connection_pool.disconnect(inuse_connections=False)
                await self._execute(RETRY_SECONDS, "PING")
            except self._failures:
                continue
            log.info("Redis answers again.")
            return
