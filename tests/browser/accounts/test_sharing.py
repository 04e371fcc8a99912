"""Sharing a win before and after it is posted, and racing it through a sign-in."""

import pytest
from playwright.sync_api import expect

from devnet.browser.player import Player
from tests.browser.posting import QUICK_GAME, posted, press, sign_in
from tests.browser.runs import clear_witnessed
from tests.browser.sharing import expect_next_step, race, shared


@pytest.mark.long
def test_a_win_shared_first_is_still_witnessed_and_its_score_is_raced(
    new_page, server, new_account
):
    winner, friend, page = new_account(), new_account(), new_page()
    game = clear_witnessed(page, server.url + QUICK_GAME)
    _, early = shared(page)
    assert game.saved["seed"] in early
    assert game.saved["run"] not in early
    press(page, "Close")
    rival = Player(new_page()).open(early)
    rival.clear(None)
    assert rival.parked == []

    sign_in(page, winner)
    expect(posted(page)).to_be_visible()
    expect(page.locator(".posting")).to_contain_text("A posted score is not a Bluesky post.")
    expect_next_step(Player(page), "Share")
    _, link = shared(page)
    assert link.endswith(f"&race={winner.records()[0]['uri']}")

    page = rival.open(link).page
    expect(race(page)).to_contain_text(f"Racing @{winner.handle}")
    expect(race(page).locator(".trust")).to_have_text("witnessed")
    rival.clear(None)
    result = rival.card.locator(".head-to-head").text_content()
    sign_in(page, friend, ".account")
    expect(page.locator(".identity a")).to_have_text(f"@{friend.handle}")
    expect(rival.card.locator(".head-to-head")).to_have_text(result)
    text, back = shared(page)
    assert f"@{winner.handle}'s" in text
    assert f"&by={friend.handle}&ghost=" in back
