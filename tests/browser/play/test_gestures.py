"""Each of Orb's gestures, by mouse and by touch."""

import math
import time

import pytest
from playwright.sync_api import expect

from devnet.browser.hands import HOLD_SECONDS
from devnet.browser.lenses import dot
from devnet.waiting import wait_until

BOARD = "/?seed=gestures&size=s&first=0"
AMBER = (255, 194, 77)

both_hands = pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])


def started(visit, **options):
    player = visit(BOARD, **options)
    return player, player.start()


def stop_the_clock(player):
    """The page's timers then run only when told to, however slow the machine."""
    player.page.clock.install()
    player.page.clock.pause_at(time.time() + 60)


def turned(before, after):
    """The angle between the directions that faced the player in two poses."""
    return math.acos(min(1, dot(before[6:9], after[6:9])))


@both_hands
def test_the_first_tap_digs_then_taps_flag_and_holds_dig(visit, touch):
    player = visit("/?size=s", touch=touch)
    game = player.start()
    assert game.moves == [("dig", game.board.first)]
    assert max(range(160), key=lambda cell: game.sites[cell][2]) == game.board.first

    mine, safe = game.board.mines[0], game.certain().safe[0]
    player.hand.tap(player.point_of(mine))
    expect(player.gauge("mines")).to_have_text("27")
    assert player.colour_of(mine) == "amber"
    player.hand.hold(player.point_of(mine))
    assert not player.game.lost, "a flag guards its cell"
    player.hand.tap(player.point_of(mine))
    expect(player.gauge("mines")).to_have_text("28")

    player.hand.hold(player.point_of(safe))
    assert player.game.moves[-2:] == [("flag", mine), ("dig", safe)]


@both_hands
def test_a_hold_shows_its_progress_and_digs_before_it_is_let_go(visit, touch):
    player, game = started(visit, touch=touch)
    safe = game.certain().safe[0]
    point = player.point_of(safe)
    stop_the_clock(player)
    player.hand.down(point)

    def ring_after(ms):
        player.page.clock.run_for(ms)
        return player.colours(point, 70, wait=False)[AMBER]

    assert 0 == ring_after(50) < ring_after(130) < ring_after(150)
    assert len(player.game.moves) == 1
    player.page.clock.run_for(50)
    assert player.game.moves[1:] == [("dig", safe)]
    player.hand.up()
    assert len(player.game.moves) == 2


def test_a_right_click_digs(visit):
    player, game = started(visit)
    safe = game.certain().safe[0]
    player.hand.click(player.point_of(safe), "right")
    assert player.game.moves[1:] == [("dig", safe)]


@both_hands
def test_the_mode_button_and_f_swap_tap_and_hold(visit, touch):
    player, game = started(visit, touch=touch)
    mine, safe = game.board.mines[0], game.certain().safe[0]
    button = player.page.get_by_role("button", name="Flagging")
    button.tap() if touch else button.click()
    player.hand.tap(player.point_of(safe))
    player.hand.hold(player.point_of(mine))
    player.page.keyboard.press("f")
    player.hand.tap(player.point_of(mine))
    assert player.game.moves[1:] == [("dig", safe), ("flag", mine), ("flag", mine)]


@both_hands
def test_tapping_a_number_chords_once_its_flags_are_placed(visit, touch):
    player, game = started(visit, touch=touch)
    number = game.chordable()
    player.hand.tap(player.point_of(number))
    assert player.game.numbers == game.numbers

    player.flag(*game.mines_around(number))
    player.hand.tap(player.point_of(number))
    assert player.game.hidden_around(number) == game.mines_around(number)
    for cell in set(game.hidden_around(number)) - set(game.mines_around(number)):
        assert player.colour_of(cell) == "white"
    expect(player.gauge("guesses")).to_have_text("0")


@both_hands
def test_seven_pixels_make_a_drag_that_never_digs_and_six_do_not(visit, touch):
    player, game = started(visit, touch=touch)
    safe = game.certain().safe[0]
    x, y = player.point_of(safe)
    player.hand.drag((x, y), (x + 6, y))
    player.hand.tap((x, y))
    assert player.game.moves[1:] == [("flag", safe)] * 2

    before = player.pose
    stop_the_clock(player)
    player.hand.down((x, y))
    player.hand.move((x + 7.1, y))
    player.page.clock.run_for(1000)
    player.hand.up()
    player.page.clock.resume()
    assert turned(before, player.pose) > 0
    assert len(player.game.moves) == 3


@both_hands
def test_a_drag_turns_the_sphere_with_the_pointer_and_is_recorded(visit, touch):
    player, game = started(visit, touch=touch)
    x, y = player.centre
    player.hand.drag((x, y), (x + 60, y - 40))
    assert player.point_of(game.board.first) == pytest.approx((x + 60, y - 40), abs=3)

    player.flag(game.board.mines[0])
    assert player.game.recorded[-2][1:] == ("look", player.facing)


@both_hands
@pytest.mark.parametrize(("motion", "coasts"), [("no-preference", True), ("reduce", False)])
def test_a_fling_coasts_unless_motion_is_reduced(visit, touch, motion, coasts):
    player = visit("/?size=s", touch=touch, reduced_motion=motion)
    x, y = player.centre
    start = player.pose
    player.hand.drag((x, y), (x + 30, y))
    dragged = player.pose
    player.hand.drag((x, y), (x + 30, y), fling=True)
    ratio = turned(dragged, player.pose) / turned(start, dragged)
    assert ratio > 2 if coasts else ratio == pytest.approx(1)
    assert not player.started


def test_the_wheel_zooms_and_cells_are_still_hit(visit):
    player, game = started(visit)
    player.hand.wheel(player.centre, -300)
    wait_until(lambda: player.pose[9] > 1.4)
    player.flag(game.board.mines[0])
    assert player.game.flags == {game.board.mines[0]}
    player.hand.wheel(player.centre, 600)
    wait_until(lambda: player.pose[9] < 1)


def test_a_pinch_zooms_and_never_digs(visit):
    player = visit("/?size=s", touch=True)
    player.hand.pinch(player.centre, 80, 160)
    assert player.pose[9] == pytest.approx(2, rel=0.01)
    x, y = player.centre
    player.hand.down((x - 40, y), (x + 40, y))
    time.sleep(HOLD_SECONDS)
    player.hand.up()
    player.hand.pinch(player.centre, 160, 80)
    assert player.pose[9] == pytest.approx(1, rel=0.01)
    assert not player.started
    assert player.page.evaluate("visualViewport.scale") == 1


def test_a_zoom_lasts_into_the_next_game_of_that_size(visit):
    player = visit("/?size=s")
    player.page.keyboard.press("+")
    player.start()
    player.page.keyboard.press("r")
    assert player.wait_for_board().pose[9] == pytest.approx(1.2)
    player.page.keyboard.press("2")
    assert player.wait_for_board().pose[9] == 1


def test_on_a_phone_a_huge_sphere_starts_with_cells_that_a_finger_can_hit(visit):
    player = visit("/?size=x", touch=True)
    game = player.start()
    find, first = player.locate(), game.board.first
    gaps = [math.dist(find(first)[0], find(cell)[0]) for cell in game.board.neighbours(first)]
    assert player.pose[9] > 1.3
    assert max(gaps) > 24
    player.hand.pinch(player.centre, 200, 100)
    assert player.pose[9] < 1


def test_a_drag_with_the_right_button_does_not_dig(visit):
    player = visit("/?size=s")
    x, y = player.centre
    player.hand.down((x, y), button="right")
    player.hand.move((x + 30, y))
    player.hand.up(button="right")
    assert not player.settle().started
