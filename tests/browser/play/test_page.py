"""The game page as a page: its weight, its looks, and its idleness."""

import re

import pytest
from playwright.sync_api import expect

from devnet.browser.player import Player
from devnet.browser.weight import LIMIT_BYTES, first_load_bytes
from tests.browser.storage import plant, won_game


@pytest.mark.parametrize("path", ["/", "/quarry/"])
def test_the_first_load_is_at_most_60_kb_gzipped_and_all_our_own(new_page, bare_site, path):
    assert 20_000 < first_load_bytes(new_page(), bare_site.url + path) <= LIMIT_BYTES


def test_nothing_is_drawn_while_nothing_changes(visit):
    player = visit(reduced_motion="no-preference")
    player.flag(player.start().board.mines[0])
    frames = player.settle().frames
    for _ in range(2):
        expect(player.gauge("clock")).not_to_have_text(player.gauge("clock").text_content())
    assert player.frames == frames
    assert player.page.evaluate("document.getAnimations().length") == 0


def test_the_canvas_has_a_pixel_for_each_of_the_screen_and_follows_a_resize(visit):
    player = visit(touch=True, device_scale_factor=3)
    width = "document.querySelector('canvas').width"
    assert player.page.evaluate(width) == 3 * 390
    player.page.set_viewport_size({"width": 844, "height": 390})
    mine = player.settle().start().board.mines[0]
    assert player.page.evaluate(width) == 3 * 844
    player.flag(mine)
    assert player.game.flags == {mine}


def test_a_border_round_the_stage_does_not_stretch_the_canvas(visit):
    canvas = visit(device_scale_factor=2).page.locator("canvas")
    box = canvas.bounding_box()
    pixels = canvas.evaluate("canvas => [canvas.width, canvas.height]")
    assert pixels == [round(2 * box["width"]), round(2 * box["height"])]


def test_the_reticle_is_white_with_teal_round_it(visit):
    player = visit("/?seed=reticle&size=s&first=0", color_scheme="dark")
    player.start()
    assert (255, 255, 255) in player.colours(player.centre, 45)
    assert (53, 224, 203) in player.colours(player.centre, 110)


def test_the_theme_follows_the_system_until_one_is_chosen(visit):
    player = visit(color_scheme="dark")
    root, first = player.page.locator("html"), player.start().board.first
    expect(root).to_have_attribute("data-theme", "dark")
    assert player.colour_of(first, glyph=None) == "ink"
    player.page.emulate_media(color_scheme="light")
    expect(root).to_have_attribute("data-theme", "light")
    assert player.colour_of(first) == "white"
    player.page.get_by_role("button", name="Swap light and dark").click()
    player.page.reload()
    expect(root).to_have_attribute("data-theme", "dark")


def test_the_how_to_shows_on_a_first_visit_without_blocking_play(new_page, bare_site):
    player = Player(new_page(touch=True))
    player.page.goto(bare_site.url)
    expect(player.card).to_contain_text("Hold to dig")
    player.wait_for_board().start()
    expect(player.card).to_be_hidden()
    player.page.get_by_role("button", name="New").tap()
    player.page.reload()
    expect(player.wait_for_board().card).to_be_hidden()
    player.page.get_by_role("button", name="How to play").tap()
    expect(player.card).to_contain_text("Hold to dig")


def test_on_a_small_phone_a_win_opens_on_its_time(visit):
    player = visit("/quarry/?size=shallow", touch=True, viewport={"width": 320, "height": 480})
    player.clear(None)
    expect(player.card.locator("h2")).to_be_in_viewport(ratio=1)
    assert player.page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_phone_explains_the_words_of_a_hard_win_and_fits_its_card_on_its_side(visit, bare_site):
    player = visit(touch=True)
    page, meaning = player.page, player.page.get_by_role("dialog")
    page.get_by_role("button", name="Hard", exact=True).tap()
    expect(player.note).to_contain_text("Hard boards are forged")
    page.get_by_role("button", name="Cracked").tap()
    expect(meaning).to_contain_text("hard moments solved")
    player.hand.tap(player.centre)
    expect(meaning).to_have_count(0)
    expect(page.locator(".readout")).to_have_text("Dig anywhere to start")

    plant(page, bare_site.url, won_game("hard-160-28-600"))
    player.open(bare_site.url)
    expect(player.card.locator(".figures")).to_contain_text(re.compile(r"Cracked\d+"))
    for word, words in {"PURE": "no guess and no hint", "3BV": "fewest digs"}.items():
        player.card.get_by_role("button", name=word, exact=True).tap()
        expect(meaning).to_contain_text(words)
        expect(meaning).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")

    page.set_viewport_size({"width": 667, "height": 375})
    for part in player.card.locator("h2, .final > *, .figures dd, input, .button").all():
        expect(part).to_be_in_viewport(ratio=1)
    assert player.card.evaluate("card => card.scrollWidth <= card.clientWidth")


def test_on_a_phone_the_leaderboard_is_a_sheet(visit):
    page = visit(touch=True).page
    sheet = page.get_by_role("complementary", name="Leaderboard")
    expect(sheet).to_be_hidden()
    page.get_by_role("button", name="Ranks").tap()
    expect(sheet).to_be_in_viewport()
    page.get_by_role("button", name="Back to the game").tap()
    expect(sheet).to_be_hidden()


def test_localhost_is_sent_to_the_loopback_address_with_its_permalink(new_page, bare_site):
    page, path = new_page(), "/quarry/?seed=a%20b&size=deep"
    page.goto(bare_site.url.replace("127.0.0.1", "localhost") + path, wait_until="commit")
    page.wait_for_url(bare_site.url + path)
    expect(page.locator(".standing")).to_have_text("Practice")
