"""Other games post through the kit, to the reference PDS, whose sign-in page cuts pop-ups off."""

import json
import re
from datetime import UTC, datetime

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from playwright.sync_api import expect

from devnet.example import darts_score
from devnet.loopback import answer
from devnet.waiting import wait_until
from indexer.scores.witness import sign_record
from tests.browser.kit.games import (
    BLOCK_POPUPS,
    ESCAPING,
    SANDBOX,
    BareGame,
    darts,
    dismiss,
    link_to,
    sign_in_at,
    take_the_link,
    values,
)
from tests.browser.posting import GET, PUT, cut_off, failing, lose_the_answer, press
from tests.browser.storage import plant, read_sample

NOW = datetime.now(UTC).isoformat()


def test_the_example_signs_in_posts_and_shows_the_live_board(new_page, server, example, account):
    game = new_page(touch=True)
    game.goto(example.url)
    for _ in range(3):
        press(game, "Throw")
    total = int(re.search(r"= (\d+)", game.locator("#news").inner_text())[1])
    with game.expect_popup() as opened:
        press(game, "Post my score")
    window = opened.value
    expect(window.locator(".asker strong")).to_have_text(example.url)
    expect(window.locator("main")).to_contain_text("This is not a Bluesky post")
    expect(window.locator(".score")).to_contain_text("Three darts")

    sign_in_at(window, account)
    assert window.evaluate("opener") is None
    window.reload()
    expect(window.locator(".asker strong")).to_have_text(example.url)
    shown = json.loads(window.locator("pre").text_content())
    assert account.records() == []
    window.get_by_role("button", name="Post score").dblclick()

    expect(game.locator("#news")).to_contain_text("Posted. Your best is in place")
    assert [record["value"] for record in account.records()] == [shown]
    assert shown == darts_score(total, shown["createdAt"])
    own_row = game.locator("orbview-board [part~=you]")
    expect(own_row).to_contain_text(f"@{account.handle}{total} points")
    if not window.is_closed():
        window.wait_for_event("close")


def test_a_blocked_pop_up_becomes_a_redirect_that_loses_nothing(new_page, server, example, account):
    page = new_page()
    page.add_init_script(BLOCK_POPUPS)
    game = BareGame(page, example, "/strict?level=a%26b#top")
    address = page.url
    game.call(darts(180))
    expect(page.locator(".asker strong")).to_have_text(example.url)
    sign_in_at(page, account)
    press(page, "Post score")
    page.wait_for_url(address)
    posted = game.answer()
    assert posted["uri"] == account.records()[0]["uri"]
    assert (posted["standing"], posted["place"], values(account)) == ("best", 1, [180])


def test_a_sandboxed_frame_gets_its_rank_or_hears_why_not(tab, example, player):
    game = BareGame(tab, example, sandbox=ESCAPING)
    window = game.open({"site": "plain", "game": "<b>", "value": 9, "detail": "<img src=x>"})
    expect(window.locator(".asker")).to_contain_text("opaque origin")
    expect(window.locator("dl")).to_contain_text("<img src=x>")
    press(game.frame, "Call")  # a second press shares the window
    window.bring_to_front()
    press(window, "Post score")
    first = game.answer()
    assert game.answer() == first
    standing = {"standing": "best", "rank": 1, "place": 1, "players": 1}
    identity = {"did": player.did, "handle": player.handle}
    assert first == {"uri": player.records()[0]["uri"], **identity, **standing}

    press(game.open({"site": "plain", "game": "<b>", "value": 3}), "Post score")
    assert game.answer()["standing"] == "earlier-best"
    window = game.open(darts(4))
    press(window, "Change")
    expect(window.get_by_label("Handle")).to_be_focused()
    press(window, "Keep my account")
    dismiss(window, "Cancel")
    assert game.answer()["code"] == "cancelled"
    window = game.open(darts(5))
    expect(window.get_by_role("button", name="Post score")).to_be_visible()
    window.close()
    assert game.answer()["code"] == "closed"
    assert values(player) == [3, 9]


@pytest.mark.parametrize("more", ["", pytest.param(" allow-forms", marks=pytest.mark.long)])
def test_a_pop_up_that_inherits_the_sandbox_links_to_a_new_tab(tab, example, player, more):
    game = BareGame(tab, example, sandbox=SANDBOX + more)
    window = game.open({"site": "opaque", "value": 7})
    window.get_by_role("link", name="open a new tab").click()
    expect(window.get_by_role("status")).to_contain_text("A plain press cannot")
    assert len(tab.context.pages) == 2
    press(take_the_link(window), "Post score")
    assert game.answer()["uri"] == player.records()[0]["uri"]


def test_what_breaks_a_rule_is_refused_with_its_cause(tab, server, example, player):
    game = BareGame(tab, example)
    game.call(darts("180"))
    assert game.answer() == {
        "code": "invalid",
        "message": '`value` must be a number, not the text "180".',
    }
    assert tab.context.pages == [tab]
    for score, code, cause in (
        (darts(999_999), "invalid", "at most 180"),
        ({"site": "fenced", "value": 1}, "refused-origin", f"does not list {example.url}"),
    ):
        window = game.open(score)
        error = game.answer()
        assert error["code"] == code
        assert cause in error["message"]
        expect(window.locator("main")).to_contain_text(cause)
        expect(window.get_by_role("button", name="Post score")).to_have_count(0)
        window.close()

    # A link needs no kit, so the page applies the rules itself, and believes no claim.
    ours = darts_score(5000, NOW) | {"site": "orb"}
    tab.goto(link_to(server, id="a" * 32, site="darts", record=ours, back="javascript:alert(1)"))
    expect(tab.locator("main")).to_contain_text("one of this leaderboard's own games")
    expect(tab.locator("main").get_by_role("button")).to_have_text("Close this window")
    claims = {"origin": "https://fenced.example.com", "back": "https://fenced.example.com/"}
    tab.goto(link_to(server, id="b" * 32, site="fenced", **claims))
    expect(tab.locator("main")).to_contain_text("does not list an unknown page")
    assert tab.url.startswith(server.url)
    policy = server.http.get("/submit/").headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in policy
    assert player.records() == []


def test_a_stored_request_is_taken_up_where_it_was_left(new_page, server, example):
    items, page = read_sample("storage-kit.json"), new_page()
    unfinished, cancelled = items.values()
    page.clock.set_system_time(unfinished["askedAt"] / 1000 + 60)
    plant(page, server.url, items)
    # Nor can a second address change what was asked.
    page.goto(link_to(server, **unfinished["ask"] | {"record": darts_score(1, NOW)}))
    expect(page.locator(".asker strong")).to_have_text("https://darts.example.com")
    expect(page.locator(".figure")).to_have_text("77 points")
    expect(page.locator("main")).to_contain_text("may or may not have been posted")
    page.goto(f"{server.url}/submit/?id={cancelled['ask']['id']}")
    expect(page.get_by_role("heading")).to_have_text("Cancelled")

    # The game's side of it. Its mailbox is long gone, which is no proof that nothing was posted.
    ((key, memory),) = read_sample("storage-kit-game.json").items()
    game = BareGame(page, example)
    text = json.dumps(memory).replace("https://darts.example.com/", page.url)
    page.evaluate("([key, text]) => sessionStorage.setItem(key, text)", [key, text])
    page.reload()
    error = game.answer()
    assert (error["code"], error["record"]) == ("unknown", memory["redirected"]["ask"]["record"])


@pytest.mark.long
def test_a_domains_manifest_governs_its_first_score(tab, example, player):
    site = f"localhost:{example.server.port}"
    laps = {"pattern": "lap-*", "unit": "s", "decimals": 2, "higherIsBetter": False}

    async def manifest(request):
        return answer({"site": site, "origins": [example.url], "games": [laps]})

    example.server.routes["/.well-known/orbview.json"] = manifest
    tab.context.route("**/api/manifest?*", failing(503), times=1)
    game = BareGame(tab, example)
    window = game.open({"site": site, "game": "lap-2", "value": 1234})
    expect(window.get_by_role("heading")).to_have_text("The site's rules cannot be read")
    press(window, "Try again")
    expect(window.locator(".figure")).to_have_text("12.34 s")
    press(window, "Post score")
    assert game.answer()["rank"] == 1
    (record,) = player.records()
    assert record["value"]["higherIsBetter"] is False


@pytest.mark.long
@pytest.mark.parametrize("earlier", [{}, {"unit": "points"}])
def test_a_plain_call_joins_the_scores_from_before_the_manifest(
    tab, server, example, player, account, earlier
):
    name = f"older-{len(earlier)}"
    account.put(darts_score(90, NOW) | {"site": "measured", "game": name, **earlier})
    wait_until(lambda: server.get("/api/board", site="measured", game=name)["players"])
    game = BareGame(tab, example)
    window = game.open({"site": "measured", "game": name, "value": 30})
    expect(window.locator(".figure")).to_have_text("30 points")
    press(window, "Post score")
    posted = game.answer()
    assert (posted["rank"], posted["players"]) == (2, 2)
    tab.goto(f"{server.url}/boards/?site=measured&game={name}")
    expect(tab.locator(".rows .figure")).to_have_text(["90 points", "30 points"])


@pytest.mark.long
def test_clicks_meant_for_the_game_post_nothing(tab, example, player):
    game = BareGame(tab, example)
    window = game.open(darts(20))
    button = window.get_by_role("button", name="Post score")
    expect(button).to_be_enabled()
    box = button.bounding_box()
    # The window appears anew under a player who clicks five times a second, for three seconds.
    window.clock.install()
    window.clock.pause_at(datetime.now(UTC).timestamp() + 60)
    window.evaluate("dispatchEvent(new Event('focus'))")
    for _ in range(15):
        window.mouse.click(box["x"] + 9, box["y"] + 9)
        window.keyboard.press("Enter")
        window.clock.run_for(200)
    expect(button).to_be_disabled()
    assert player.records() == []
    window.clock.resume()
    button.click()
    assert game.answer()["uri"] == player.records()[0]["uri"]


@pytest.mark.long
def test_retries_after_lost_answers_make_one_record(tab, example, player):
    game, context = BareGame(tab, example), tab.context
    context.route(PUT, failing(400))
    window = game.open(darts(41))
    press(window, "Post score")
    expect(window.locator(".problem")).to_contain_text("refused")
    dismiss(window, "Cancel")
    assert (game.answer()["code"], values(player)) == ("failed", [])

    context.route(PUT, lose_the_answer)
    context.route(GET, cut_off)
    window = game.open(darts(41))
    press(window, "Post score")
    expect(window.locator(".problem")).to_contain_text("may or may not")
    window.reload()
    dismiss(window, "Cancel")
    assert (game.answer()["code"], values(player)) == ("unknown", [41])

    context.unroute_all()
    game = BareGame(tab, example)  # a reload
    dismiss(game.open(darts(41)), "Cancel")
    assert game.answer()["code"] == "unknown"
    press(game.open(darts(41)), "Post score")
    assert [game.answer()["uri"]] == [record["uri"] for record in player.records()]


@pytest.mark.long
def test_a_game_that_cuts_its_own_pop_ups_off_still_gets_every_answer(tab, example, player):
    game = BareGame(tab, example, "/strict")
    one, other = game.open(darts(11)), game.open({"site": "unlisted", "value": 12})
    expect(one.locator(".asker strong")).to_have_text(example.url)
    assert one.evaluate("opener") is None
    one.reload()
    press(one, "Post score")
    assert game.answer()["standing"] == "best"
    expect(other.locator("main")).to_contain_text("does not index this site")
    press(other, "Post score")
    assert (game.answer()["standing"], values(player)) == ("not-indexed", [11, 12])

    window = game.open(darts(13))
    expect(window.get_by_role("button", name="Post score")).to_be_enabled()
    address = window.url
    window.goto("about:blank")
    assert game.answer()["code"] == "closed"
    window.goto(address)  # "closed" must stay true
    expect(window.get_by_role("heading")).to_have_text("This request is over")


@pytest.mark.long
def test_a_sign_in_page_that_was_closed_is_no_cancellation(new_page, server, example, account):
    game = BareGame(new_page(), example)
    window = game.open(darts(31))
    window.get_by_label("Handle").fill(account.handle)
    window.keyboard.press("Enter")
    expect(window.locator("input[name=password]")).to_be_visible()
    window.close()
    with game.page.expect_response("**/api/kit/mailbox"):
        pass
    game.assert_still_waiting()
    window = game.open(darts(31))
    sign_in_at(window, account)
    press(window, "Post score")
    assert game.answer() == game.answer() != {}
    assert values(account) == [31]


@pytest.mark.long
def test_a_frame_whose_pop_up_is_blocked_offers_a_link(tab, example, player):
    tab.add_init_script(BLOCK_POPUPS)
    game = BareGame(tab, example, sandbox=ESCAPING)
    game.call(darts(61))
    press(game.frame, "Cancel")
    assert game.answer()["code"] == "cancelled"
    game.call(darts(61))
    with tab.context.expect_page() as opened:
        game.frame.get_by_role("link", name="Post your score").click()
    expect(opened.value.locator(".asker")).to_contain_text("opaque origin")
    expect(game.frame.get_by_role("dialog")).to_have_count(0)
    press(opened.value, "Post score")
    assert game.answer()["uri"] == player.records()[0]["uri"]


@pytest.mark.long
def test_a_signed_record_is_written_unchanged_and_only_for_its_player(tab, example, player):
    game, key = BareGame(tab, example), ec.generate_private_key(ec.SECP256R1())
    window = game.open({"site": "darts"}, "identify")
    expect(window.get_by_role("button", name="Continue")).to_be_enabled()
    game.assert_still_waiting()
    dismiss(window, "Continue")
    assert game.answer() == {"did": player.did, "handle": player.handle}

    record = darts_score(99, NOW) | {"legs": [{"darts": 3}]}
    window = game.open(sign_record(record, "did:web:other.example.com", 1, key))
    press(window, "Post score")
    expect(window.locator(".problem").first).to_contain_text("for another account")
    dismiss(window, "Cancel")
    assert game.answer()["code"] == "failed"
    signed = sign_record(record, player.did, 1, key)
    press(game.open(signed), "Post score")
    assert game.answer()["standing"] == "best"
    assert [record["value"] for record in player.records()] == [signed]


@pytest.mark.long
def test_a_second_window_does_not_say_closed_of_a_write_in_the_first(tab, example, player):
    game, context = BareGame(tab, example), tab.context
    idle = game.open(darts(71))
    expect(idle.get_by_role("button", name="Post score")).to_be_visible()
    copy = context.new_page()
    copy.goto(idle.url)
    context.route(PUT, lose_the_answer)
    context.route(GET, cut_off)
    press(copy, "Post score")
    expect(copy.locator(".problem")).to_contain_text("may or may not")
    copy.close()
    idle.evaluate("dispatchEvent(new Event('pagehide'))")
    idle.close()
    assert (game.answer()["code"], values(player)) == ("unknown", [71])
