"""One score, one player, the list of games and the fall of a record."""

from unittest.mock import ANY

import pytest

from devnet.seeding import delete, orb_score, player, put
from indexer import clock
from indexer.clock import HOUR
from indexer.scores.verdict import Reason, Trust, Verdict
from indexer.store.moderation import decisions
from indexer.store.sync.players import AccountChange, apply_accounts
from indexer.store.sync.profiles import ShownProfile, store_profiles
from tests.web.asking import GAME, all_pages, board, refusal, set_profile

ANN, BOB, CAT = map(player, ("ann", "bob", "cat"))
NOT_FOUND = (404, "NotFound")


async def test_a_score_comes_with_its_verdict_and_record_even_when_rejected(api):
    record = orb_score(1_000, replay={"version": 1, "moves": {"$bytes": "AAA"}}, note="a\0b")
    verdict = Verdict(Trust.REJECTED, Reason.IMPOSSIBLE_SPEED, mesh="even", bbbv=88)
    uri = await put(api.index, ANN, record, verdict)
    await set_profile(api.index, ANN, "ann.test")
    score = await api.get("/api/score", uri=uri)
    assert score["record"] == record
    shown = [score[name] for name in ("uri", "game", "trust", "reason", "mesh", "hasReplay")]
    assert shown == [uri, GAME, "rejected", "impossible-speed", "even", True]
    assert "rank" not in score
    assert await api.get("/api/score", uri=uri.replace(ANN, "Ann.test")) == score
    assert await api.values() == []

    await delete(api.index, uri)
    assert await refusal(api, "/api/score", params={"uri": uri}) == NOT_FOUND
    assert await refusal(api, "/api/score?uri=at://ann.test/a.b.c/d") == (400, "InvalidRequest")


async def test_games_are_counted_paged_and_chosen_by_site(api):
    await put(api.index, ANN, orb_score(10_000))
    await put(api.index, ANN, orb_score(20_000))
    await put(api.index, BOB, orb_score(30_000))
    await put(api.index, CAT, orb_score(1_000), Trust.REJECTED)
    for game, higher in ((None, True), ("Z", True), ("a", False), ("a", True), ("é", True)):
        await put(api.index, ANN, orb_score(1, site="darts", game=game, higherIsBetter=higher))
    await delete(api.index, await put(api.index, ANN, orb_score(1, site="gone")))

    games = await all_pages(api, "/api/games", "games", limit=1)
    assert [(game["game"], game["higherIsBetter"]) for game in games] == [
        *(("", True), ("Z", True), ("a", False), ("a", True), ("é", True), (GAME, False))
    ]
    orb = {"site": "orb", "game": GAME, "unit": "ms", "higherIsBetter": False}
    orb |= dict.fromkeys(["siteTitle", "title", "url", "decimals"])
    listed = {"games": [{**orb, "players": 2, "scores": 3, "lastPlayedAt": ANY}], "cursor": None}
    assert await api.get("/api/games", site="orb") == listed


async def test_a_player_has_ranked_bests_and_a_history_that_pages_through_ties(api):
    now = clock.now()
    await put(api.index, BOB, orb_score(15_000), Trust.CHECKED)
    played = [
        await put(api.index, ANN, orb_score(value, created=now - hours * HOUR), trust)
        for value, hours, trust in (
            (30_000, 3, Trust.CHECKED),
            (20_000, 2, Trust.CHECKED),
            (10_000, 2, Trust.CLAIMED),
            (1_000, 2, Trust.REJECTED),
        )
    ]
    darts = await put(api.index, ANN, orb_score(180, site="darts", game=None))
    await set_profile(api.index, ANN, "ann.test", "Ann")

    async def bests(**query):
        page = await api.get("/api/player", actor="ann.test", **query)
        assert (page["did"], page["displayName"]) == (ANN, "Ann")
        return [(b["site"], b["value"], b["rank"], b["players"]) for b in page["bests"]]

    assert await bests() == [("orb", 20_000, 2, 2), ("darts", 180, 1, 1)]
    assert await bests(trust="claimed", site="orb") == [("orb", 10_000, 1, 2)]
    history = await all_pages(api, "/api/player", "history", actor=ANN, limit=2)
    assert [score["uri"] for score in history] == [darts, *reversed(played)]
    one_game = await api.get("/api/player", actor=ANN, game="")
    assert [score["uri"] for score in one_game["history"]] == [darts]
    assert await refusal(api, "/api/player", params={"actor": CAT}) == NOT_FOUND


async def test_a_handle_names_whoever_was_last_seen_to_hold_it(sqlite_api):
    for did in (ANN, BOB):
        await put(sqlite_api.index, did, orb_score(10_000))
        await set_profile(sqlite_api.index, did, "moved.test")
    assert (await sqlite_api.get("/api/player", actor="moved.test"))["did"] == BOB
    assert (await sqlite_api.get("/api/player", actor=ANN))["handle"] is None


async def test_a_handle_that_one_answer_gives_to_two_players_names_neither(sqlite_api):
    for did in (ANN, BOB):
        await put(sqlite_api.index, did, orb_score(10_000))
    both = dict.fromkeys((ANN, BOB), ShownProfile("moved.test", None, None, False))
    async with sqlite_api.index.change() as change:
        await store_profiles(change, both, change.now, both)
    assert await refusal(sqlite_api, "/api/player?actor=moved.test") == NOT_FOUND


async def test_records_rise_where_higher_wins(api):
    now = clock.now()
    for hours, value in enumerate([2**63 - 1, 170, 180, 180, -(2**63)]):
        record = orb_score(value, site="darts", higherIsBetter=True, created=now - hours * HOUR)
        await put(api.index, ANN, record, Verdict(Trust.WITNESSED))
    records = (await api.get("/api/records", site="darts", game=GAME))["records"]
    assert [score["value"] for score in records] == [-(2**63), 180, 2**63 - 1]


async def test_records_are_the_witnessed_times_that_beat_all_before_them(api):
    async def records():
        return [s["value"] for s in (await api.get("/api/records", game=GAME))["records"]]

    assert await records() == []
    now, uris = clock.now(), {}
    times = ((3, 40_000), (9, 60_000), (8, 70_000), (7, 55_000), (7, 50_000), (6, 50_000))
    for number, (hours, value) in enumerate((*times, (2, 45_000))):
        record = orb_score(value, created=now - hours * HOUR, detail=f"seed={number} first=0")
        uris[value] = await put(api.index, (ANN, BOB)[number % 2], record, Trust.WITNESSED)
    await put(api.index, CAT, orb_score(20_000, created=now - 5 * HOUR), Trust.REPLAYED)
    assert await records() == [60_000, 50_000, 40_000]
    await delete(api.index, uris[40_000])
    assert await records() == [60_000, 50_000, 45_000]


async def deactivate(index, _):
    async with index.change() as change:
        await apply_accounts(change, [AccountChange(ANN, False, "deactivated")])


async def label(index, _):
    await set_profile(index, ANN, "ann.test", hidden=True)


async def ban(index, _):
    async with index.change() as change:
        await decisions.ban(change, ANN, "a program played")


async def hide(index, uri):
    async with index.change() as change:
        await decisions.hide(change, uri, "a program played")


@pytest.mark.parametrize("remove", [deactivate, label, ban, hide])
async def test_what_is_hidden_leaves_every_answer_cached_ones_too(api, fake_network, remove):
    bob = fake_network.add_account("bob", follows=[ANN])
    uri = await put(api.index, ANN, orb_score(10_000, detail="seed=a first=0"), Trust.WITNESSED)
    await put(api.index, bob.did, orb_score(20_000, detail="seed=b first=0"), Trust.WITNESSED)

    async def answers():
        return [
            await board(api, actor=ANN, period="today", sort="3bvs"),
            await board(api, follows=bob.did),
            await api.get("/api/records", game=GAME),
        ]

    assert all(ANN in str(answer) for answer in await answers())
    await remove(api.index, uri)
    assert not any(ANN in str(answer) for answer in await answers())
    assert await refusal(api, "/api/score", params={"uri": uri}) == NOT_FOUND
    if remove is hide:
        page = await api.get("/api/player", actor=ANN)
        assert page["bests"] == page["history"] == []
    else:
        assert await refusal(api, "/api/player", params={"actor": ANN}) == NOT_FOUND
    (game,) = (await api.get("/api/games"))["games"]
    (best,) = (await api.get("/api/player", actor=bob.did))["bests"]
    assert (game["players"], game["scores"], best["rank"], best["players"]) == (1, 1, 1, 1)


async def test_a_site_that_is_no_longer_listed_leaves_every_answer(api):
    uri = await put(api.index, ANN, orb_score(10_000), Trust.WITNESSED)
    assert await api.values() == [10_000]
    await api.restart(["serve"], sites="quarry")
    assert await api.values() == []
    assert (await api.get("/api/records", game=GAME))["records"] == []
    assert await refusal(api, "/api/score", params={"uri": uri}) == NOT_FOUND
    for site in ({}, {"site": "orb"}):
        assert (await api.get("/api/games", **site))["games"] == []
        page = await api.get("/api/player", actor=ANN, **site)
        assert page["bests"] == page["history"] == []
