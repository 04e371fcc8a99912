"""A day's spread, a player's streak, and the lists that the daily stays off."""

import random

import pytest

from devnet.seeding import next_rev, orb_score, player, published, put, set_verdict
from devnet.waiting import eventually
from indexer import clock
from indexer.clock import DAY
from indexer.scores.syntax import format_datetime, score_uri, tid_at
from indexer.scores.verdict import Trust
from indexer.store.sync.commits import Write, apply_commits
from indexer.store.sync.progress import Count
from indexer.store.tables import withdrawn_firsts
from tests.support.ingesting import READING, at_rest
from tests.web.asking import refusal, set_profile

ANN = player("ann")
TODAY = format_datetime(clock.now())[:10]
DAILY = {"site": "orb-daily", "game": TODAY}


async def test_the_spread_is_that_of_the_days_rows(api, fake_network):
    async def spread(**query):
        return await api.get("/api/daily/spread", date=TODAY, **query)

    empty = {"date": TODAY, "players": 0, "pending": 0, "bins": [], "slower": 0}
    assert await spread(actor=ANN, value=5) == empty | {"you": None, "wouldPlace": 1}

    me = fake_network.add_account("me")
    await put(api.index, me.did, orb_score(60_000, **DAILY), Trust.REPLAYED)
    assert (await spread())["bins"] == [{"from": 60_000, "to": 61_000, "players": 1}]

    chance = random.Random(3)
    others = [60_000, 59_999, 9 * DAY // 1000, *chance.sample(range(41_000, 190_000, 500), 17)]
    dids = [f"did:web:p{number}.test" for number in range(len(others))]
    for did, value in zip(dids, others, strict=True):
        await put(api.index, did, orb_score(value, **DAILY), Trust.REPLAYED)
    await put(api.index, me.did, orb_score(2_000, **DAILY), Trust.REPLAYED)
    await put(api.index, ANN, orb_score(3_000, **DAILY))
    await set_profile(api.index, me.did, "me.test")

    mine = await spread(actor="me.test")
    *bins, rest = mine["bins"]
    assert (mine["players"], mine["pending"], rest["to"]) == (21, 1, None)
    assert {one["to"] - one["from"] for one in bins} == {10_000}
    assert [one["to"] for one in bins] == [one["from"] for one in mine["bins"][1:]]
    values = [60_000, *others]
    for one in bins:
        assert one["players"] == sum(one["from"] <= value < one["to"] for value in values)
    assert sum(one["players"] for one in mine["bins"]) == 21
    place, slower = 1 + sum(v < 60_000 for v in others), sum(v > 60_000 for v in others)
    assert (mine["you"]["value"], mine["you"]["place"], mine["slower"]) == (60_000, place, slower)
    visitor = await spread(value=59_999)
    assert (visitor["wouldPlace"], visitor["slower"]) == (place - 1, slower + 2)
    assert (await spread())["slower"] is None

    me.follows = dids[:2]
    circle = await api.get("/api/board", follows=me.did, **DAILY)
    assert [(r["place"], r["value"]) for r in circle["rows"]] == [(1, 59_999), *[(2, 60_000)] * 2]
    wrong = {"date": "2026-02-30"}
    assert await refusal(api, "/api/daily/spread", params=wrong) == (400, "InvalidRequest")


async def test_dailies_make_a_streak_and_stay_off_the_lists(api):
    now = clock.now()
    dates = [format_datetime(now - ago * DAY)[:10] for ago in range(8)]
    for ago in (7, 6, 5, 3, 2, 1):
        then = now - ago * DAY
        detail = "guesses=0 late=1" if ago == 3 else None
        record = orb_score(9_000, site="orb-daily", game=dates[ago], created=then, detail=detail)
        async with api.index.change() as change:
            await apply_commits(change, [Write(ANN, str(ago), tid_at(then), published(record))])
        await set_verdict(api.index, score_uri(ANN, str(ago)), record, Trust.REPLAYED)
    await put(api.index, ANN, orb_score(5, site="darts"))

    assert await api.get("/api/daily/streak", actor=ANN) == {
        "played": [dates[ago] for ago in (1, 2, 3, 5, 6, 7)],
        "days": [dates[ago] for ago in (1, 2, 5, 6, 7)],
        "current": 2,
        "longest": 3,
    }
    tomorrow = format_datetime(now + DAY)[:10]
    assert (await api.get("/api/daily/streak", actor=ANN, date=tomorrow))["current"] == 0

    page = await api.get("/api/player", actor=ANN)
    assert ([best["site"] for best in page["bests"]], len(page["history"])) == (["darts"], 7)
    for order in ("name", "recent"):
        games = (await api.get("/api/games", order=order))["games"]
        assert [game["site"] for game in games] == ["darts"]
        assert len((await api.get("/api/games", site="orb-daily", order=order))["games"]) == 6

    nothing = {"played": [], "days": [], "current": 0, "longest": 0}
    assert await api.get("/api/daily/streak", actor="nobody.test") == nothing
    await set_profile(api.index, ANN, hidden=True)
    assert await api.get("/api/daily/streak", actor=ANN) == nothing


@pytest.mark.long
async def test_a_forged_first_result_and_a_deleted_account_leave_nothing(
    sqlite_service, fake_network
):
    service, alice = sqlite_service, fake_network.add_account("alice")
    alice.put(orb_score(50_000), emit=False)
    await (await service.start(READING)).backfilled()
    fake_network.emit(alice.forge(orb_score(900_000, **DAILY), next_rev()))
    await eventually(lambda: service.counter(Count.DISOWNED))
    alice.put(orb_score(60_000, **DAILY), "key")
    await service.shows([60_000], **DAILY)

    await at_rest(service)
    alice.put(orb_score(30_000, **DAILY), "key")
    await service.shows([], **DAILY)

    async def nothing_is_remembered():
        async with service.index.db.read() as conn:
            return not (await conn.execute(withdrawn_firsts.select())).all()

    assert not await nothing_is_remembered()
    alice.deactivate("deleted")
    await eventually(nothing_is_remembered)
