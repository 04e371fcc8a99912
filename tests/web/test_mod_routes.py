"""What a moderator who is signed in can read and decide, and what a visitor can report."""

from devnet.seeding import delete, orb_score, player, put, set_verdict
from indexer.scores.verdict import Flag, Trust, Verdict
from indexer.store.moderation.reports import PER_REPORTER
from indexer.web.routes.mod import shapes
from tests.web.asking import GAME, board, set_profile
from tests.web.moderating import Moderator, ask

CHEAT, COPIER = player("cheat"), player("copier")
FAST = Verdict(Trust.CHECKED, flags=(Flag.FAST,), bbbv=80)
DETAIL = "seed=one first=5 guesses=0"
WHOLE_SITE = {"site": "orb", "game": None, "unit": None, "higherIsBetter": None}


async def report(api, uri, headers=None, **body):
    response, answer = await ask(
        api, "POST", "/api/report", headers or {}, json={"uri": uri, **body}
    )
    return response.status, answer


async def test_each_decision_shows_in_public_is_logged_by_name_and_can_be_undone(api):
    uri = await put(api.index, CHEAT, orb_score(9000, detail=DETAIL), FAST)
    await set_profile(api.index, CHEAT, "cheat.test", "Rude", "https://cdn.test/a")
    mod = await Moderator.sign_in(api, "Kim")

    async def public():
        score = await ask(api, "GET", "/api/score", {}, params={"uri": uri})
        return [score[1].get(name) for name in ("reviewed", "displayName", "avatar")]

    async def on_score(action):
        return await mod.decide(action, await mod.get("score", uri=uri), reason="why")

    untouched, gone = [False, "Rude", "https://cdn.test/a"], [None, None, None]
    for decide, shown in (
        (lambda: on_score("approve"), [True, *untouched[1:]]),
        (lambda: on_score("hide"), gone),
        (lambda: mod.post("player", action="ban", did=CHEAT, reason="why"), gone),
        (
            lambda: mod.post("player", action="mask", did=CHEAT, parts=["name"], reason="why"),
            [False, None, untouched[2]],
        ),
        (lambda: mod.post("boards", action="hide", boards=WHOLE_SITE, reason="why"), gone),
    ):
        made = (await decide())["decision"]
        assert (made["by"], made["reason"], made["stands"]) == ("Kim", "why", True)
        assert await public() == shown
        evidence = await mod.get("score", uri=f"{api.url}/replay/?uri={uri}")
        assert evidence["score"]["shown"] == (shown != gone)
        assert (evidence["record"]["value"], evidence["player"]["displayName"]) == (9000, "Rude")
        assert (await decide()) == {"decision": None}

        undone = (await mod.post("undo", id=made["id"], reason="no"))["decision"]
        assert (undone["undoes"], await public()) == (made["id"], untouched)
        assert await mod.post("undo", id=made["id"], reason="no") == {"decision": None}
    assert len((await mod.get("log"))["decisions"]) == 10
    assert len((await mod.get("player", actor="@cheat.test"))["log"]["decisions"]) == 8
    for route, query in (("score", {"uri": "\0"}), ("player", {"actor": "a b"})):
        await mod.get(route, 400, **query)
    await mod.post("boards", 400, action="hide", boards={"site": "\0"}, reason="why")


async def test_no_decision_is_made_on_what_the_moderator_did_not_see(sqlite_api):
    api = sqlite_api
    record = orb_score(9000, detail=DETAIL)
    uri = await put(api.index, CHEAT, record, rkey="key")
    kim, lee = await Moderator.sign_in(api, "Kim"), await Moderator.sign_in(api, "Lee")

    async def refused(action, evidence):
        return (await kim.decide(action, evidence, 409))["message"]

    seen = await kim.get("score", uri=uri)
    assert "no verdict yet" in await refused("approve", seen)
    await set_verdict(api.index, uri, record, FAST)
    assert "new verdict" in await refused("approve", seen)

    seen = await kim.get("score", uri=uri)
    await report(api, uri)
    assert "new report" in await refused("approve", seen)

    seen = await kim.get("score", uri=uri)
    await put(api.index, CHEAT, orb_score(8000, detail=DETAIL), FAST, rkey="key")
    for action in ("approve", "hide"):
        assert "changed the record" in await refused(action, seen)

    seen = await kim.get("score", uri=uri)
    await lee.decide("approve", seen)
    assert "approve, by Lee" in await refused("hide", seen)

    seen = await kim.get("score", uri=uri)
    assert (await kim.decide("hide", seen))["decision"]
    assert await kim.decide("hide", seen) == {"decision": None}  # its answer was lost
    seen = await kim.get("score", uri=uri)
    assert "is hidden" in await refused("approve", seen)
    await kim.decide("restore", seen, 400, reason="  ")
    await kim.decide("restore", seen | {"seen": "made up"}, 400)
    await delete(api.index, uri)
    await kim.decide("restore", seen, 404)
    assert [one["by"] for one in (await kim.get("log"))["decisions"]] == ["Kim", "Lee"]


async def test_the_queue_a_players_scores_and_the_log_are_paged(sqlite_api, monkeypatch):
    monkeypatch.setattr(shapes, "PAGE_ROWS", 3)
    api, count = sqlite_api, 5
    uris = {await put(api.index, CHEAT, orb_score(9000 + n), FAST) for n in range(count)}
    mod = await Moderator.sign_in(api)

    async def both_pages(route, field, **query):
        first = await mod.get(route, **query)
        second = await mod.get(route, cursor=first["cursor"], **query)
        assert (len(first[field]), len(second[field]), second["cursor"]) == (3, 2, None)
        return first[field] + second[field]

    cases = await both_pages("queue", "cases")
    assert {case["score"]["uri"] for case in cases} == uris
    assert (cases[0]["rank"], cases[0]["score"]["why"]) == (1, ["flagged", "top-three"])
    assert (await mod.get("queue", why="top-three"))["waiting"] == 1
    assert {score["uri"] for score in await both_pages("player", "scores", actor=CHEAT)} == uris
    for number in range(count):
        await mod.post("player", action=("ban", "unban")[number % 2], did=COPIER, reason="why")
    assert len({one["id"] for one in await both_pages("log", "decisions")}) == count


async def test_moderators_see_the_place_that_equal_values_share(sqlite_api):
    for name, ms in (("ann", 8000), ("bob", 9000), ("cat", 9000)):
        await put(sqlite_api.index, player(name), orb_score(ms), FAST)
    mod = await Moderator.sign_in(sqlite_api)
    cases = sorted((await mod.get("queue"))["cases"], key=lambda case: case["rank"])
    assert [(case["rank"], case["place"]) for case in cases] == [(1, 1), (2, 2), (3, 2)]
    assert (await mod.get("score", uri=cases[2]["score"]["uri"]))["place"] == 2


async def test_reports_reach_the_queue_hide_nothing_and_are_limited(sqlite_api):
    api = sqlite_api
    dids = [player(f"p{letter}") for letter in "abcdefghijklmnop"[: PER_REPORTER + 1]]
    *uris, last = [await put(api.index, did, orb_score(60_000), Trust.CHECKED) for did in dids]
    receipt = {"isNew": True, "queued": True, "hasModerators": False}
    assert await report(api, uris[0], reason="<b>bot</b>") == (202, receipt)
    mod = await Moderator.sign_in(api)
    assert await report(api, uris[0]) == (202, receipt | {"isNew": False, "hasModerators": True})
    assert [one["text"] for one in (await mod.get("score", uri=uris[0]))["reports"]] == [
        "<b>bot</b>"
    ]

    for status, uri, options in (
        (403, last, {"headers": {"Origin": "https://elsewhere.example"}}),
        (403, last, {"headers": {"Sec-Fetch-Site": "same-site"}}),
        (400, last, {"reason": "x" * 501}),
        (400, "nonsense", {}),
        (404, f"{last}x", {}),
    ):
        assert (await report(api, uri, **options))[0] == status
    for uri in uris[1:]:
        assert (await report(api, uri))[0] == 202
    status, refusal = await report(api, last)
    assert (status, refusal["message"]) == (429, "One visitor may send 10 reports a day.")
    assert (await mod.get("queue", why="reported"))["waiting"] == PER_REPORTER
    assert (await board(api, game=GAME))["players"] == len(dids)
