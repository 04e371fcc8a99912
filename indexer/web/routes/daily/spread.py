"""GET /api/daily/spread."""

import orjson
from aiohttp import web

from game.daily.calendar import SITE
from indexer.queries.spreads import DaySpread, ask_about, read_spread
from indexer.queries.standings import Page, Standings
from indexer.store.views.daily import MAX_BINS
from indexer.web.app_keys import GATE, SETTINGS
from indexer.web.http import params
from indexer.web.http.bodies import tagged_response
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.schemas import COUNT, STRING, array_of, described, named, nullable, object_of
from indexer.web.routes import shapes
from indexer.web.routes.daily.board import DATE

ACTOR = shapes.actor_param("actor", "A DID or handle. Adds `you`.")
VALUE = params.integer("value", "A result in milliseconds. Adds `wouldPlace`.", 0, 2**63 - 1)


async def get_daily_spread(request: web.Request) -> web.Response:
    """A histogram of the day's results, and where a player or a value falls among them."""
    given = request.query
    date = DATE.need(given)
    question = ask_about((SITE, date), ACTOR.get(given), VALUE.get(given))
    if request.app[SETTINGS].indexes(SITE):
        spread = await read_spread(request.app[GATE], question)
    else:
        slower = None if question.value is None else 0
        spread = DaySpread(Standings(Page(question.ranking)), slower=slower)
    page, own, prospect = spread.standings
    answer: dict[str, object] = {
        "date": date,
        "players": page.players,
        "pending": page.leaderboard.pending if page.leaderboard else 0,
        "bins": [{"from": one.start, "to": one.end, "players": one.players} for one in spread.bins],
        "slower": spread.slower,
    }
    if question.actor:
        answer["you"] = shapes.row_json(own) if own else None
    if question.value is not None:
        answer["wouldPlace"] = prospect.place
    return tagged_response(request, orjson.dumps(answer))


BIN = {
    "from": COUNT,
    "to": described(nullable(COUNT), "Just past its values. Null takes in all slower ones."),
    "players": COUNT,
}
FIELDS = {
    "date": STRING,
    "players": COUNT,
    "pending": described(COUNT, "The day's results that await a verdict."),
    "bins": described(array_of(named("SpreadBin", object_of(BIN))), f"At most {MAX_BINS}."),
    "slower": described(
        nullable(COUNT), "Other players with a worse value than `value`, or else than `you`."
    ),
    "you": shapes.YOU,
    "wouldPlace": shapes.WOULD_PLACE,
}

ENDPOINTS = [
    Endpoint(
        method="GET",
        path="/api/daily/spread",
        handler=get_daily_spread,
        summary="How a day's results are spread",
        required=[DATE],
        optional=[ACTOR, VALUE],
        answer=named("DailySpread", object_of(FIELDS, optional=["you", "wouldPlace"])),
        refusals=shapes.DATABASE_AWAY,
        tagged=True,
        cost=2,
        guarded=False,
    )
]
