"""Puts the HTTP service together."""

from collections.abc import AsyncIterator

import orjson
from aiohttp import web

from indexer.coordination import Coordination
from indexer.network.client import Client
from indexer.queries.documents import Documents
from indexer.queries.gate import Gate
from indexer.queries.leaderboards import Leaderboards
from indexer.queries.versions import Versions
from indexer.settings import Settings
from indexer.store.index import Index
from indexer.supervision import in_background
from indexer.verify.pool import Pool
from indexer.web.app_keys import (
    CLIENT,
    COORDINATION,
    DOCUMENTS,
    GATE,
    INDEX,
    KEYRING,
    LEADERBOARDS,
    POOL,
    SETTINGS,
    VERSIONS,
)
from indexer.web.follows import FOLLOWS, Follows
from indexer.web.http.bodies import MAX_BODY_BYTES
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.openapi import describe_api
from indexer.web.kit import add_kit
from indexer.web.live.streams import STREAMS, Streams
from indexer.web.metrics import METRICS, Metrics
from indexer.web.middleware import make_middleware
from indexer.web.monitor import MONITOR, Monitor
from indexer.web.pages import PageConfig, add_pages
from indexer.web.previews.finding import find_tags
from indexer.web.routes import (
    card,
    description,
    health,
    leaderboard,
    live,
    mailbox,
    player,
    record_times,
    refresh,
    report,
    runs,
    score,
    status,
)
from indexer.web.routes.daily import board as daily_board
from indexer.web.routes.daily import spread, streak
from indexer.web.routes.mod import decide, evidence, log, queue, session
from indexer.web.routes.sites import games, manifest, sites
from indexer.witness.keyring import Keyring

RESOURCES = (
    leaderboard,
    score,
    sites,
    games,
    manifest,
    player,
    record_times,
    card,
    live,
    refresh,
    report,
    mailbox,
    runs,
    daily_board,
    spread,
    streak,
    status,
    health,
    description,
    session,
    queue,
    evidence,
    decide,
    log,
)
ENDPOINTS: list[Endpoint] = [endpoint for module in RESOURCES for endpoint in module.ENDPOINTS]


def build_app(
    settings: Settings,
    index: Index,
    coordination: Coordination,
    client: Client,
    pool: Pool,
    keyring: Keyring,
) -> web.Application:
    """The app runs its own background tasks, and ends its live streams when it is shut down."""
    app = web.Application(client_max_size=MAX_BODY_BYTES)
    app[SETTINGS] = settings
    app[INDEX] = index
    app[COORDINATION] = coordination
    app[CLIENT] = client
    app[POOL] = pool
    app[KEYRING] = keyring
    app[METRICS] = Metrics()
    app[FOLLOWS] = Follows(client, coordination.cache)
    app[description.DOCUMENT] = orjson.dumps(describe_api(ENDPOINTS, settings.public_url))

    app.middlewares.append(make_middleware(_add_endpoints(app.router), app[METRICS]))
    pages = PageConfig(
        public_url=settings.public_url,
        plc_url=settings.plc_url,
        handle_resolver_url=settings.handle_resolver_url,
        allow_private_hosts=settings.allow_private_hosts,
        name=settings.name,
        contact=settings.contact,
        terms_url=settings.terms_url,
        privacy_url=settings.privacy_url,
        sites=settings.sites,
    )
    add_pages(app, pages, find_tags)
    add_kit(app, pages.static_dir)
    app.cleanup_ctx.extend([_follow_leaderboards, runs.lifetime, card.lifetime])
    app.on_shutdown.append(_end_streams)
    return app


def _add_endpoints(router: web.UrlDispatcher) -> dict[web.AbstractRoute, Endpoint]:
    routes = {}
    for endpoint in ENDPOINTS:
        has_head = endpoint.method == "GET" and endpoint.media_type != live.EVENT_STREAM
        for method in [endpoint.method, "HEAD"] if has_head else [endpoint.method]:
            routes[router.add_route(method, endpoint.path, endpoint.handler)] = endpoint
    return routes


async def _follow_leaderboards(app: web.Application) -> AsyncIterator[None]:
    gate = app[GATE] = Gate(app[INDEX].db)
    app[MONITOR] = Monitor(app[INDEX], gate, app[SETTINGS])
    versions = app[VERSIONS] = Versions(gate, app[COORDINATION].nudges.listen("leaderboards"))
    streams = app[STREAMS] = Streams(versions)
    app[LEADERBOARDS] = Leaderboards(gate, versions)
    app[DOCUMENTS] = Documents(gate, versions, app[COORDINATION].cache)
    async with (
        in_background("following the leaderboards", versions.follow),
        in_background("writing to live streams", streams.broadcast),
    ):
        yield
    await gate.close()


async def _end_streams(app: web.Application) -> None:
    app[STREAMS].close()
