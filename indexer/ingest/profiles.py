"""Fetches names and avatars from the appview."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import NoReturn

from indexer.ingest.batches import STUCK_SECONDS, store_apart
from indexer.ingest.context import Context
from indexer.logs import throttled_logger
from indexer.network.appview import PROFILES_PER_CALL, get_profiles, is_taken_down
from indexer.network.client import Client
from indexer.network.errors import NetworkError
from indexer.network.relay import relay_status
from indexer.retry import Backoff
from indexer.store.sync.players import TAKEDOWNS
from indexer.store.sync.profiles import (
    ShownProfile,
    due_profiles,
    postpone_profiles,
    store_profiles,
    store_relay_takedowns,
)

log = throttled_logger(__name__)

CALLS_AT_ONCE = 4
_GATHER_SECONDS = 0.25  # lets requests add up to a call


async def fetch_profiles(context: Context, wake: asyncio.Event) -> NoReturn:
    index, most = context.index, CALLS_AT_ONCE * PROFILES_PER_CALL
    backoff = Backoff(0.5, 120)
    while True:
        wake.clear()
        async with index.db.read() as conn:
            due = await due_profiles(conn, index.now(), most)
        if error := await update_profiles(context, due):
            log.warning("could not fetch names and avatars, and will retry: %s", error)
            await backoff.sleep(error.retry_after)
            continue
        if due:
            backoff.reset()
        if len(due) < most:
            await asyncio.sleep(_GATHER_SECONDS)
            await wake.wait()


async def update_profiles(context: Context, due: Mapping[str, int]) -> NetworkError | None:
    """`due` says how often each player has been left out. Returns an error if any call failed."""
    dids, now = list(due), context.index.now()
    calls = [dids[i : i + PROFILES_PER_CALL] for i in range(0, len(dids), PROFILES_PER_CALL)]
    answers = await asyncio.gather(*(_ask(context, call) for call in calls))
    found = {did: profile for a in answers if isinstance(a, dict) for did, profile in a.items()}
    asked = [did for c, a in zip(calls, answers, strict=True) if isinstance(a, dict) for did in c]
    if unanswered := set(dids).difference(asked):
        async with context.index.change() as change:
            await postpone_profiles(change, unanswered)
    if asked:
        missing = [did for did in asked if did not in found]
        taken_down = await _those_who(is_taken_down, context, missing)
        await _store(context, asked, now, found, taken_down)
        # The appview also leaves out an account that the relay took down while we were not
        # listening. Each pass asks the relay once.
        newly_missing = [did for did in missing if not due[did]]
        if down := await _those_who(_relay_took_down, context, newly_missing):
            async with context.index.change() as change:
                await store_relay_takedowns(change, down)
    return next((answer for answer in answers if isinstance(answer, NetworkError)), None)


async def _store(
    context: Context,
    asked: list[str],
    asked_at: int,
    found: Mapping[str, ShownProfile],
    taken_down: Collection[str],
) -> None:
    """A profile that the database refuses costs that player their name, and nobody else theirs."""
    profiles = dict(found)

    async def store(dids: list[str]) -> None:
        async with context.index.change() as change:
            await store_profiles(change, dids, asked_at, profiles, taken_down)

    refused = await store_apart(store, asked)
    for did, error in refused:
        log.error("could not store the profile of %s; please report this", did, exc_info=error)
        if did in found:
            profiles[did] = found[did]._replace(handle=None, display_name=None, avatar=None)
    if refused and await store_apart(store, [did for did, _ in refused]):
        await asyncio.sleep(STUCK_SECONDS)


async def _ask(context: Context, dids: list[str]) -> dict[str, ShownProfile] | NetworkError:
    try:
        profiles = await get_profiles(context.client, dids)
    except NetworkError as error:
        return error
    return {
        did: ShownProfile(p.handle, p.display_name, p.avatar, p.hidden, p.labelled)
        for did, p in profiles.items()
    }


async def _relay_took_down(client: Client, did: str) -> bool:
    status = await relay_status(client, did)
    return status is not None and not status.active and status.status in TAKEDOWNS


async def _those_who(
    test: Callable[[Client, str], Awaitable[bool]], context: Context, dids: Collection[str]
) -> list[str]:
    """No answer counts as no."""

    async def ask(did: str) -> bool:
        try:
            return await test(context.client, did)
        except NetworkError:
            return False

    answers = await asyncio.gather(*map(ask, dids))
    return [did for did, answer in zip(dids, answers, strict=True) if answer]
