"""What processes share to be quicker: nudges, cached answers, rate limits and mailboxes.

Each part works alone in its process and uses Redis when there is one. The database stays the only
source of truth, so a Redis that is down, hung or emptied changes no answer.
"""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from indexer.coordination.cache import Cache
from indexer.coordination.limits import RateLimits
from indexer.coordination.link import RedisLink
from indexer.coordination.mailboxes import Mailboxes
from indexer.coordination.nudges import Nudges
from indexer.settings import Settings


@dataclass(frozen=True, slots=True)
class Coordination:
    nudges: Nudges
    cache: Cache
    limits: RateLimits
    mailboxes: Mailboxes
    redis: RedisLink | None


@asynccontextmanager
async def open_coordination(settings: Settings, instance: str = "") -> AsyncIterator[Coordination]:
    """Opens whether or not Redis answers, and starts using it when it does.

    `instance` names the database, so that several instances can use one Redis.
    """
    async with AsyncExitStack() as stack:
        link = None
        if settings.redis_url:
            link = await stack.enter_async_context(RedisLink(settings.redis_url, instance))
        nudges = await stack.enter_async_context(Nudges(link))
        cache = stack.enter_context(Cache(link))
        limits = RateLimits(settings.rate_limit, link)
        yield Coordination(nudges, cache, limits, Mailboxes(link), link)
