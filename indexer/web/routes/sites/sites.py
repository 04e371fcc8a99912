"""GET /api/sites."""

import orjson
from aiohttp import web

from indexer.scores.syntax import format_datetime
from indexer.store.views.leaderboards import list_sites as read_sites
from indexer.store.views.manifests import read_manifests
from indexer.web.app_keys import GATE, SETTINGS
from indexer.web.http.bodies import tagged_response
from indexer.web.http.cursors import cursor_param, encode_cursor
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.schemas import COUNT, STRING, array_of, described, named, nullable, object_of
from indexer.web.routes import shapes

CURSOR = cursor_param("sites", int, str)


async def list_sites(request: web.Request) -> web.Response:
    """Every site that has a leaderboard with a row, the most lately played first."""
    listed = request.app[SETTINGS].sites
    limit = shapes.LIMIT.get(request.query) or shapes.DEFAULT_LIMIT
    sites = await request.app[GATE].read(read_sites, listed, CURSOR.get(request.query), limit + 1)
    last = sites[limit - 1] if sites[limit:] else None
    manifests = await request.app[GATE].read(read_manifests, frozenset(site.name for site in sites))
    answer = {
        "sites": [
            {
                "site": site.name,
                "title": manifest.title if (manifest := manifests.get(site.name)) else None,
                "url": manifest.url if manifest else None,
                "leaderboards": site.leaderboards,
                "scores": site.scores,
                "lastPlayedAt": format_datetime(site.last_played),
            }
            for site in sites[:limit]
        ],
        "cursor": encode_cursor("sites", last.last_played, last.name) if last else None,
    }
    return tagged_response(request, orjson.dumps(answer))


FIELDS = {
    "site": STRING,
    "title": described(nullable(STRING), "From its manifest, as is `url`."),
    "url": nullable(STRING),
    "leaderboards": COUNT,
    "scores": described(COUNT, "Without the rejected ones."),
    "lastPlayedAt": shapes.LAST_PLAYED,
}
SITES = array_of(named("ListedSite", object_of(FIELDS)))

ENDPOINTS = [
    Endpoint(
        method="GET",
        path="/api/sites",
        handler=list_sites,
        summary="The sites that have scores",
        optional=[shapes.LIMIT, CURSOR],
        answer=named("SitesPage", object_of({"sites": SITES, "cursor": shapes.CURSOR})),
        refusals=shapes.DATABASE_AWAY,
        tagged=True,
        guarded=False,
    )
]
