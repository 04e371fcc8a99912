"""GET /api/player."""

import orjson
from aiohttp import web
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.scores.verdict import Trust
from indexer.store.views.manifests import read_looks
from indexer.store.views.players import MAX_BESTS, Scope, find_player, read_bests, read_history
from indexer.store.views.scores import ShownScore
from indexer.web.app_keys import GATE, SETTINGS
from indexer.web.http import params
from indexer.web.http.bodies import tagged_response
from indexer.web.http.cursors import cursor_param, encode_cursor
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.errors import NotFound
from indexer.web.http.schemas import COUNT, array_of, described, named, object_of
from indexer.web.routes import shapes

ACTOR = shapes.actor_param("actor", "A DID or handle.")
GAME = params.text("game", "Only this game.", 64, examples=["pure-320-62"])
CURSOR = cursor_param("history", int, str)


async def get_player(request: web.Request) -> web.Response:
    """A player's profile, their best and rank on each leaderboard, and a page of their history."""
    given = request.query
    actor, floor, cursor = ACTOR.need(given), shapes.TRUST.get(given), CURSOR.get(given)
    sites = shapes.listed_sites(request.app[SETTINGS], shapes.ANY_SITE.get(given))
    scope = Scope(sites, GAME.get(given))
    limit = shapes.LIMIT.get(given) or shapes.DEFAULT_LIMIT
    body = await request.app[GATE].read(_render, actor, scope, floor, cursor, limit)
    return tagged_response(request, body)


async def _render(
    conn: AsyncConnection,
    actor: str,
    scope: Scope,
    floor: Trust | None,
    cursor: tuple[int, str] | None,
    limit: int,
) -> bytes:
    player = await find_player(conn, actor)
    if player is None:
        raise NotFound("There is no such player.")
    bests = await read_bests(conn, player.did, scope, floor)
    history = await read_history(conn, player.did, scope, cursor, limit + 1)
    last = history[limit - 1] if history[limit:] else None
    shown = [*(best.score for best in bests), *history]
    looks = await read_looks(conn, {score.leaderboard.topic for score in shown})

    def with_leaderboard(score: ShownScore) -> dict[str, object]:
        key = score.leaderboard
        return shapes.key_json(key) | shapes.looks_json(looks[key.topic]) | shapes.score_json(score)

    return orjson.dumps(
        {
            **shapes.player_json(player),
            "bests": [
                {"rank": best.rank, "place": best.place, "players": best.players}
                | with_leaderboard(best.score)
                for best in bests
            ],
            "history": [
                {**with_leaderboard(score), "reason": score.reason} for score in history[:limit]
            ],
            "cursor": encode_cursor("history", last.created, last.uri) if last else None,
        }
    )


FIELDS = {**shapes.KEY_FIELDS, **shapes.LOOKS_FIELDS, **shapes.SCORE_FIELDS}
BESTS = array_of(named("Best", object_of({**shapes.RANK_FIELDS, "players": COUNT, **FIELDS})))
HISTORY = array_of(named("PastScore", object_of({**FIELDS, "reason": shapes.REASON})))

ENDPOINTS = [
    Endpoint(
        method="GET",
        path="/api/player",
        handler=get_player,
        summary="One player",
        required=[ACTOR],
        optional=[shapes.ANY_SITE, GAME, shapes.TRUST, shapes.LIMIT, CURSOR],
        answer=named(
            "PlayerPage",
            object_of(
                {
                    **shapes.PLAYER_FIELDS,
                    "bests": described(
                        BESTS, f"Of all time, on their {MAX_BESTS} most played boards."
                    ),
                    "history": described(HISTORY, "Newest first, whatever `trust` is."),
                    "cursor": shapes.CURSOR,
                }
            ),
        ),
        refusals={404: "The player is unknown or hidden.", **shapes.DATABASE_AWAY},
        tagged=True,
        cost=2,
        guarded=False,
    )
]
