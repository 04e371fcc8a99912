"""Sites and their leaderboards, listed by when they were last played on."""

from devnet.seeding import delete, orb_score, player, put, set_verdict
from indexer import clock
from indexer.clock import HOUR
from indexer.scores.syntax import format_datetime, score_uri
from indexer.scores.verdict import Trust
from indexer.web.http.cursors import encode_cursor
from tests.web.asking import all_pages, refusal, set_profile

ANN, BOB = map(player, ("ann", "bob"))


async def test_sites_and_games_are_paged_from_the_most_lately_played(api):
    now = clock.now()

    async def play(did, site, game, hours_ago):
        record = orb_score(5, site=site, game=game, created=now - hours_ago * HOUR)
        return await put(api.index, did, record)

    for game, hours_ago in (("mon", 50), ("wed", 2), ("tue", 26), ("also-tue", 26)):
        await play(ANN, "daily", game, hours_ago)
    await play(BOB, "daily", "mon", 60)
    await play(BOB, "darts", "501", 26)
    await play(BOB, "chess", "blitz", 26)
    await delete(api.index, await play(ANN, "gone", "x", 1))
    await set_profile(api.index, BOB, "bob.test")  # changes his boards, but is no play

    sites = await all_pages(api, "/api/sites", "sites", limit=1)
    assert [site["site"] for site in sites] == ["daily", "chess", "darts"]
    latest = format_datetime(now - 2 * HOUR)
    counts = {"leaderboards": 4, "scores": 5, "lastPlayedAt": latest}
    assert sites[0] == {"site": "daily", "title": None, "url": None, **counts}
    games = await all_pages(api, "/api/games", "games", site="daily", order="recent", limit=1)
    assert [game["game"] for game in games] == ["wed", "also-tue", "tue", "mon"]
    assert games[0]["lastPlayedAt"] == latest

    by_name = await api.get("/api/games", limit=1)
    assert by_name["games"][0]["site"] == "chess"
    mixed = {"order": "recent", "cursor": by_name["cursor"]}
    assert await refusal(api, "/api/games", params=mixed) == (400, "InvalidRequest")

    await api.restart(["serve"], sites="darts")
    assert [site["site"] for site in (await api.get("/api/sites"))["sites"]] == ["darts"]


async def test_games_are_paged_with_their_numbers_read_as_numbers(api):
    levels = ["", "-1", "0", "00", "002", "02", "2", "02.9", "2.10", "2b", "10", "9" * 40]
    levels += ["1" + "0" * 40, "A", "a", "é2", "é10", "\u0663", "\U0001f3af"]
    games = ["", "7", "12", *(f"level-{level}" for level in levels), "level2"]
    now = clock.now()
    for game in reversed(games):
        await put(api.index, ANN, orb_score(5, site="maze", game=game, created=now))
    for order in ("name", "recent"):
        listed = await all_pages(api, "/api/games", "games", order=order, limit=2)
        assert [one["game"] for one in listed] == games
    assert [best["game"] for best in (await api.get("/api/player", actor=ANN))["bests"]] == games

    released = encode_cursor("games", "maze", "level-2b", "ms", False)
    assert (await api.get("/api/games", cursor=released))["games"][0]["game"] == "level-10"


async def test_a_score_dated_ahead_does_not_keep_its_site_on_top(api):
    ahead = orb_score(20_000, created=clock.now() + 1000 * HOUR)
    await put(api.index, ANN, ahead, rkey="ahead")
    arrived = (await api.get("/api/sites"))["sites"][0]["lastPlayedAt"]
    assert arrived <= format_datetime(clock.now())

    await put(api.index, BOB, orb_score(5, site="quiz"))
    await set_verdict(api.index, score_uri(ANN, "ahead"), ahead, Trust.CHECKED)
    quiz, orb = (await api.get("/api/sites"))["sites"]
    assert (quiz["site"], orb["lastPlayedAt"]) == ("quiz", arrived)


async def test_a_browser_at_a_wrong_address_gets_a_page_and_anyone_else_json(sqlite_api):
    browser = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
    async with sqlite_api.http.get("/bords/", headers=browser) as page:
        assert (page.status, page.content_type) == (404, "text/html")
        assert "<title>No such page" in await page.text()
        assert "script-src 'self'" in page.headers["Content-Security-Policy"]
        assert "Accept" in page.headers["Vary"]
    for method, path, headers in (
        ("GET", "/bords/", {"Accept": "*/*"}),
        ("GET", "/bords/", {"Accept": "application/json, text/html"}),
        ("POST", "/bords/", browser),
        ("GET", "/api", browser),
        ("GET", "/api/bord", browser),
        ("GET", "/assets/gone.js", browser),
    ):
        assert await refusal(sqlite_api, path, method, headers=headers) == (404, "NotFound")
