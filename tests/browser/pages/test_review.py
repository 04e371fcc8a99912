"""The history of games that a browser keeps, and their reviews."""

import json
import re

import pytest
from playwright.sync_api import expect

from devnet.browser.player import Player, name_colour
from tests.browser.storage import plant, read_sample, won_game

HISTORY = read_sample("storage-history.json")
DROPPED, LOST, DAILY = "3mbd35jyfonzu", "3mbd6itr3d5zu", "3mbdim3v7cmju"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def kept(page):
    items = page.evaluate("Object.entries(localStorage)")
    return {key: json.loads(text) for key, text in items if key.startswith("orbview.history.")}


def fields(items):
    return {(key.split(".")[2], *sorted(value.keys() - {"date"})) for key, value in items.items()}


def test_a_loss_is_reviewed_tried_again_as_practice_and_gone_back_to(visit):
    player = visit("/quarry/?size=shallow", touch=True)
    page = player.page
    before = player.start()
    player.dig(before.certain().mines[0])
    assert fields(kept(page)) == fields({k: v for k, v in HISTORY.items() if ".history." in k})
    player.card.get_by_role("link", name="Review").click()

    moments = page.locator(".moment-button")
    expect(moments).to_have_text([re.compile("^Fatal move"), re.compile("^Stall")])
    expect(page.locator(".lesson")).to_contain_text(re.compile("You dug a mine.*certainly safe"))
    press(page, "Previous move")
    expect(page.locator(".lesson")).to_contain_text("Choose a moment")
    moments.last.click()
    press(page, "Try this position again")

    expect(page.locator(".standing")).to_have_text("Practice")
    assert player.game.numbers == before.numbers
    player.take_hint()
    expect(player.note).to_contain_text("ringed cell")
    press(page, "Back to the review")
    expect(moments.last).to_have_attribute("aria-pressed", "true")
    press(page, "Back")
    expect(player.card).to_contain_text("THAT WAS A MINE")
    assert len(kept(page)) == 2

    press(page, "Ranks")
    page.get_by_text("1 unfinished game").click()
    page.get_by_role("button", name="Resume").click()
    press(page, "Back to the review")
    expect(moments).to_have_count(2)


def test_a_stored_history_is_charted_reviewed_exported_and_cleared(new_page, bare_site):
    page = new_page()
    plant(page, bare_site.url, HISTORY | {"orbview.history.summary.damaged.v1": [[]]})
    page.get_by_role("link", name="History").click()
    rows = page.locator(".recent li")
    expect(rows).to_contain_text(["1:16.78Daily", "Race", "hint", "Lost", "no replay"])
    expect(page.locator(".figures dd")).to_have_text(["2", "50%", "50%", "0.82"])
    expect(page.locator(".chart:visible .line")).to_have_count(1)
    expect(page.locator(".trends")).to_contain_text("It is charted from your second win.")
    expect(page.get_by_role("status")).to_have_text("Left out as damaged: 1 game.")

    page.get_by_label("Board", exact=True).select_option("daily")
    rows.get_by_role("link").click()
    expect(page.locator(".lesson")).to_contain_text("the lit 1-2-2-4 reads 1-2-2-1")
    press(page, "1-2-2-1")
    expect(page.get_by_role("dialog")).to_contain_text("Two 1-2s")
    page.go_back()
    expect(rows).to_have_count(1)

    with page.expect_download() as download:
        press(page, "Export as JSON")
    games = json.loads(download.value.path().read_text())["games"]
    assert [game["kind"] for game in games] == ["daily", "race", "practice", "fresh", "fresh"]
    assert (games[3]["moves"][0], games[4]["moves"]) == ([0, "dig", 40], None)

    page.goto(f"{bare_site.url}/review/?game={DROPPED}")
    expect(page.locator("main")).to_contain_text("There is no replay")
    page.get_by_role("link", name="Your history").click()
    press(page, "Clear history")
    press(page, "Keep")
    expect(rows).to_have_count(5)
    win = HISTORY[f"orbview.history.summary.{DROPPED}.v1"]
    again = {f"orbview.history.summary.{DROPPED[:-1]}2.v1": win | {"endedAt": win["endedAt"] + 1}}
    plant(page.context.new_page(), bare_site.url, again)
    expect(page.locator(".chart:visible .line")).to_have_count(2)
    press(page, "Clear history")
    press(page, "Clear")
    expect(page.get_by_role("heading")).to_have_text("No games yet")
    page.goto(f"{bare_site.url}/review/?game={LOST}")
    expect(page.get_by_role("heading")).to_have_text("This game is not in this browser")


@pytest.mark.long
def test_a_win_is_kept_once_in_full_storage_and_outlasts_its_review(new_page, bare_site):
    page = new_page()
    plant(page, bare_site.url, HISTORY | won_game("pure-9x9-10"))
    page.evaluate("""() => {
      for (let size = 2 ** 22, n = 0; size >= 1; ) {
        try { localStorage.setItem(`filler${n++}`, "x".repeat(size)) } catch { size /= 2 }
      }
    }""")
    watcher = page.context.new_page()
    watcher.goto(f"{bare_site.url}/history/")
    expect(watcher.get_by_role("status")).to_contain_text("Storage is full")

    player = Player(page).open(f"{bare_site.url}/quarry/")
    expect(player.card).to_contain_text("CLEARED")
    page.reload()
    player.card.get_by_role("link", name="Review").click()
    expect(page.locator(".moment-button")).to_have_count(3)
    press(page, "Back")
    expect(player.card).to_contain_text("CLEARED")
    assert len(player.parked) == 1
    expect(watcher.locator(".recent li")).to_have_count(6)
    assert f"orbview.history.moves.{LOST}.v1" not in kept(page)


@pytest.mark.long
def test_both_pages_say_when_storage_is_blocked(new_page, bare_site):
    page = new_page()
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked') } })"
    )
    for path in ("/history/", f"/review/?game={DAILY}"):
        page.goto(bare_site.url + path)
        expect(page.locator("main")).to_contain_text("This browser blocks storage")


@pytest.mark.long
def test_a_review_opens_with_its_proof_in_sight_on_a_board_taller_than_a_phone(new_page, bare_site):
    page = new_page(touch=True, viewport={"width": 320, "height": 568})
    plant(page, bare_site.url, won_game("pure-30x16-99"))
    player = Player(page).open(f"{bare_site.url}/quarry/")
    review = player.card.get_by_role("link", name="Review")
    expect(review).to_be_in_viewport(ratio=1)
    review.click()
    expect(page.locator(".lesson")).to_contain_text("ringed cell")
    assert "teal" in map(name_colour, player.colours(player.centre, 50))
