"""GET /api/games."""

import orjson
from aiohttp import web

from indexer.scores.record import LeaderboardKey
from indexer.scores.syntax import format_datetime
from indexer.store.views.leaderboards import (
    Leaderboard,
    list_leaderboards,
    list_recent_leaderboards,
)
from indexer.store.views.manifests import read_looks
from indexer.web.app_keys import GATE, SETTINGS
from indexer.web.http import params
from indexer.web.http.bodies import tagged_response
from indexer.web.http.cursors import cursor_param, encode_cursor
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.schemas import COUNT, array_of, named, object_of
from indexer.web.routes import shapes

RECENT_FIRST = params.choice(
    "order",
    "`name` (the default) is by site and game; `recent` has the most lately played first.",
    {"name": False, "recent": True},
)
CURSOR = cursor_param("games", str, str, str, bool)
RECENT_CURSOR = cursor_param("recent-games", int, str, str, str, bool)


async def list_games(request: web.Request) -> web.Response:
    """Every leaderboard that has a row, but the daily's only if `site` names it.

    The counts leave out rejected scores.
    """
    given, gate = request.query, request.app[GATE]
    site = shapes.ANY_SITE.get(given)
    sites, with_daily = shapes.listed_sites(request.app[SETTINGS], site), site is not None
    limit = shapes.LIMIT.get(given) or shapes.DEFAULT_LIMIT
    if recent_first := RECENT_FIRST.get(given):
        cursor = RECENT_CURSOR.get(given)
        place = (cursor[0], LeaderboardKey(*cursor[1:])) if cursor else None
        leaderboards = await gate.read(
            list_recent_leaderboards, sites, place, limit + 1, with_daily=with_daily
        )
    else:
        cursor = CURSOR.get(given)
        after = LeaderboardKey(*cursor) if cursor else None
        leaderboards = await gate.read(
            list_leaderboards, sites, after, limit + 1, with_daily=with_daily
        )
    looks = await gate.read(read_looks, frozenset(one.key.topic for one in leaderboards))
    answer = {
        "games": [
            {
                **shapes.key_json(leaderboard.key),
                **shapes.looks_json(looks[leaderboard.key.topic]),
                "players": leaderboard.players,
                "scores": leaderboard.scores,
                "lastPlayedAt": format_datetime(leaderboard.last_played),
            }
            for leaderboard in leaderboards[:limit]
        ],
        "cursor": _cursor(leaderboards[limit - 1], recent_first) if leaderboards[limit:] else None,
    }
    return tagged_response(request, orjson.dumps(answer))


def _cursor(last: Leaderboard, recent_first: bool | None) -> str:
    if recent_first:
        return encode_cursor("recent-games", last.last_played, *last.key)
    return encode_cursor("games", *last.key)


COUNTS = {"players": COUNT, "scores": COUNT, "lastPlayedAt": shapes.LAST_PLAYED}
GAME = named("Leaderboard", object_of({**shapes.KEY_FIELDS, **shapes.LOOKS_FIELDS, **COUNTS}))

ENDPOINTS = [
    Endpoint(
        method="GET",
        path="/api/games",
        handler=list_games,
        summary="The games that have scores",
        optional=[shapes.ANY_SITE, RECENT_FIRST, shapes.LIMIT, CURSOR],
        answer=named("GamesPage", object_of({"games": array_of(GAME), "cursor": shapes.CURSOR})),
        refusals=shapes.DATABASE_AWAY,
        tagged=True,
        guarded=False,
    )
]
