"""Steps for the tests of sharing and races."""

from playwright.sync_api import expect

from tests.browser.posting import press


def shared(page):
    """Press Share, and give the text and the link that it shows. The dialog stays open."""
    press(page, "Share")
    text, _, link = page.get_by_label("Text to share").input_value().rpartition("\n")
    return text, link


def race(page):
    return page.get_by_role("region", name="Race")


def expect_next_step(player, name):
    expect(player.card.locator(".primary")).to_have_text([name])
