"""Whole games of Orb, and what the page says about them."""

import base64
import json
import re

import pytest
from playwright.sync_api import expect

import game as engine
from devnet.browser.bare_site import BareSite
from devnet.browser.player import Player
from devnet.waiting import wait_until

PRACTICE = "/?seed=gestures&size=s&first=0"
HARD = "/?seed=forged&size=s&hard=1&first=0"
RECORD_PROMPTS = """() => {
  const readout = document.querySelector(".readout");
  window.prompts = [];
  new MutationObserver(() => {
    prompts.push(readout.textContent);
    if (readout.textContent.includes("step")) window.lastForgingAt = Date.now();
  }).observe(readout, { subtree: true, childList: true });
}"""

both_hands = pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])


def assert_nothing_to_post(player):
    assert player.parked == []
    expect(player.card.get_by_role("button", name=re.compile("post", re.I))).to_have_count(0)


@both_hands
def test_a_pure_clear_shows_its_figures_and_parks_a_replay_that_passes(visit, touch):
    player = visit(touch=touch)
    game = player.clear(None)
    expect(player.card.locator("h2")).to_have_text("CLEARED — PURE")
    expect(player.card).to_contain_text("Personal best")
    expect(player.card.get_by_role("button", name="Sign in and post")).to_be_visible()

    (record,) = [parked["record"] for parked in player.parked]
    bbbv, ms = game.board.bbbv, record["value"]
    shown = player.card.locator(".figures dd").all_text_contents()
    assert int(shown[0]) == bbbv
    assert float(shown[1]) == pytest.approx(bbbv * 1000 / ms, abs=0.006)
    assert int(shown[2].rstrip("%")) == pytest.approx(100 * bbbv / len(game.moves), abs=0.5)

    replay = engine.decode(base64.b64decode(record["replay"]["moves"]["$bytes"] + "=="))
    judgement = engine.judge(game.board, replay)
    assert (judgement.ending, judgement.guesses) == (engine.Ending.WON, 0)
    assert ms == game.recorded[-1][0]


@both_hands
def test_a_loss_shows_what_was_certain_and_turns_to_a_safe_cell(visit, touch):
    player = visit(PRACTICE, touch=touch)
    game = player.start()
    certain = game.certain()
    player.dig(certain.mines[0])
    expect(player.card).to_contain_text("THAT WAS A MINE")
    expect(player.card).to_contain_text(f"The {len(certain.safe)} ticked cells were certainly safe")
    expect(player.gauge("guesses")).to_have_text("1")
    wait_until(lambda: player.facing in certain.safe)

    assert player.colour_of(certain.mines[0], glyph="white") == "red"
    assert {player.colour_of(cell) for cell in certain.safe[:4]} == {"teal"}
    assert player.colour_of(game.lucky_cell()) == "blue"
    player.dig(certain.safe[0])
    assert len(player.game.moves) == 2, "a lost game takes no more moves"


def test_a_lucky_guess_is_counted_explained_and_spoils_the_clear(visit):
    player = visit()
    before = player.start()
    lucky = before.lucky_cell()
    player.dig(lucky)
    expect(player.gauge("guesses")).to_have_text("1")
    expect(player.page.locator(".standing")).to_have_text("Practice")

    player.note.get_by_role("button", name="Show me why").click()
    expect(player.note).to_contain_text("before your guess")
    assert player.facing in before.certain().safe
    assert player.colour_of(lucky) == "blue"
    player.page.keyboard.press("Escape")
    assert player.colour_of(lucky) == "white"

    player.clear(None)
    expect(player.card.locator("h2")).to_have_text("CLEARED")
    expect(player.card).to_contain_text("With 1 guess")
    expect(player.card.get_by_role("button", name="Show me why")).to_be_visible()
    assert_nothing_to_post(player)


def test_a_hint_rings_a_safe_cell_and_ends_posting_even_after_a_reload(visit):
    player = visit()
    game = player.start()
    player.take_hint()
    expect(player.note).to_contain_text("safe")
    ringed = player.facing
    assert ringed in game.certain().safe
    assert player.colour_of(ringed) == "teal"

    player.page.reload()
    expect(player.page.locator(".standing")).to_have_text("Practice")
    player.wait_for_board().clear(None)
    expect(player.card.locator("h2")).to_have_text("CLEARED")
    expect(player.card).to_contain_text("With a hint")
    assert_nothing_to_post(player)


def test_a_hint_zooms_out_to_show_its_numbers_and_then_gives_the_zoom_back(visit):
    player = visit("/?seed=controls&size=s&first=0", touch=True)
    game = player.start()
    for _ in range(8):
        player.page.keyboard.press("+")
    zoom = player.pose[9]
    player.take_hint()
    expect(player.note).to_contain_text("ringed cell")
    expect(player.note).not_to_contain_text("out of sight")
    ringed, find = player.facing, player.locate()
    assert player.pose[9] < zoom
    lit = [
        cell
        for cell, number in enumerate(game.numbers)
        if number and find(cell)[1] and player.colour_of(cell) == "amber"
    ]
    assert len(lit) >= 2
    player.page.keyboard.press("Escape")
    assert player.pose[9] == pytest.approx(zoom)

    player.flag(ringed)
    player.take_hint()
    expect(player.note).to_contain_text("Take its flag off")


def test_a_hint_in_a_second_tab_counts_in_the_first(visit):
    player = visit()
    player.start()
    other = Player(player.page.context.new_page()).open(player.page.url)
    other.take_hint()
    expect(player.page.locator(".standing")).to_have_text("Practice")


def test_going_back_to_a_game_keeps_a_hint_taken_in_another_tab(visit):
    player = visit()
    game = player.start()
    other = Player(player.page.context.new_page()).open(player.page.url)
    player.page.clock.set_system_time(game.saved["startedAt"] / 1000 + 60)
    player.page.keyboard.press("r")
    other.take_hint()
    wait_until(lambda: player.started)
    player.note.get_by_role("button", name="Go back to it").click()
    expect(player.page.locator(".standing")).to_have_text("Practice")


def test_a_page_restored_by_the_back_button_catches_up_with_its_game(visit):
    player = visit()
    saved = player.start().saved | {"hinted": True}
    # Playwright turns that cache off. A page's own write, too, comes with no storage event.
    player.page.evaluate(
        """(text) => {
          localStorage.setItem("orbview.orb.game.v1", text);
          dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
        }""",
        json.dumps(saved),
    )
    expect(player.page.locator(".standing")).to_have_text("Practice")


def test_a_win_seen_by_two_tabs_is_parked_under_one_key(visit):
    player = visit("/quarry/?size=shallow")
    player.start()
    other = Player(player.page.context.new_page()).open(player.page.url)
    player.page.bring_to_front()
    player.clear()
    expect(other.card).to_contain_text("CLEARED — PURE")
    (parked,) = player.parked

    # As when the second tab looks before the first has written.
    other.page.evaluate(f"localStorage.removeItem('orbview.parked.{parked['rkey']}.v1')")
    other.page.reload()
    assert other.wait_for_board().parked == [parked]


def test_the_clock_starts_when_a_hard_board_is_ready(visit):
    player = visit(HARD)
    player.page.evaluate(RECORD_PROMPTS)
    game = player.start()
    assert game.saved["startedAt"] >= player.page.evaluate("lastForgingAt")


@both_hands
def test_hard_mode_forges_in_a_worker_and_glows_at_hard_moments(visit, touch):
    player = visit(HARD, touch=touch)
    wait_until(lambda: player.page.evaluate("1") and player.page.workers)
    player.page.evaluate(RECORD_PROMPTS)
    game = player.start()
    prompts = player.page.evaluate("prompts")
    assert len({text for text in prompts if re.fullmatch(r"Forging · step \d+ of 600", text)}) > 5

    total, gauge = game.board.hard_total, player.page.locator(".gauge.cracked")
    expect(player.gauge("cracked")).to_have_text(f"0/{total}")
    _, cell = player.play_until(lambda game, _: game.certain().hard_moment)
    expect(gauge).to_contain_class("glowing")
    player.dig(cell)
    expect(player.gauge("cracked")).to_have_text(f"1/{total}")
    game, _ = player.play_until(lambda game, _: not game.certain().hard_moment)
    assert not game.won
    expect(gauge).not_to_contain_class("glowing")


def test_a_first_visit_starts_small_and_size_and_hard_mode_are_remembered(visit):
    player = visit("/?seed=no-size")
    expect(player.gauge("mines")).to_have_text("62")
    player.open(player.page.url.partition("?")[0])
    expect(player.gauge("mines")).to_have_text("28")
    for name, mines in {"Medium": 62, "Small": 28, "Huge": 250, "Large": 132}.items():
        player.page.get_by_role("button", name=name).click()
        expect(player.gauge("mines")).to_have_text(str(mines))
    player.page.get_by_role("button", name="Hard", exact=True).click()
    player.page.reload()
    expect(player.card).to_be_hidden()
    assert player.wait_for_board().start().board.game.id == "hard-600-132-500"


def test_a_permalink_is_practice_on_the_board_that_it_names(visit):
    player = visit("/?seed=%3Cb%3Eany+text+%F0%9F%99%82&size=s&first=17&mesh=plain")
    expect(player.page.locator(".standing")).to_have_text("Practice")
    board = player.clear(None).board
    assert (board.seed, board.first, board.mesh) == ("<b>any text 🙂", 17, "plain")
    expect(player.card).to_contain_text("Practice")
    assert_nothing_to_post(player)

    player.card.get_by_role("button", name="New game").click()
    expect(player.page.locator(".standing")).to_have_text("Unwitnessed")
    assert "seed" not in player.page.url


def test_a_retry_is_practice_on_the_same_board_even_after_a_reload(visit):
    player = visit()
    lost = player.start()
    player.dig(lost.board.mines[0])
    player.card.get_by_role("button", name="Retry").click()
    player.page.reload()
    assert player.wait_for_board().start().board == lost.board
    expect(player.page.locator(".standing")).to_have_text("Practice")


def test_a_game_survives_a_reload_and_a_permalink_with_its_clock_running(visit, bare_site):
    player = visit()
    game = player.start()
    player.flag(game.board.mines[0])
    pose = player.pose
    player.open(bare_site.url + PRACTICE).start()

    player.page.clock.set_system_time(game.saved["startedAt"] / 1000 + 600)
    player.open(bare_site.url)
    expect(player.gauge("clock")).to_have_text(re.compile(r"^10:\d\d$"))
    expect(player.gauge("mines")).to_have_text("27")
    assert player.pose == pose
    assert player.colour_of(game.board.mines[0]) == "amber"

    player.page.keyboard.press("r")
    expect(player.gauge("mines")).to_have_text("28")
    player.note.get_by_role("button", name="Go back to it").click()
    expect(player.gauge("mines")).to_have_text("27")
    assert player.game.board == game.board


def test_the_marker_leads_to_unfinished_cells_on_the_far_side(visit):
    player = visit(PRACTICE)
    marker = player.page.locator(".far-marker")
    expect(marker).to_be_hidden()
    game, _ = player.play_until(lambda game, _: len(game.hidden) < 34)
    for _ in range(20):
        if marker.is_visible():
            break
        x, y = player.centre
        player.hand.drag((x - 80, y - 20), (x + 80, y + 20))
        player.settle()
    marker.click()
    assert player.facing in game.hidden


def test_hard_games_still_start_and_end_with_the_server_gone(new_page):
    with BareSite() as site:
        player = Player(new_page()).open(site.url + "/?size=s")
        player.page.wait_for_load_state("networkidle")
    player.page.get_by_role("button", name="Hard").click()
    player.wait_for_board().start()
    player.take_hint()
    expect(player.note).to_contain_text("The hint could not be loaded")
    assert player.clear(None).board.game.hard
    expect(player.card).to_contain_text("CLEARED — PURE")
    expect(player.card).to_contain_text("Your time is kept here.")
    assert len(player.parked) == 1


def test_the_game_plays_with_storage_blocked(new_page, bare_site):
    page = new_page()
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked') } })"
    )
    page.goto(bare_site.url)
    player = Player(page).wait_for_board()
    player.hand.tap(player.centre)
    expect(page.locator(".readout b")).to_have_text("0")
