import asyncio

import pytest

from devnet.seeding import delete, orb_score, player, put, set_verdict
from indexer import clock
from indexer.clock import DAY, HOUR, MINUTE
from indexer.scores.verdict import Flag, Trust, Verdict
from indexer.store.index import Index
from indexer.store.ranking.expiry import expire_bests
from tests.web.asking import GAME, board, refusal, set_profile, status_of

ANN, BOB, CAT, DAN = map(player, ("ann", "bob", "cat", "dan"))


def other_score(value, **fields):
    fields = {"site": "darts", "game": "501", "unit": None, "higherIsBetter": None, **fields}
    return orb_score(value, **fields)


async def test_a_board_goes_from_empty_through_pending_to_a_whole_row(api):
    empty = {
        "site": "orb",
        "game": GAME,
        "unit": "ms",
        "higherIsBetter": False,
        **dict.fromkeys(("siteTitle", "title", "url", "decimals")),
        "period": "all",
        "trust": "checked",
        "sort": "value",
        "players": 0,
        "pending": 0,
        "cursor": None,
        "rows": [],
    }
    assert await board(api) == empty
    record = orb_score(83412, createdAt="2026-12-01T11:00:00+01:00", detail="seed=a first=60")
    uri = await put(api.index, ANN, record)
    assert await board(api) == {**empty, "pending": 1}

    await set_verdict(api.index, uri, record, Verdict(Trust.CHECKED, None, (Flag.FAST,), bbbv=88))
    row = {
        "rank": 1,
        "place": 1,
        "did": ANN,
        "handle": None,
        "displayName": None,
        "avatar": None,
        "uri": uri,
        "value": 83412,
        "createdAt": "2026-12-01T11:00:00+01:00",
        "detail": "seed=a first=60",
        "trust": "checked",
        "vouchedBy": None,
        "flags": ["fast"],
        "bbbv": 88,
        "hasReplay": False,
        "reviewed": False,
    }
    assert await board(api) == {**empty, "players": 1, "rows": [row]}

    await set_profile(api.index, ANN, "ann.test", "<b>Ann</b>", "https://cdn.test/a")
    profile = {"handle": "ann.test", "displayName": "<b>Ann</b>", "avatar": "https://cdn.test/a"}
    assert (await board(api))["rows"] == [{**row, **profile}]


async def test_ties_go_to_higher_trust_then_the_earlier_score_then_the_lower_uri(api):
    now = clock.now()
    await put(api.index, BOB, orb_score(50_000, created=now), Trust.CHECKED)
    await put(api.index, ANN, orb_score(50_000, created=now), Trust.CHECKED)
    await put(api.index, CAT, orb_score(50_000, created=now - HOUR), Trust.CHECKED)
    await put(api.index, DAN, orb_score(50_000, created=now), Trust.REPLAYED)
    rows = (await board(api))["rows"]
    assert [(row["rank"], row["did"]) for row in rows] == [(1, DAN), (2, CAT), (3, ANN), (4, BOB)]


async def test_periods_roll_with_the_clock_and_a_score_dated_ahead_waits_its_turn(api):
    now = clock.now()
    await put(api.index, ANN, orb_score(10_000, created=now - 8 * DAY))
    await put(api.index, ANN, orb_score(20_000, created=now - 23 * HOUR))
    await put(api.index, BOB, orb_score(30_000, created=now + 4 * MINUTE))
    await put(api.index, CAT, orb_score(40_000, created=now + HOUR))
    assert await api.values() == [10_000, 30_000, 40_000]
    assert await api.values(period="today") == [20_000, 30_000]
    api.index.now = lambda: clock.now() + 2 * HOUR
    async with api.index.change() as change:
        await expire_bests(change)
    assert await api.values(period="today") == [30_000, 40_000]
    assert await api.values(period="week") == [20_000, 30_000, 40_000]


async def test_where_scores_disagree_the_default_is_what_most_players_use(api):
    for value in (1, 2, 3):
        await put(api.index, ANN, other_score(value, unit="darts", higherIsBetter=False))
    await put(api.index, BOB, other_score(-(2**63), unit="points"))
    await put(api.index, CAT, other_score(2**63 - 1, unit="points"))
    await put(api.index, DAN, other_score(7, game=None))

    async def chosen(**query):
        page = await board(api, **{"site": "darts", "game": "501", **query})
        assert page["trust"] == "claimed"
        return page["unit"], page["higherIsBetter"], [row["value"] for row in page["rows"]]

    assert await chosen() == ("points", True, [2**63 - 1, -(2**63)])
    assert await chosen(unit="darts") == ("darts", False, [1])
    assert await chosen(higherIsBetter="false") == ("darts", False, [1])
    assert await chosen(unit="darts", higherIsBetter="true") == ("darts", True, [])
    assert await chosen(game="") == ("", True, [7])


async def test_an_actor_is_found_by_did_or_handle_beyond_the_page(api):
    for number, did in enumerate((ANN, BOB, CAT), 1):
        await put(api.index, did, orb_score(number * 10_000), Trust.CHECKED)
    assert (await board(api, actor="cat.test"))["you"] is None
    await set_profile(api.index, CAT, "cat.test")
    for actor in (CAT, "cat.test", "@Cat.Test"):
        page = await board(api, actor=actor, limit=1)
        assert (page["you"]["did"], page["you"]["rank"], len(page["rows"])) == (CAT, 3, 1)
    assert (await board(api, actor=DAN))["you"] is None


async def test_an_actor_with_no_row_gets_the_one_that_they_have_at_a_lower_trust(api):
    async def you(actor, lower="checked"):
        query = {"trust": "witnessed", "actor": actor, "value": 1}
        page = await board(api, **query, actorTrust=lower)
        assert page == await board(api, **query, actorTrust=lower)  # now from memory
        assert page | {"you": None} == await board(api, **query) | {"you": None}
        return page["you"] and (page["you"]["value"], page["you"]["rank"])

    await put(api.index, ANN, orb_score(10_000), Trust.CHECKED)
    assert await you(ANN) == (10_000, 1)
    await put(api.index, ANN, orb_score(40_000), Trust.WITNESSED)
    await put(api.index, BOB, orb_score(20_000), Trust.CHECKED)
    await put(api.index, CAT, orb_score(30_000), Trust.CLAIMED)
    await set_profile(api.index, BOB, "bob.test")
    yours = await asyncio.gather(you(ANN), you("bob.test"), you(CAT), you(CAT, "claimed"), you(DAN))
    assert yours == [(40_000, 1), (20_000, 2), None, (30_000, 3), None]
    await put(api.index, DAN, orb_score(15_000), Trust.CHECKED)
    assert [await you(DAN), await you(BOB)] == [(15_000, 2), (20_000, 3)]


async def test_a_value_is_told_the_rank_that_it_would_take(api):
    assert (await board(api, value=5))["wouldRank"] == 1
    for did, value, bbbv in ((ANN, 10_000, 20), (BOB, 20_000, 80)):
        await put(api.index, did, orb_score(value), Verdict(Trust.CHECKED, bbbv=bbbv))

    async def rank(value, **query):
        return (await board(api, value=value, **query))["wouldRank"]

    assert [await rank(value) for value in (9_999, 10_000, 19_999, 99_999)] == [1, 2, 2, 3]
    assert await rank(15_000, actor=ANN) == 1
    assert await rank(15_000, actor=BOB) == 2
    assert [await rank(10_000, sort="3bvs", bbbv=bbbv) for bbbv in (41, 40, 19)] == [1, 2, 3]
    assert await rank(1, sort="3bvs", bbbv=100_000) == 1


async def test_a_page_follows_on_from_the_last_row_seen_when_the_board_changes_between(api):
    await put(api.index, BOB, orb_score(20_000), Trust.CHECKED)
    await put(api.index, CAT, orb_score(30_000), Trust.CHECKED)
    cursor = (await board(api, limit=1))["cursor"]
    await put(api.index, ANN, orb_score(10_000), Trust.CHECKED)
    page = await board(api, limit=1, cursor=cursor)
    assert ([(row["rank"], row["did"]) for row in page["rows"]], page["cursor"]) == (
        [(3, CAT)],
        None,
    )


async def test_an_etag_holds_until_the_answer_changes(api):
    path = f"/api/board?game={GAME}"
    best = await put(api.index, ANN, orb_score(10_000), Trust.CHECKED)
    async with api.http.get(path) as response:
        etag = response.headers["ETag"]
        assert response.headers["Cache-Control"] == "no-cache"
    await put(api.index, ANN, orb_score(20_000), Trust.CHECKED)
    for held in (etag, f"W/{etag}", f'"other", {etag}'):
        assert await status_of(api, path, headers={"If-None-Match": held}) == 304
    await delete(api.index, best)
    assert await status_of(api, path, headers={"If-None-Match": etag}) == 200
    assert await api.values() == [20_000]


async def test_a_change_by_another_process_shows_with_no_nudge(api):
    assert await api.values() == []
    await put(Index(api.index.db), ANN, orb_score(10_000))
    await api.shows([10_000])


async def test_a_version_heard_from_another_server_is_honoured_at_once(sqlite_api):
    assert await sqlite_api.values() == []
    before = clock.now()
    await put(Index(sqlite_api.index.db), ANN, orb_score(10_000))
    assert await sqlite_api.values(version=before) == [10_000]


@pytest.mark.parametrize(
    "queries",
    [
        ["", "site=orb", "game=" + "x" * 65, "game=a%00b", "game=a&site=" + "%C3%A9" * 17],
        [f"game=a&limit={limit}" for limit in ("0", "101", "-1", "1.5", "", "%D9%A1", "9" * 5000)],
        [f"game=a&{name}=other" for name in ("period", "trust", "sort", "higherIsBetter")],
        ["game=a&trust=rejected", "game=a&cursor=abc", "game=a&actor=a+b", "game=a&follows=did:"],
        [f"game=a&value={2**63}", "game=a&sort=3bvs&value=5", "game=a&sort=3bvs&value=0&bbbv=9"],
    ],
    ids=["names", "limit", "choices", "formats", "value"],
)
async def test_a_bad_parameter_is_refused(sqlite_api, queries):
    for query in queries:
        assert await refusal(sqlite_api, f"/api/board?{query}") == (400, "InvalidRequest"), query
