"""Quarry's own controls and looks. The rest of its page is Orb's."""

import pytest
from playwright.sync_api import expect

BOARD = "/quarry/?seed=controls&size=seam&first=66"

both_hands = pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])


@both_hands
def test_a_tap_digs_and_a_hold_flags_through_to_a_pure_clear(visit, touch):
    player = visit("/quarry/?size=seam", touch=touch)
    game = player.start()
    assert game.numbers[game.board.first] == 0
    expect(player.gauge("discarded")).to_have_text(str(game.board.discarded))
    player.hand.hold(player.point_of(game.board.mines[0]))
    expect(player.gauge("mines")).to_have_text("21")

    player.clear(None)
    expect(player.card).to_contain_text("CLEARED — PURE")
    assert [parked["record"]["game"] for parked in player.parked] == ["pure-12x12-22"]


def test_a_right_click_flags_but_not_before_the_first_dig(visit):
    player = visit(BOARD)
    player.hand.click(player.centre, "right")
    assert not player.settle().started
    mine = player.start().board.mines[0]
    player.hand.click(player.point_of(mine), "right")
    assert player.game.moves[1:] == [("flag", mine)]


@pytest.mark.parametrize("way", ["tap", "middle", "left then right", "right then left"])
def test_a_number_chords(visit, way):
    player = visit(BOARD)
    game = player.start()
    number = game.chordable()
    for mine in game.mines_around(number):
        player.hand.click(player.point_of(mine), "right")
    point, made = player.point_of(number), len(player.game.moves)
    if way == "tap":
        player.hand.tap(point)
    elif way == "middle":
        player.hand.click(point, "middle")
    else:
        buttons = way.split(" then ")
        for button in buttons:
            player.hand.down(point, button=button)
        for button in buttons:
            player.hand.up(button=button)
    assert player.settle().game.moves[made:] == [("chord", number)]
    assert player.game.hidden_around(number) == game.mines_around(number)


@pytest.mark.parametrize(("touch", "digs"), [(False, True), (True, False)], ids=["mouse", "touch"])
def test_a_mouse_may_slip_within_its_cell_where_the_board_cannot_pan(visit, touch, digs):
    player = visit(BOARD, touch=touch)
    safe = player.start().certain().safe[0]
    x, y = player.point_of(safe)
    player.hand.drag((x, y), (x + 60, y))
    assert len(player.settle().game.moves) == 1, "leaving the cell takes the click back"
    player.hand.drag((x - 6, y), (x + 6, y))
    assert player.settle().game.moves[1:] == [("dig", safe)] * digs


def test_a_hint_near_the_foot_of_the_board_is_not_covered_by_its_note(visit):
    player = visit("/quarry/?seed=controls&size=deep&first=200")
    game = player.start()
    player.page.keyboard.press("h")
    low = [cell for cell in game.certain().safe if cell >= 12 * 16]
    assert low
    expect(player.note).to_contain_text("safe")
    find = player.locate()
    assert all(find(cell)[1] for cell in low)


def test_a_loss_leaves_expert_as_large_as_its_card_allows(visit):
    player = visit("/quarry/?seed=controls&size=expert&first=200")
    player.dig(player.start().certain().mines[0])
    expect(player.card).to_contain_text("THAT WAS A MINE")
    find = player.locate()
    assert find(1)[0][0] - find(0)[0][0] >= 20
    expect(player.card.get_by_role("button", name="Retry")).to_be_in_viewport(ratio=1)


def test_the_note_about_a_guess_goes_with_the_next_dig(visit):
    player = visit(BOARD)
    player.dig(player.start().lucky_cell())
    expect(player.note).to_contain_text("That was a guess")
    player.dig(player.game.certain().safe[0])
    expect(player.note).to_be_hidden()


def test_both_buttons_on_a_hidden_cell_do_nothing(visit):
    player = visit(BOARD)
    point = player.point_of(player.start().board.mines[0])
    player.hand.down(point, button="right")
    player.hand.down(point)
    player.hand.up(button="right")
    player.hand.up()
    assert len(player.settle().game.moves) == 1


def test_a_chord_on_a_wrong_flag_loses_crosses_it_out_and_shows_mines_faintly(visit):
    player = visit(BOARD)
    game = player.start()
    number = game.chordable()
    missed, *others = game.mines_around(number)
    wrong = min(set(game.hidden_around(number)) - set(game.board.mines))
    unfound = min(set(game.board.mines) - set(game.certain().mines))
    player.flag(wrong, *others)
    player.hand.tap(player.point_of(number))

    expect(player.card).to_contain_text("A FLAG WAS WRONG")
    expect(player.card).to_contain_text("The ringed flag was on a safe cell")
    ticks = [cell for cell in game.certain().safe if cell != wrong]
    expect(player.card).to_contain_text(f"The {len(ticks)} ticked cells")
    assert {player.colour_of(cell) for cell in ticks} == {"teal"}
    assert player.colour_of(missed, glyph="white") == "red"
    assert (192, 13, 48) in player.colours(player.point_of(wrong), 6), "the cross"

    def darkest(cell):
        return min(map(sum, player.colours(player.point_of(cell), 5)))

    assert sum((21, 25, 54)) + 100 < darkest(unfound) < darkest(game.lucky_cell()) - 50


def test_the_button_f_and_space_swap_the_mode(visit):
    player = visit(BOARD)
    mine = player.start().board.mines[0]
    mode = player.page.locator(".mode")
    player.page.get_by_role("button", name="Digging").click()
    player.hand.tap(player.point_of(mine))
    assert player.game.flags == {mine}
    for key, expected in [("F", "Digging"), (" ", "Flagging"), ("f", "Digging")]:
        player.page.keyboard.press(key)
        expect(mode).to_contain_text(expected)


def test_digits_choose_the_level_and_r_starts_again(visit):
    player = visit("/quarry/")
    for key, level in enumerate(["9x9-10", "12x12-22", "16x14-40", "30x16-99"], start=1):
        player.page.keyboard.press(str(key))
        game = player.start()
        assert game.board.game.id == f"pure-{level}"
    player.page.keyboard.press("R")
    expect(player.gauge("discarded")).to_have_text("–")  # noqa: RUF001
    again = player.start().board
    assert again.game == game.board.game
    assert again.seed != game.board.seed


def test_arrows_and_enter_play_through_the_reticle(visit):
    player = visit(BOARD)
    keyboard = player.page.keyboard
    keyboard.press("Enter")
    safe = player.game.certain().safe[0]
    row, column = divmod(safe, 12)
    for key in ["Up"] * 12 + ["Left"] * 12 + ["Down"] * row + ["Right"] * column:
        keyboard.press(f"Arrow{key}")
    expect(player.page.locator(".spoken")).to_contain_text(f"Row {row + 1}, column {column + 1}")
    keyboard.press("Enter")
    assert player.game.moves[1:] == [("dig", safe)]


def test_on_a_phone_deep_fits_and_expert_pans_and_zooms(visit):
    player = visit("/quarry/?size=deep", touch=True)
    player.start()
    find = player.locate()
    assert all(find(corner)[1] for corner in (0, 15, 208, 223))

    player.page.get_by_role("button", name="Expert").tap()
    player.start()
    assert not player.locate()(0)[1]
    corners = [cell for cell in (0, 29, 450, 479) if player.game.numbers[cell] is None]
    player.flag(*corners)
    assert player.game.flags == set(corners)
    player.hand.pinch(player.centre, 300, 60)
    find = player.locate()
    assert all(find(corner)[1] for corner in (0, 29, 450, 479))
    assert player.page.evaluate("document.documentElement.scrollWidth") == 390
