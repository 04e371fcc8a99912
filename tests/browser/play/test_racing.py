"""Sharing a win, and racing the ghost that its link carries."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from devnet.browser.bare_site import BareSite, answer_with_score
from devnet.browser.player import Player
from devnet.playing import play
from tests.browser.posting import press
from tests.browser.sharing import expect_next_step, race, shared
from tests.browser.storage import plant, won_game
from tests.browser.surfaces import pick

BOARD = "/quarry/?seed=planted&size=shallow&first=40"
CURVE = "000123456789abcdefghij"

# Each press of the system's sheet fails with the next of these errors.
SHEET = """{
  const errors = ["AbortError", "NotAllowedError"];
  navigator.share = async ({ text }) => {
    window.handed = { text, activated: navigator.userActivation.isActive };
    throw new DOMException("", errors.shift());
  };
}"""


def test_a_win_is_shared_and_a_friend_races_it_and_shares_back(new_page, bare_site):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    plant(page, bare_site.url, won_game("pure-9x9-10", bbbv_per_second=0.01, hinted=True))
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    expect_next_step(Player(page).open(f"{bare_site.url}/quarry/"), "New game")
    text, link = shared(page)
    time = re.search(r"\(Shallow\) in (\S+), with no guess and a hint\.", text)[1]
    draft = page.get_by_role("link", name="Write on Bluesky").get_attribute("href")
    assert draft.startswith("https://bsky.app/intent/compose?text=")
    assert parse_qs(urlsplit(draft).query) == {"text": [f"{text}\n{link}"]}
    press(page, "Copy")
    expect(page.locator(".share .outcome")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == f"{text}\n{link}"
    assert not [url for url in asked if "/assets/race-" in url]

    page = new_page(touch=True)
    friend = Player(page).open(link)
    expect(race(page)).to_contain_text(f"Time to beat: {time} by someone, with no guess and a hint")
    expect(race(page)).to_contain_text("Nothing vouches for it. This is practice.")
    friend.dig(friend.start().board.mines[0])
    expect(friend.card.locator(".head-to-head")).to_contain_text("Mine at 0%")
    expect_next_step(friend, "Retry")
    press(friend.card, "Retry")
    friend.wait_for_board().start()
    page.reload()
    expect(race(page)).to_contain_text(time)
    friend.wait_for_board().clear(None)
    page.reload()
    expect(friend.card.locator("h2")).to_have_text("CLEARED — YOU WON")
    expect_next_step(friend, "Share")
    for part in friend.card.locator("h2, dd, .button").all():
        expect(part).to_be_in_viewport(ratio=1)
    assert page.locator(".opening").bounding_box()["height"] > 280

    text, back = shared(page)
    assert re.search(
        rf"as practice, with no guess and no hint\.\n.* ahead of a ghost's {time}", text
    )
    assert back.startswith(f"{bare_site.url}{BOARD}&ghost={friend.game.saved['moves'][-2]}.02")
    press(page, "Close")
    press(friend.card, "New game")
    expect(race(page)).to_have_count(0)
    assert page.url == f"{bare_site.url}/quarry/"


@pytest.mark.long
def test_share_needs_no_server_and_claims_nothing_that_did_not_happen(new_page):
    page = new_page()
    page.add_init_script(SHEET + "delete Navigator.prototype.clipboard;")
    with BareSite("https://orb.example") as site:
        plant(page, site.url, won_game("pure-9x9-10"))
        with page.expect_request_finished(lambda request: "/sharing-" in request.url):
            player = Player(page).open(f"{site.url}/quarry/")
        page.wait_for_load_state("networkidle")
    expect(player.card).to_contain_text("A posted score is not a Bluesky post.")
    expect_next_step(player, "Sign in and post")
    text, link = shared(page)
    assert link.startswith(f"https://orb.example{BOARD}&ghost=")

    outcome = page.locator(".share .outcome")
    press(page, "Share with an app")
    assert page.evaluate("handed") == {"text": f"{text}\n{link}", "activated": True}
    expect(outcome).to_be_empty()
    press(page, "Share with an app")
    expect(outcome).to_contain_text("The share sheet did not work")
    press(page, "Copy")
    expect(outcome).to_contain_text("would not copy it")
    selected = "(field) => field.value.slice(field.selectionStart, field.selectionEnd)"
    assert page.get_by_label("Text to share").evaluate(selected) == f"{text}\n{link}"


@pytest.mark.long
def test_a_ghost_runs_by_the_clock_is_announced_and_can_win(visit):
    player = visit(f"{BOARD}&by=ada.example.com&ghost=1500.{CURVE}")
    panel = race(player.page)
    expect(panel).to_contain_text("1.50 by @ada.example.com, says the link.")
    expect(panel.locator(".lane")).to_have_text(["You 0%", "Ghost 0%"])
    player.start()
    expect(panel.get_by_role("status").last).to_have_text("The ghost has finished. You are at 0%.")
    press(panel, "Start the race again")
    expect(panel.locator(".ghost")).to_have_text("Ghost 0%")
    player.wait_for_board().start()
    expect(panel.locator(".ghost")).to_have_text("Ghost 100%")
    player.clear(None)
    expect(player.card.locator("h2")).to_have_text("CLEARED — THE GHOST WON")
    expect_next_step(player, "Retry")
    assert "ada" not in "".join(shared(player.page))


@pytest.mark.long
def test_without_its_ghost_a_race_says_why_and_still_plays(visit):
    player = visit(f"{BOARD}&ghost=1500.{CURVE[:-1]}")
    page = player.page
    expect(race(page)).to_contain_text("The link's ghost cannot be read")
    player.clear(None)
    expect(player.card.locator("h2")).to_have_text("CLEARED — PURE")

    page.route("**/assets/race-*", lambda route: route.abort())
    page.goto(f"{page.url}j")
    expect(race(page)).to_contain_text("The race could not be loaded")
    expect(page.locator(".standing")).to_have_text("Practice")


@pytest.mark.long
def test_a_replay_on_a_plain_mesh_is_raced_once_its_score_is_indexed(new_page, bare_site):
    page = new_page()
    played = play("torus-pure-160-28", mesh="plain")
    record = played.record(2000)
    answer_with_score(page, record)
    page.goto(f"{bare_site.url}/replay/?uri=any")
    assert shared(page) == (
        "2.00 s by a player on Orb Minesweeper (Small torus). Level: replayed.",
        f"{bare_site.url}/replay/?uri=any",
    )
    press(page, "Close")
    page.route("**/api/score?*", lambda route: route.fulfill(status=404, json={}))
    page.get_by_role("link", name="Race this").click()
    expect(race(page)).to_contain_text("deleted or hidden, or only just posted")
    player = Player(page).wait_for_board()
    press(page, "Got it")
    assert player.settle().start().board.mines == played.board.mines
    answer_with_score(page, record)
    expect(race(page)).to_contain_text(
        "Racing did:web:player.invalid. Time to beat: 2.00 replayed · practice"
    )
    expect(race(page).locator(".ghost")).to_have_text("Ghost 100%")

    page.goto(f"{page.url}&utm_source=chat")
    expect(race(page).locator(".ghost")).to_have_text("Ghost 100%")
    page.route("**/api/score?*", lambda route: route.abort())
    press(race(page), "Start the race again")
    expect(race(page).locator(".ghost")).to_have_text("Ghost 0%")


@pytest.mark.long
def test_another_surface_ends_a_race_and_back_returns_to_it(visit):
    player = visit(f"/?seed=planted&size=s&first=40&ghost=900000.{CURVE}")
    page, moves = player.page, player.start().saved["moves"]
    pick(page, "Torus")
    expect(race(page)).to_have_count(0)
    page.go_back()
    expect(race(page)).to_contain_text("Time to beat: 15:00.00")
    expect(page.locator(".readout")).to_contain_text("hidden")
    assert player.game.saved["moves"][:2] == moves[:2]


@pytest.mark.long
@pytest.mark.parametrize("path", [BOARD, "/quarry/?size=shallow"])
def test_back_from_a_review_returns_to_the_loss_and_a_reload_leaves_it(visit, path):
    player = visit(path)
    player.dig(player.start().board.mines[0])
    expect_next_step(player, "New game")
    player.card.get_by_role("link", name="Review").click()
    player.page.wait_for_url("**/review/?game=*")
    player.page.go_back()
    expect(player.card).to_contain_text("THAT WAS A MINE")
    player.page.reload()
    expect(player.wait_for_board().card).to_be_hidden()


@pytest.mark.long
def test_a_try_from_a_races_review_neither_replaces_its_result_nor_runs_as_a_race(visit):
    player = visit(f"{BOARD}&by=ada.example.com&ghost=900000.{CURVE}")
    page, address = player.page, player.page.url
    player.dig(player.start().board.mines[0])
    assert shared(page)[1] == address.replace("&by=ada.example.com", "")
    press(page, "Close")
    player.card.get_by_role("link", name="Review").click()
    press(page, "Try this position again")
    expect(page.locator(".readout")).to_contain_text("hidden")
    tried = player.game.saved
    press(page, "Back to the review")
    press(page, "Back")
    expect(player.card.locator(".head-to-head")).to_contain_text("Mine at 0%")

    page.go_forward()
    page.go_forward()
    expect(page.locator(".readout")).to_contain_text("hidden")
    assert player.game.saved["startedAt"] == tried["startedAt"]
    player.open(address)
    expect(race(page).locator(".lane")).to_have_text(["You 0%", "Ghost 0%"])
    assert not player.started


@pytest.mark.long
def test_a_newcomer_sees_whom_they_race_beside_the_how_to_on_any_phone(new_page, bare_site):
    page = new_page(touch=True)
    page.goto(f"{bare_site.url}{BOARD}&by={'w' * 60}.{'w' * 60}.com&ghost=1500.{CURVE}")
    headline = race(page).get_by_text("Time to beat")
    for width, height in [(390, 844), (320, 568), (667, 375)]:
        page.set_viewport_size({"width": width, "height": height})
        expect(Player(page).card).to_contain_text("You never have to guess")
        expect(headline).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("button", name="Got it")).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.long
def test_on_the_smallest_phone_a_lost_race_shows_its_one_coloured_button(visit):
    viewport = {"width": 320, "height": 568}
    player = visit(f"{BOARD}&by=ada.example.com&ghost=900000.{CURVE}", True, viewport=viewport)
    player.dig(player.start().board.mines[0])
    for button in player.card.locator(".button").all():
        expect(button).to_be_in_viewport(ratio=1)
    fill = "(button) => getComputedStyle(button).backgroundColor"
    mode, ranks = (player.page.locator(f".actions .{name}") for name in ("mode", "ranks"))
    expect(mode).to_have_css("background-color", ranks.evaluate(fill))
