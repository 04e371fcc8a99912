"""The pages round Orb's surfaces: the picker, addresses, and the solid at a win."""

import io

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

from devnet.browser.player import Player, name_colour
from tests.browser.posting import cut_off, press
from tests.browser.storage import plant, won_game
from tests.browser.surfaces import pick

NARROW = {"width": 320, "height": 568}
NO_WEBGL = """{
  const get = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind) {
    return kind === "2d" ? get.call(this, kind) : null;
  };
}"""


def sizes(page):
    return page.get_by_role("group", name="Size").get_by_role("button")


def test_a_surface_is_picked_on_a_narrow_phone_and_no_game_is_lost(visit):
    player = visit("/?size=x&first=nine", touch=True, viewport=NARROW)
    page, menu = player.page, player.page.get_by_role("dialog")
    expect(player.note).to_contain_text("no board with first=nine")
    for button in page.locator(".choices button").all():
        expect(button).to_be_in_viewport(ratio=1)
    sphere = player.start()
    pick(page, "Sphere")
    assert player.game.board == sphere.board

    page.get_by_role("button", name="Surface: Sphere").press("Enter")
    expect(menu.locator(".surface-option")).to_have_count(5)
    expect(menu.locator(".surface-option").last).to_be_in_viewport(ratio=1)
    expect(menu.get_by_role("button", name="Sphere")).to_be_focused()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Surface: Klein bottle")).to_be_focused()
    expect(sizes(page)).to_have_text(["Small", "Medium"])
    expect(player.note).to_contain_text("You left a game unfinished (Huge sphere).")
    expect(page).to_have_title("Orb · no-guess Minesweeper on a Klein bottle")
    for key in "14":
        page.keyboard.press(key)
    page.reload()
    bottle = player.wait_for_board().start()
    assert bottle.board.game.id == "klein-pure-200-36"

    page.go_back()
    expect(sizes(page)).to_have_count(4)
    assert player.wait_for_board().game.board == sphere.board
    page.go_forward()
    expect(sizes(page)).to_have_count(2)
    assert player.wait_for_board().game.board == bottle.board


def open_win(page, site, game_id):
    plant(page, site.url, won_game(game_id))
    page.goto(site.url)
    expect(page.locator(".stage-card")).to_contain_text("CLEARED")
    return Player(page)


def picture(player):
    room = player.settle().page.locator(".showcase > div").first.bounding_box()
    return Image.open(io.BytesIO(player.page.screenshot(clip=room))).convert("RGB")


def differ(one, other):
    return ImageChops.difference(one, other).getbbox() is not None


@pytest.mark.parametrize(
    "game_id",
    [
        "klein-pure-200-36",
        pytest.param("torus-pure-160-28", marks=pytest.mark.long),
        pytest.param("proj-pure-160-28", marks=pytest.mark.long),
    ],
)
def test_a_win_shows_a_solid_that_turns_above_its_card(new_page, bare_site, game_id):
    player = open_win(new_page(touch=True), bare_site, game_id)
    page, solid = player.page, player.page.locator(".solid")
    expect(solid).to_be_visible()
    expect(page.locator("canvas.board")).to_be_hidden()
    expect(player.card.get_by_role("button", name="New game")).to_be_in_viewport(ratio=1)
    first = picture(player)
    colours = first.getcolors(first.width * first.height)
    assert sum(count for count, colour in colours if name_colour(colour) == "teal") > 1000

    page.keyboard.press("ArrowRight")
    assert differ(first, keyed := picture(player))
    x, y = player.centre
    player.hand.drag((x, y - 40), (x, y + 40))
    assert differ(keyed, picture(player))

    page.set_viewport_size({"width": 390, "height": 664})
    opening = page.locator(".opening").bounding_box()
    assert picture(player).height > opening["height"] - 10, "the switch should stand beside it"

    press(page, "Board")
    expect(page.locator("canvas.board")).to_be_visible()
    expect(solid).to_be_hidden()
    press(page, "Solid")
    press(page, "New game")
    expect(page.locator(".solid, .showcase")).to_have_count(0)
    assert player.wait_for_board().start().board.game.id == game_id


@pytest.mark.long
def test_a_solid_spins_until_it_is_touched(new_page, bare_site):
    player = open_win(new_page(reduced_motion="no-preference"), bare_site, "torus-pure-160-28")
    expect(player.page.locator(".solid")).to_be_visible()
    player.page.wait_for_function("(from) => frameWatch.drawn > from + 40", arg=player.frames)
    player.page.keyboard.press("ArrowUp")
    player.page.wait_for_function("() => !frameWatch.pending", polling=50)


@pytest.mark.long
@pytest.mark.parametrize("fault", ["no WebGL", "no code"])
def test_without_its_solid_a_win_keeps_its_board_and_card(new_page, bare_site, fault):
    page = new_page()
    if fault == "no WebGL":
        page.add_init_script(NO_WEBGL)
    else:
        page.route("**/assets/showcase-*", cut_off)
        page.route("**/assets/menu-*", cut_off)
    player = open_win(page, bare_site, "torus-pure-160-28")
    if fault == "no WebGL":
        expect(page.locator(".showcase")).to_contain_text("needs WebGL 2")
    else:
        press(page, "Surface: Torus")
        expect(player.note).to_contain_text("The list of surfaces could not be loaded")
    expect(page.locator("canvas.board")).to_be_visible()
    assert len(player.parked) == 1
