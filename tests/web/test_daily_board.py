"""GET /api/daily."""

from functools import partial

from devnet.waiting import eventually
from tests.game.examples import vectors
from tests.web.asking import status_of


async def test_a_date_gives_its_pinned_board_and_anything_else_a_reason(sqlite_api):
    lines = vectors("daily-boards")
    for line in (lines[0], *lines[-2:]):
        date = line["date"]
        answer = await eventually(partial(sqlite_api.get, "/api/daily", date=date), within=240)
        named = {"board": line["game"], "seed": line["seed"], "first": line["first"]}
        assert answer == {"date": date, "site": "orb-daily", "game": date, **named}
    for query in ["", "date=", "date=2026-02-30", "date=20261225", "date=2026-12-25%0A"]:
        async with sqlite_api.http.get(f"/api/daily?{query}") as response:
            assert response.status == 400
            assert (await response.json())["message"].startswith("`date` ")


async def test_making_a_board_costs_more_than_reading_one_again(sqlite_service):
    api = await sqlite_service.start(["serve"], rate_limit=6)
    asked = ["2026-12-25", "2026-12-25", "2026-12-26"]
    statuses = [await status_of(api, f"/api/daily?date={date}") for date in asked]
    assert statuses == [200, 200, 429]
