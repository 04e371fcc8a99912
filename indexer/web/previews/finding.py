"""From an address to its preview. Nothing is kept, so a moderator's decision holds at once."""

import asyncio
from collections.abc import Callable
from functools import partial
from urllib.parse import quote, urlsplit

from aiohttp import web

from game.catalog import SITES
from indexer.cards.card import Card
from indexer.logs import throttled_logger
from indexer.queries.batches import TooBusy
from indexer.settings import Settings
from indexer.store.db.database import Unavailable
from indexer.web.app_keys import COORDINATION, GATE, SETTINGS
from indexer.web.http.limits import client_of
from indexer.web.http.params import Query
from indexer.web.pages.tags import CARD_PATH, PageTags
from indexer.web.previews.games import PLAIN_CARD, preview_daily, preview_game
from indexer.web.previews.leaderboards import preview_leaderboard
from indexer.web.previews.players import preview_player
from indexer.web.previews.preview import Lookup, Preview, either, tag_of
from indexer.web.previews.replays import preview_replay
from indexer.web.previews.words import tidy

log = throttled_logger(__name__, per_minute=1)

PAGE_WAIT_SECONDS = 1
LOOKUP_COST = 2  # of an allowance that only pages spend

_PREVIEWS: dict[str, Callable[[Settings, Query], Lookup | Preview | None]] = {
    **{site.page: partial(preview_game, name) for name, site in SITES.items()},
    "/daily/": preview_daily,
    "/replay/": preview_replay,
    "/player/": preview_player,
    "/boards/": preview_leaderboard,
}


async def find_tags(request: web.Request) -> PageTags | None:
    """None for the plain tags: a page is never refused, or long delayed, for its preview."""
    settings = request.app[SETTINGS]
    try:
        found = _read_address(settings, request.path, request.query)
        if isinstance(found, Lookup):
            async with asyncio.timeout(PAGE_WAIT_SECONDS):
                limits = request.app[COORDINATION].limits
                if await limits.spend(f"{client_of(request)} pages", LOOKUP_COST):
                    return None
                found = await request.app[GATE].read_aside(found.view, *found.args)
    except (TimeoutError, Unavailable, TooBusy):
        return None
    except Exception:
        log.exception("A preview at %s failed. This is a bug; please report it.", request.path)
        return None
    if found is None:
        return None
    # `v` only makes a new address for a new picture, since other sites keep them by address.
    version = tag_of(_with_instance(found.card, settings))[:8]
    image = f"{CARD_PATH}?page={quote(found.address, safe='/:')}&v={version}"
    return PageTags(found.title, found.address, found.description, image, found.alt)


async def find_card(app: web.Application, path: str, query: Query) -> Card:
    """Whatever is hidden gets the same card as what never was."""
    found = _read_address(app[SETTINGS], path, query)
    if isinstance(found, Lookup):
        found = await app[GATE].read_aside(found.view, *found.args)
    return _with_instance(found.card if found else PLAIN_CARD, app[SETTINGS])


def _read_address(settings: Settings, path: str, query: Query) -> Lookup | Preview | None:
    preview = _PREVIEWS.get(path)
    return preview(settings, query) if preview else None


def _with_instance(card: Card, settings: Settings) -> Card:
    host = urlsplit(settings.public_url).hostname
    return card._replace(instance=either(tidy(settings.name), host))
