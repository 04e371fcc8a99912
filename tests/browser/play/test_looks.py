"""What the page records of keyboard play, as the signals read it."""

import itertools

import pytest
from playwright.sync_api import expect

from devnet.waiting import wait_until
from game.replay.codec import Action, Replay
from game.signals.measure import measure_board
from game.signals.thresholds import FEWEST_MOVES, Signal, signals_of


def unfinished(game):
    """The cells that `n` visits, in its order."""
    full = [c for c, n in enumerate(game.numbers) if n and n == len(game.hidden_around(c))]
    done = game.flags.union(*map(game.hidden_around, full))
    return [cell for cell in game.hidden if cell not in done]


def play_by_keys(player, most_moves):
    """Without waiting for the page to draw, so that keys come faster than frames."""
    keyboard = player.page.keyboard
    keyboard.press("Enter")
    game = player.game
    cell = game.board.first
    moves = 1
    while not game.won and moves < most_moves:
        moves += 1
        certain, stops = game.certain(), unfinished(game)
        for stop in sorted(stops, key=lambda stop, start=cell: (stop <= start, stop)):
            keyboard.press("n")
            if stop in certain.safe or stop in certain.mines:
                break
        keyboard.press("Enter" if stop in certain.safe else "m")
        game.apply("dig" if stop in certain.safe else "flag", cell := stop)
    wait_until(lambda: len(player.game.moves) == moves)
    return player.game


def replay_of(game):
    times = [0, *(ms for ms, _, _ in game.recorded)]
    codes = [cell * 4 + Action[action.upper()] for _, action, cell in game.recorded]
    return Replay([after - before for before, after in itertools.pairwise(times)], codes)


def test_a_move_by_key_follows_a_look_at_its_cell(visit):
    game = play_by_keys(visit("/?seed=keys&size=s"), most_moves=8)
    assert len({cell for _, cell in game.moves}) == 8
    for (_, before, facing), (_, action, cell) in itertools.pairwise(game.recorded):
        assert action == "look" or (before, facing) == ("look", cell)


@pytest.mark.long
def test_a_long_keyboard_clear_has_no_move_out_of_sight(visit):
    player = visit("/?seed=keys&size=l")
    game = play_by_keys(player, most_moves=600)
    expect(player.card).to_contain_text("CLEARED — PURE")
    measures = measure_board(game.board, replay_of(game))
    assert (measures.unseen, measures.moves >= FEWEST_MOVES) == (0, True)
    assert Signal.OUT_OF_SIGHT not in signals_of(measures)
