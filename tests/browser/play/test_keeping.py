"""No ordinary action loses a game or a time."""

import re
import time

from playwright.sync_api import expect

from devnet.browser.hands import LIGHT
from devnet.browser.player import Player
from tests.browser.storage import parked_times, plant, won_game


def button(player, name):
    return player.page.get_by_role("button", name=name, exact=True)


def begin(player):
    """Starts a game and flags a mine, so that the gauge tells it from a fresh board."""
    game = player.wait_for_board().start()
    player.flag(game.board.mines[0])
    return game


def assert_playing(player, game):
    expect(player.gauge("mines")).to_have_text(str(len(game.board.mines) - 1))


def test_once_the_board_is_played_enter_presses_no_button(visit):
    player = visit()
    keyboard, board = player.page.keyboard, player.page.locator("canvas")
    button(player, "New").press("Enter")
    game = player.wait_for_board().start()
    expect(board).to_be_focused()
    for key in "nmf+":
        button(player, "New").focus()
        keyboard.press(key)
        expect(board).to_be_focused()
    keyboard.press("Enter")
    assert player.game.board == game.board


def test_the_way_back_outlasts_any_choice_of_board(visit):
    player = visit()
    game = begin(player)
    button(player, "Small").click()
    player.page.keyboard.press("1")
    assert_playing(player, game)

    for name in ("Hard", "Hard", "Medium", "New"):
        button(player, name).click()
        expect(player.note).to_contain_text("You left a game unfinished (Small sphere).")
    button(player, "Go back to it").click()
    assert_playing(player, game)

    player.page.keyboard.press("r")
    player.wait_for_board().start()
    player.page.keyboard.press("r")
    player.page.reload()
    player.page.get_by_text("2 unfinished games").click()
    player.page.locator(".left-games li", has_text="2 moves").get_by_role("button").click()
    assert_playing(player, game)
    assert player.game.board == game.board


def test_a_link_or_a_second_tab_with_another_size_takes_no_game_away(visit, bare_site):
    player = visit("/quarry/")
    seam = begin(player)
    pose = player.pose
    player.open(f"{bare_site.url}/quarry/?size=shallow")
    assert player.pose == pose
    expect(player.note).to_contain_text("You left a game unfinished (Seam).")
    expect(player.page.locator(".left-games b")).to_have_text(["Seam"])
    begin(player)
    player.page.go_back()
    assert_playing(player, seam)

    other = Player(player.page.context.new_page()).open(f"{bare_site.url}/quarry/?size=deep")
    other.page.keyboard.press("Enter")
    expect(other.gauge("discarded")).to_have_text(re.compile(r"\d"))
    player.page.reload()
    assert_playing(player, seam)
    other.page.reload()
    expect(other.gauge("discarded")).to_have_text(re.compile(r"\d"))
    expect(other.gauge("mines")).to_have_text("40")
    expect(other.page.locator(".left-games b")).to_have_text(["Seam", "Shallow"])


def test_one_permalink_does_not_overwrite_the_practice_game_of_another(visit, bare_site):
    player = visit("/quarry/?seed=one&size=shallow")
    game = begin(player)
    player.open(f"{bare_site.url}/quarry/?seed=two&size=shallow").page.keyboard.press("Enter")
    expect(player.page.locator(".left-games li")).to_contain_text("practice, 2 moves")
    player.open(f"{bare_site.url}/quarry/?seed=one&size=shallow")
    assert_playing(player, game)


def test_a_game_left_by_a_link_to_or_from_practice_is_offered_and_listed(visit, bare_site):
    player = visit("/quarry/")
    listed = player.page.locator(".left-games b")
    seam = begin(player)
    player.open(f"{bare_site.url}/quarry/?seed=one&size=shallow")
    expect(player.note).to_contain_text("You left a game unfinished (Seam).")
    practice = begin(player)
    expect(listed).to_have_text(["Seam"])

    player.open(f"{bare_site.url}/quarry/")
    assert_playing(player, seam)
    expect(listed).to_have_text(["Shallow"])
    player.page.get_by_text("1 unfinished game").click()
    button(player, "Resume").click()
    assert_playing(player, practice)
    player.open(f"{bare_site.url}/quarry/")
    expect(player.note).to_contain_text("You left a game unfinished (Shallow).")


def test_a_page_that_slept_through_the_end_of_its_game_lets_it_go(visit, bare_site):
    player = visit("/quarry/")
    page = player.page
    page.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    game = begin(player.open(f"{bare_site.url}/quarry/"))
    other = Player(page.context.new_page()).open(f"{bare_site.url}/quarry/")
    other.dig(game.board.mines[1])
    button(other, "New game").click()
    page.wait_for_function("() => 'orbview.quarry.ended.v1' in localStorage")
    assert_playing(player, game)
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    expect(player.note).to_contain_text("That game has ended in another tab.")
    expect(player.gauge("mines")).to_have_text("22")
    expect(page.locator(".left-games")).to_be_hidden()


def test_with_storage_full_a_time_and_a_game_are_said_to_end_with_the_page(visit, bare_site):
    player = visit("/quarry/")
    plant(player.page, bare_site.url, won_game("pure-9x9-10"))
    player.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    player.open(f"{bare_site.url}/quarry/")
    expect(player.card).to_contain_text("this time lasts only until you leave the page")
    button(player, "New game").click()
    player.wait_for_board().hand.tap(player.centre)
    expect(player.note).to_contain_text("games last only until you leave the page")


def test_a_hint_asks_before_it_makes_a_game_practice(visit):
    player = visit(touch=True)
    player.start()
    standing = player.page.locator(".standing")
    button(player, "Hint").dblclick()
    expect(player.note).to_contain_text("its time cannot be posted")
    player.page.keyboard.press("Escape")
    player.page.keyboard.press("h")
    expect(standing).to_have_text("Unwitnessed")
    player.page.keyboard.press("h")
    expect(standing).to_have_text("Practice")
    button(player, "Hint").tap()
    expect(player.note).to_contain_text("ringed cell")


def test_discarding_takes_one_time_can_be_undone_and_lasts(visit, bare_site):
    player = visit("/quarry/")
    page = player.page
    plant(page, bare_site.url, parked_times(21_000, 22_000) | won_game("pure-9x9-10"))
    player.open(f"{bare_site.url}/quarry/")
    button(player, "New game").click()
    summary = page.locator(".parked summary")
    summary.click()
    button(player, "Discard").nth(1).dblclick()
    expect(summary).to_have_text("2 times not posted")
    button(player, "Undo").click()
    expect(summary).to_have_text("3 times not posted")

    won = won_game("pure-9x9-10", 1)
    plant(page, bare_site.url, won)
    player.open(f"{bare_site.url}/quarry/").open(f"{bare_site.url}/?size=s")
    summary.click()
    value = player.parked[-1]["record"]["value"]
    page.locator(".parked li", has_text=f"{value / 1000:.2f}").get_by_text("Discard").click()
    player.open(f"{bare_site.url}/quarry/")
    expect(player.card).to_contain_text("Discarded.")
    assert len(player.parked) == 3


def test_a_second_tap_after_the_last_dig_presses_nothing_on_the_card(visit):
    player = visit("/quarry/?size=shallow", touch=True)
    player.page.evaluate(
        """() => new MutationObserver((_, observer) => {
          const button = document.querySelector(".card-buttons .primary");
          if (!button) return;
          observer.disconnect();
          const { x, y } = button.getBoundingClientRect();
          window.pressable = button.contains(document.elementFromPoint(x + 20, y + 20));
        }).observe(document.querySelector(".stage-card"), { childList: true })"""
    )
    player.dig(player.start().board.mines[0])
    expect(player.card).to_contain_text("THAT WAS A MINE")
    assert player.page.evaluate("pressable") is False
    button(player, "New game").tap()
    expect(player.card).to_be_hidden()


def test_a_double_tap_on_a_note_makes_no_move_on_the_board_under_it(visit):
    player = visit("/quarry/?seed=controls&size=deep&first=0")
    player.start()
    player.set_mode("Flagging")
    player.page.locator(".standing").click()
    box = player.note.get_by_role("button", name="Close").bounding_box()
    point, at = (box["x"] + 10, box["y"] + 10), time.time() - 1
    for delay, moves in [(0, 1), (0.15, 1), (0.6, 2)]:
        player.hand.down(point, at=at + delay, force=LIGHT)
        player.hand.up(at=at + delay + 0.01)
        expect(player.note).to_be_hidden()
        assert len(player.settle().game.moves) == moves
