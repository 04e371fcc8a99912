"""GET /api/daily."""

import orjson
from aiohttp import web

from game.daily.calendar import SITE, parse_date
from indexer.web.app_keys import COORDINATION
from indexer.web.http.bodies import tagged_response
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.errors import ServiceUnavailable
from indexer.web.http.limits import charge
from indexer.web.http.params import Param
from indexer.web.http.schemas import COUNT, STRING, described, named, object_of, one_of
from indexer.web.routes.runs import DEALER
from indexer.witness.dealer import Busy

CACHE_SECONDS = 86_400
MAKING_SURCHARGE = 2


def _checked(given: str) -> str:
    if parse_date(given) is None:
        raise ValueError("must be a real date in the form YYYY-MM-DD")
    return given


DATE = Param(
    "date",
    "The day, as YYYY-MM-DD.",
    {"type": "string", "format": "date", "examples": ["2026-12-25"]},
    _checked,
)


async def get_daily(request: web.Request) -> web.Response:
    """A fixed function of the date, the same on every instance. The mesh is always `even`."""
    date = DATE.need(request.query)

    async def make() -> bytes:
        board = await request.app[DEALER].name_daily(date)
        return orjson.dumps({"date": date, "site": SITE, "game": date, **board})

    cache, key = request.app[COORDINATION].cache, f"daily {date}"
    if cache.peek(key) is None:
        await charge(request, MAKING_SURCHARGE)
    try:
        entry = await cache.get(key, make, CACHE_SECONDS)
    except Busy as error:
        raise ServiceUnavailable(str(error)) from None
    return tagged_response(request, entry.body, entry.digest)


ENDPOINTS = [
    Endpoint(
        method="GET",
        path="/api/daily",
        handler=get_daily,
        summary="A day's board",
        required=[DATE],
        answer=named(
            "DailyBoard",
            object_of(
                {
                    "date": STRING,
                    "site": one_of(SITE),
                    "game": described(STRING, "The date again: the `game` of the day's records."),
                    "board": described(STRING, "The id of the game that makes the board."),
                    "seed": STRING,
                    "first": described(COUNT, "The cell that is dug first."),
                }
            ),
        ),
        refusals={503: "No board can be made just now."},
        tagged=True,
        guarded=False,
    )
]
