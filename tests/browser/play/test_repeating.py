"""The surfaces on which a cell can show more than once, played by pointer and by keyboard."""

import pytest
from playwright.sync_api import expect

from devnet.browser.player import name_colour

SIZES = {"torus": "ts", "klein": "ks", "projective": "ps", "double-torus": "hs"}
ON_A_PHONE = {"klein", "projective"}


def shown_twice(player, cells):
    """One of these cells that has two copies within reach, and where they are."""
    copies = player.locate_copies()
    for cell in cells:
        points = [point for point, reachable in copies(cell) if reachable]
        if len(points) > 1:
            return cell, points[0], points[-1]
    raise AssertionError("none of the cells shows twice")


def colours_at(player, point):
    return set(map(name_colour, player.colours(point, 5)))


def pictures_at(player, points):
    return [player.colours(point, 30) for point in points]


@pytest.mark.parametrize("surface", SIZES)
def test_the_copies_of_a_cell_act_as_one(visit, surface):
    player = visit(f"/?seed=copies&size={SIZES[surface]}", touch=surface in ON_A_PHONE)
    page, (x, y) = player.page, player.centre
    page.keyboard.press("?")
    expect(player.card).to_contain_text("the whole")
    page.keyboard.press("Escape")
    game = player.start()
    assert game.board.first == player.facing

    for _ in range(2):
        player.hand.drag((x + 150, y + 200), (x - 150, y - 180))
    mine, near, far = shown_twice(player, game.board.mines)
    if not player.touch:
        before = pictures_at(player, (near, far))
        player.hand.move(near)
        assert all(a != b for a, b in zip(before, pictures_at(player, (near, far)), strict=True))
    player.hand.tap(far)
    assert player.game.flags == {mine}
    assert "amber" in colours_at(player, near) & colours_at(player, far)

    pose = player.pose
    page.reload()
    assert player.wait_for_board().pose == pytest.approx(pose)
    player.hand.tap(near)
    assert player.game.flags == set()

    before = player.facing
    page.keyboard.press("ArrowDown")
    cell = player.facing
    assert cell in game.board.neighbours(before)
    expect(page.locator(".spoken")).to_contain_text(f"Cell {cell}:")
    page.keyboard.press("h")
    expect(player.note).to_be_visible()
    hinted = player.facing
    page.keyboard.press("Enter")
    assert hinted in game.certain().safe
    assert [move[1:] for move in player.game.recorded[-2:]] == [("look", hinted), ("dig", hinted)]

    player.hand.hold(player.point_of(mine))
    expect(player.card).to_have_attribute("data-kind", "loss")
    assert player.game.lost


@pytest.mark.long
@pytest.mark.parametrize("touch", [False, True])
@pytest.mark.parametrize("size", SIZES.values())
def test_each_surface_can_be_cleared_by_pointer(visit, size, touch):
    player = visit(f"/?size={size}", touch=touch)
    assert player.clear(bbbv_per_second=None).won
    expect(player.card).to_contain_text("CLEARED — PURE")


@pytest.mark.long
@pytest.mark.parametrize("size", SIZES.values())
def test_the_marker_goes_to_a_cell_that_has_no_copy_in_sight(visit, size):
    player = visit(f"/?seed=marker&size={size}", touch=True)
    game, _ = player.play_until(lambda game, _: len(game.hidden) < len(game.board.mines) + 4)
    marker = player.page.locator(".far-marker")
    for _ in range(6):
        player.page.keyboard.press("+")
    x, y = player.centre
    for _ in range(20):
        player.settle()
        if marker.is_visible():
            break
        player.hand.drag((x + 60, y + 150), (x - 60, y - 150))
    out_of_sight = {cell for cell in game.hidden if not player.points_of(cell)}
    marker.click()
    assert player.facing in out_of_sight

    for _ in range(12):
        player.page.keyboard.press("-")
    if size != "hs":  # in the disk, some cell is always too small to read
        player.page.set_viewport_size({"width": 1000, "height": 700})
        expect(marker).to_be_hidden()


@pytest.mark.long
@pytest.mark.parametrize("size", SIZES.values())
def test_a_fling_coasts_and_turning_the_phone_keeps_the_place(visit, size):
    player = visit(f"/?seed=turn&size={size}", touch=True, reduced_motion="no-preference")
    game = player.start()
    x, y = player.centre
    frames = player.frames
    player.hand.drag((x, y + 18), (x, y - 18), fling=True)
    assert player.settle().frames > frames + 5
    cell = player.facing
    assert cell != game.board.first

    player.page.set_viewport_size({"width": 844, "height": 390})
    assert player.facing == cell
    player.flag(*game.board.mines[:3])
    assert player.game.flags == set(game.board.mines[:3])
