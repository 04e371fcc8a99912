"""GET /api/records."""

from collections.abc import Sequence

import orjson
from aiohttp import web
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.scores.manifest import Looks
from indexer.store.views.leaderboards import Leaderboard, Topic, find_leaderboard
from indexer.store.views.scores import MAX_RECORD_TIMES, ShownScore, read_record_times
from indexer.web.app_keys import DOCUMENTS, SETTINGS
from indexer.web.http.bodies import tagged_response
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.schemas import array_of, described, named, object_of
from indexer.web.routes import shapes


async def get_records(request: web.Request) -> web.Response:
    """Each witnessed time that beat every earlier one. The last is the record that stands."""
    app = request.app
    topic = (shapes.site_or_default(request.query), shapes.GAME.need(request.query))
    if not app[SETTINGS].indexes(topic[0]):
        return tagged_response(request, _to_json(topic, None, []))
    entry = await app[DOCUMENTS].get("records", topic, _render)
    return tagged_response(request, entry.body, entry.digest)


async def _render(conn: AsyncConnection, topic: Topic) -> bytes:
    leaderboard = await find_leaderboard(conn, topic, None, None)
    if leaderboard is None:
        return _to_json(topic, None, [])
    records = await read_record_times(conn, leaderboard.id, leaderboard.key.higher_is_better)
    return _to_json(topic, leaderboard, records)


def _to_json(topic: Topic, leaderboard: Leaderboard | None, records: Sequence[ShownScore]) -> bytes:
    key = leaderboard.key if leaderboard else shapes.empty_leaderboard(*topic, None, None, Looks())
    return orjson.dumps({**shapes.key_json(key), "records": list(map(shapes.score_json, records))})


RECORDS = array_of(named("Score", object_of(shapes.SCORE_FIELDS)))

ENDPOINTS = [
    Endpoint(
        method="GET",
        path="/api/records",
        handler=get_records,
        summary="How a game's witnessed record fell",
        required=[shapes.GAME],
        optional=[shapes.SITE],
        answer=named(
            "RecordTimes",
            object_of(
                {
                    **shapes.KEY_FIELDS,
                    "records": described(RECORDS, f"The latest {MAX_RECORD_TIMES}, oldest first."),
                }
            ),
        ),
        refusals=shapes.DATABASE_AWAY,
        tagged=True,
        cost=2,
        guarded=False,
    )
]
