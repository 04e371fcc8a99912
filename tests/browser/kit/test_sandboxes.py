"""Games in sandboxed frames, as in the table of docs/kit.md."""

import pytest
from playwright.sync_api import expect

from tests.browser.kit.games import ESCAPING, SANDBOX, BareGame, sign_in_at, take_the_link
from tests.browser.posting import press

pytestmark = pytest.mark.long

OPAQUE = [SANDBOX, f"{SANDBOX} allow-forms"]
WITH_ORIGIN = [f"{SANDBOX} allow-same-origin", f"{SANDBOX} allow-same-origin allow-forms"]


def score_from(sandbox):
    """For a site whose manifest admits that frame and no other page."""
    return {"site": "opaque" if sandbox in OPAQUE else "framed", "value": 7}


@pytest.mark.parametrize("sandbox", WITH_ORIGIN)
def test_a_player_who_is_signed_in_just_confirms(tab, example, player, sandbox):
    game = BareGame(tab, example, sandbox=sandbox)
    window = game.open(score_from(sandbox))
    expect(window.locator(".asker strong")).to_have_text(example.url)
    press(window, "Post score")
    assert game.answer()["uri"] == player.records()[0]["uri"]


@pytest.mark.parametrize("sandbox", OPAQUE + WITH_ORIGIN)
def test_a_player_who_is_signed_out_signs_in_in_a_new_tab(
    new_page, server, example, account, sandbox
):
    game = BareGame(new_page(), example, sandbox=sandbox)
    free = take_the_link(game.open(score_from(sandbox)))
    sign_in_at(free, account)
    asker = "An unknown page" if sandbox in OPAQUE else example.url
    expect(free.locator(".asker strong")).to_have_text(asker)
    press(free, "Post score")
    assert game.answer()["uri"] == account.records()[0]["uri"]


@pytest.mark.parametrize("more", ["", " allow-same-origin"])
def test_a_window_that_escapes_the_sandbox_signs_in_by_itself(
    new_page, server, example, account, more
):
    game = BareGame(new_page(), example, sandbox=ESCAPING + more)
    window = game.open({"site": "framed" if more else "opaque", "value": 7})
    sign_in_at(window, account)
    expect(window.locator(".asker")).to_contain_text(example.url if more else "opaque origin")
    press(window, "Post score")
    assert game.answer()["uri"] == account.records()[0]["uri"]


def test_the_address_can_be_copied_instead(tab, example, player):
    game = BareGame(tab, example, sandbox=SANDBOX)
    window = game.open(score_from(SANDBOX))
    expect(window.locator("main")).to_contain_text("allow-popups-to-escape-sandbox")
    address = window.get_by_label("Address to copy").input_value()
    with window.expect_response("**/api/kit/mailbox"):
        press(window, "Copy")
    window.close()
    free = tab.context.new_page()
    free.goto(address)
    press(free, "Post score")
    assert game.answer()["uri"] == player.records()[0]["uri"]


def test_cancel_does_not_deny_a_score_posted_in_a_tab_that_opened_unseen(tab, example, player):
    game = BareGame(tab, example, sandbox=SANDBOX)
    window = game.open(score_from(SANDBOX))
    address = window.get_by_label("Address to copy").input_value()
    free = tab.context.new_page()
    free.goto(address)
    press(free, "Post score")
    assert game.answer()["uri"] == player.records()[0]["uri"]
    press(window, "Cancel")
    expect(window.locator("main")).to_contain_text("Carry on in the new tab")


def test_cancel_in_a_sandboxed_window_reaches_the_game(tab, example, player):
    game = BareGame(tab, example, sandbox=SANDBOX)
    press(game.open(score_from(SANDBOX)), "Cancel")
    assert (game.answer()["code"], player.records()) == ("cancelled", [])
