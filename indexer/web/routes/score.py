"""GET /api/score."""

import orjson
from aiohttp import web
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.scores.syntax import COLLECTION, score_uri, split_score_uri
from indexer.scores.verdict import Reason
from indexer.settings import Settings
from indexer.store.views.manifests import read_looks
from indexer.store.views.players import find_did
from indexer.store.views.scores import read_fault, read_score
from indexer.web.app_keys import GATE, SETTINGS
from indexer.web.http.bodies import tagged_response
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.errors import NotFound
from indexer.web.http.params import Param
from indexer.web.http.schemas import ANY_OBJECT, STRING, described, named, nullable, object_of
from indexer.web.routes import shapes


def _parse_uri(given: str) -> tuple[str, str]:
    if (parts := split_score_uri(given)) is None:
        raise ValueError(f"must be like at://DID/{COLLECTION}/KEY")
    return parts


URI = Param(
    "uri",
    "The score's AT URI.",
    {"type": "string", "examples": [score_uri("did:web:player.example.com", "3m7xkq4fzpc2a")]},
    _parse_uri,
)


async def get_score(request: web.Request) -> web.Response:
    """A score at any trust, `rejected` too, with its verdict and the record as published."""
    body = await request.app[GATE].read(_render, *URI.need(request.query), request.app[SETTINGS])
    return tagged_response(request, body)


async def _render(conn: AsyncConnection, actor: str, rkey: str, settings: Settings) -> bytes:
    did = await find_did(conn, actor)
    whole = await read_score(conn, score_uri(did, rkey)) if did else None
    if did and whole is None and (cause := await read_fault(conn, score_uri(did, rkey))):
        raise NotFound(f"That record is not a score: {cause}.", reason=Reason.NOT_A_SCORE)
    if whole is None or not settings.indexes(whole.score.leaderboard.site):
        raise NotFound("There is no such score.")
    key = whole.score.leaderboard
    looks = await read_looks(conn, [key.topic])
    answer = {
        **shapes.key_json(key),
        **shapes.looks_json(looks[key.topic]),
        **shapes.score_json(whole.score),
        "reason": whole.score.reason,
        "mesh": whole.mesh,
        "cid": whole.cid,
        "record": orjson.Fragment(whole.record),
    }
    return orjson.dumps(answer)


ENDPOINTS = [
    Endpoint(
        method="GET",
        path="/api/score",
        handler=get_score,
        summary="One score",
        required=[URI],
        answer=named(
            "FullScore",
            object_of(
                {
                    **shapes.KEY_FIELDS,
                    **shapes.LOOKS_FIELDS,
                    **shapes.SCORE_FIELDS,
                    "reason": shapes.REASON,
                    "mesh": described(
                        nullable(STRING), "The mesh on which the verdict was reached."
                    ),
                    "cid": STRING,
                    "record": ANY_OBJECT,
                }
            ),
        ),
        refusals={
            404: "The score is absent or hidden, or the record is not a score, and why.",
            **shapes.DATABASE_AWAY,
        },
        tagged=True,
        guarded=False,
    )
]
