"""GET /api/daily/streak."""

from dataclasses import replace

import orjson
from aiohttp import web

from game.daily.calendar import SITE
from indexer.scores.days import count_streak, earliest_today
from indexer.store.views.daily import read_played_days
from indexer.web.app_keys import GATE, INDEX, SETTINGS
from indexer.web.http.bodies import tagged_response
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.schemas import COUNT, STRING, array_of, described, named, object_of
from indexer.web.routes import shapes
from indexer.web.routes.daily.board import DATE

ACTOR = shapes.actor_param("actor", "A DID or handle.")
TODAY = replace(DATE, description="The player's own today; by default that of the last time zone.")


async def get_daily_streak(request: web.Request) -> web.Response:
    """The days that a player has a result for. One who is unknown or hidden has none."""
    app, actor = request.app, ACTOR.need(request.query)
    today = TODAY.get(request.query) or earliest_today(app[INDEX].now())
    is_listed = app[SETTINGS].indexes(SITE)
    played = await app[GATE].read(read_played_days, SITE, actor) if is_listed else []
    days = [day.date for day in played if day.on_the_day]
    answer = {"played": [day.date for day in played], "days": days}
    return tagged_response(request, orjson.dumps(answer | count_streak(days, today)._asdict()))


FIELDS = {
    "played": described(array_of(STRING), "Every date with a result that counts, newest first."),
    "days": described(array_of(STRING), "Those that were played on the day itself."),
    "current": described(COUNT, "The latest unbroken run of `days`; 0 once a day is missed."),
    "longest": COUNT,
}

ENDPOINTS = [
    Endpoint(
        method="GET",
        path="/api/daily/streak",
        handler=get_daily_streak,
        summary="A player's days and streak",
        required=[ACTOR],
        optional=[TODAY],
        answer=named("DailyStreak", object_of(FIELDS)),
        refusals=shapes.DATABASE_AWAY,
        tagged=True,
        cost=2,
        guarded=False,
    )
]
