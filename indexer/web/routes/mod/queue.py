"""GET /api/mod/queue."""

from aiohttp import web

from indexer.store.moderation.queue import read_page
from indexer.store.moderation.review import Why
from indexer.store.moderation.tops import mark_tops
from indexer.web.app_keys import GATE, INDEX, SETTINGS
from indexer.web.http import params
from indexer.web.http.bodies import json_response
from indexer.web.http.cursors import cursor_param, encode_cursor
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.schemas import COUNT, array_of, described, named, object_of
from indexer.web.routes.mod import shapes
from indexer.web.routes.shapes import CURSOR as NEXT_PAGE

WHY = params.choice("why", "Only those that wait for this cause.", {why.value: why for why in Why})
CURSOR = cursor_param("queue", int, int, str)


async def get_queue(request: web.Request) -> web.Response:
    """The scores that wait for a moderator, the most pressing first."""
    app, why, after = request.app, WHY.get(request.query), CURSOR.get(request.query)
    if after is None:
        await mark_tops(app[INDEX])
    page = await app[GATE].read(read_page, app[SETTINGS].sites, why, after, shapes.PAGE_ROWS)
    cases = [
        {
            "score": shapes.score_json(case.score),
            "rank": case.rank,
            "place": case.place,
            "reports": len(case.reports),
        }
        for case in page.cases
    ]
    cursor = encode_cursor("queue", *page.last) if page.last else None
    return json_response({"cases": cases, "waiting": page.waiting, "cursor": cursor})


CASE = named("Case", object_of({"score": shapes.SCORE, **shapes.RANK_FIELDS, "reports": COUNT}))

ENDPOINTS = [
    Endpoint(
        method="GET",
        path="/api/mod/queue",
        handler=get_queue,
        summary="A page of the review queue",
        optional=[WHY, CURSOR],
        answer=named(
            "QueuePage",
            object_of(
                {
                    "cases": array_of(CASE),
                    "waiting": described(COUNT, "On all pages."),
                    "cursor": NEXT_PAGE,
                }
            ),
        ),
    )
]
