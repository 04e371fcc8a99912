"""Play with no pointer, guided only by what a screen reader would hear."""

import re
import time

import pytest
from playwright.sync_api import expect

from devnet.browser.lenses import dot
from devnet.waiting import wait_until


def announced(player, cell):
    expect(player.page.locator(".spoken")).to_contain_text(f"Cell {cell}:")
    return player.page.locator(".spoken").text_content()


def test_arrows_move_the_reticle_to_a_neighbour_and_the_readout_follows(visit):
    player = visit("/?seed=keys&size=s")
    player.page.keyboard.press("Enter")
    game = player.game
    cell = game.board.first
    for key, row, sign in [("Right", 0, 1), ("Down", 3, 1), ("Left", 0, -1), ("Up", 3, -1)] * 2:
        axis = player.pose[row : row + 3]
        player.page.keyboard.press(f"Arrow{key}")
        before, cell = cell, player.facing
        assert cell in game.board.neighbours(before)
        assert sign * dot(game.sites[cell], axis) > 0
        number = "Hidden" if game.numbers[cell] is None else game.numbers[cell]
        hidden = len(game.hidden_around(cell))
        assert announced(player, cell).endswith(f"{number}. Around it: 0 flags, {hidden} hidden.")
    expect(player.page.locator(".spoken")).to_have_attribute("aria-live", "polite")
    expect(player.page.locator(".readout")).to_have_text(f"{number}0 flags · {hidden} hidden")


def test_a_sphere_can_be_cleared_by_keyboard_alone(visit):
    player = visit("/?seed=keys&size=s")
    keyboard = player.page.keyboard
    keyboard.press("Enter")
    game = player.game
    deadline = time.monotonic() + 200
    while not game.won and time.monotonic() < deadline:
        keyboard.press("n")
        cell, certain = player.facing, game.certain()
        if cell in certain.safe or cell in certain.mines:
            keyboard.press("Enter" if cell in certain.safe else "m")
            game.apply("dig" if cell in certain.safe else "flag", cell)
    expect(player.card).to_contain_text("CLEARED — PURE")
    expect(player.page.get_by_role("status").first).to_contain_text("CLEARED — PURE")


def test_keys_zoom_flag_and_leave_text_fields_alone(visit):
    player = visit("/?seed=keys&size=s")
    keyboard = player.page.keyboard
    keyboard.press("+")
    assert player.pose[9] == pytest.approx(1.2)
    player.page.get_by_role("button", name="Flagging").click()
    keyboard.press("Enter")  # goes to the board, not to the button just clicked
    wait_until(lambda: player.started)
    keyboard.press("n")
    keyboard.press(" ")
    expect(player.gauge("mines")).to_have_text("27")

    field = player.page.locator(".side-account input")
    field.press_sequentially("fred4.harm")
    expect(field).to_have_value("fred4.harm")
    expect(player.gauge("mines")).to_have_text("27")
    expect(player.page.locator(".mode")).to_have_text(re.compile("Digging"))
