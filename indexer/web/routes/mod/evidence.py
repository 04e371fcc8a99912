"""All that the index knows of one score or player, hidden or not."""

import orjson
from aiohttp import web
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.checkers.installed import CHECKERS
from indexer.scores.syntax import format_datetime
from indexer.store.moderation import dossier, targets
from indexer.store.moderation.log import read_log
from indexer.store.moderation.review import read_case, read_record
from indexer.web.app_keys import GATE
from indexer.web.http import params
from indexer.web.http.bodies import json_response
from indexer.web.http.cursors import cursor_param, encode_cursor
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.errors import NotFound
from indexer.web.http.schemas import (
    ANY_OBJECT,
    BOOLEAN,
    STRING,
    array_of,
    described,
    named,
    object_of,
)
from indexer.web.routes.mod import shapes
from indexer.web.routes.mod.log import LOG_PAGE, read_log_page
from indexer.web.routes.mod.sight import Sight
from indexer.web.routes.refusals import as_api_errors
from indexer.web.routes.shapes import CURSOR as NEXT_PAGE
from indexer.web.routes.shapes import PLAYER_FIELDS

URI = params.text("uri", "The score's AT URI, or a link to its replay.", 4096)
ACTOR = params.text("actor", "A DID, a handle, or a link to a player.", 4096)
CURSOR = cursor_param("dossier", int, str)


async def get_evidence(request: web.Request) -> web.Response:
    with as_api_errors():
        return json_response(await request.app[GATE].read(_evidence, URI.need(request.query)))


async def get_dossier(request: web.Request) -> web.Response:
    actor, before = ACTOR.need(request.query), CURSOR.get(request.query)
    with as_api_errors():
        return json_response(await request.app[GATE].read(_dossier, actor, before))


async def _evidence(conn: AsyncConnection, pasted: str) -> dict[str, object]:
    uri = await targets.find_score(conn, pasted)
    case, record = await read_case(conn, uri), await read_record(conn, uri)
    if case is None or record is None:
        raise NotFound("The index has no such score. Its player may have deleted it.")
    score = case.score
    latest = await read_log(conn, score.entry.did, 1)
    measures = orjson.loads(score.measures or "{}")
    observations = CHECKERS.explain(score.site, score.game, shapes.words(score.signals), measures)
    return {
        "score": shapes.score_json(score),
        "record": orjson.Fragment(record),
        "rank": case.rank,
        "place": case.place,
        "seen": Sight.of(case, latest[0].id if latest else 0).encode(),
        "observations": [
            {"signal": one.signal, "raised": one.raised, "title": one.title, "text": one.text}
            for one in observations
        ],
        "reports": [{"at": format_datetime(one.at), "text": one.text} for one in case.reports],
        "sameBoard": [shapes.score_json(other) for other in case.same_board],
        "player": await _dossier(conn, score.entry.did, None),
    }


async def _dossier(
    conn: AsyncConnection, pasted: str, before: tuple[int, str] | None
) -> dict[str, object]:
    player = await dossier.read_player(conn, await targets.find_player(conn, pasted))
    found = await dossier.read_scores_by(conn, player.did, before, shapes.PAGE_ROWS + 1)
    page = found[: shapes.PAGE_ROWS]
    last = page[-1].entry if len(found) > len(page) else None
    return {
        "did": player.did,
        "handle": player.handle,
        "displayName": player.display_name,
        "avatar": player.avatar,
        "known": player.known,
        "banned": player.banned,
        "masked": player.masked,
        "scores": [shapes.score_json(score) for score in page],
        "cursor": encode_cursor("dossier", last.created, last.uri) if last else None,
        "log": await read_log_page(conn, player.did),
    }


DOSSIER = named(
    "Dossier",
    object_of(
        {
            **PLAYER_FIELDS,
            "known": described(BOOLEAN, "False for a DID that the index has never met."),
            "banned": BOOLEAN,
            "masked": shapes.MASK_PARTS,
            "scores": described(array_of(shapes.SCORE), "Newest first."),
            "cursor": NEXT_PAGE,
            "log": LOG_PAGE,
        }
    ),
)
OBSERVATION = object_of({"signal": STRING, "raised": BOOLEAN, "title": STRING, "text": STRING})
EVIDENCE = {
    "score": shapes.SCORE,
    "record": ANY_OBJECT,
    **shapes.RANK_FIELDS,
    "seen": described(STRING, "Names this state of the score. A decision on it sends this back."),
    "observations": array_of(named("Observation", OBSERVATION)),
    "reports": array_of(named("ScoreReport", object_of({"at": STRING, "text": STRING}))),
    "sameBoard": described(array_of(shapes.SCORE), "The earliest with its seed and first cell."),
    "player": DOSSIER,
}

ENDPOINTS = [
    Endpoint(
        method="GET",
        path="/api/mod/score",
        handler=get_evidence,
        summary="A score with its evidence",
        required=[URI],
        answer=named("Evidence", object_of(EVIDENCE)),
        refusals={404: "The index has no such score."},
    ),
    Endpoint(
        method="GET",
        path="/api/mod/player",
        handler=get_dossier,
        summary="A player with their scores, and the decisions about them",
        required=[ACTOR],
        optional=[CURSOR],
        answer=DOSSIER,
        refusals={404: "The index knows no such handle."},
    ),
]
