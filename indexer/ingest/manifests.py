"""Fetches the manifests of the sites whose names are domains."""

import asyncio
from typing import NoReturn

from indexer.ingest.context import Context
from indexer.logs import throttled_logger
from indexer.manifests.parser import MAX_MANIFEST_BYTES, BadManifest, parse_manifest
from indexer.network.client import Client
from indexer.network.errors import NetworkError, Refused
from indexer.network.identity import manifest_url
from indexer.store.manifests.fetches import store_fetch, take_due
from indexer.tasks import together
from indexer.text import printable

log = throttled_logger(__name__)

AT_ONCE = 4  # for sites that someone has asked for, and as many again for the routine ones
FETCH_SECONDS = 10.0  # with all redirects
REST_SECONDS = 1.0  # after each fetch, which bounds how many requests a stranger can cause
_GONE = 410


async def fetch_manifests(context: Context, alarm: asyncio.Event) -> None:
    kinds = [True, False] * AT_ONCE
    await together(*(_work(context, alarm, asked=asked) for asked in kinds))


async def _work(context: Context, alarm: asyncio.Event, *, asked: bool) -> NoReturn:
    index, settings = context.index, context.settings
    while True:
        await alarm.wait()
        alarm.clear()
        while fetch := await take_due(
            index, asked=asked, may_fetch=lambda site: manifest_url(site, settings) is not None
        ):
            body, error = None, None
            try:
                body = await _download(context.client, fetch.site)
            except (NetworkError, BadManifest) as failure:
                error = printable(str(failure), limit=2000)
                log.info("no new manifest for %s: %s", fetch.site, error)
            async with index.change() as change:
                await store_fetch(change, fetch, body, error)
            await asyncio.sleep(REST_SECONDS)


async def _download(client: Client, site: str) -> bytes | None:
    """A good manifest's body, or None if the site has withdrawn it."""
    url = manifest_url(site, client.settings)
    assert url is not None
    try:
        async with asyncio.timeout(FETCH_SECONDS):
            data = await client.get(url, max_bytes=MAX_MANIFEST_BYTES)
    except TimeoutError:
        raise NetworkError(f"{site} did not answer within {FETCH_SECONDS:g} s") from None
    except Refused as refusal:
        # A 404 may be a slip in a deploy, but nobody sends a 410 by accident.
        if refusal.status == _GONE:
            return None
        raise
    manifest = await asyncio.to_thread(parse_manifest, data, url)
    if manifest.site != site:
        raise BadManifest(f'{url}: `site` must be the domain, "{site}", not "{manifest.site}"')
    return manifest.body
