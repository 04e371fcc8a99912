import hashlib
from datetime import date, timedelta
from itertools import pairwise

import pytest

import game
from game import Action
from game.daily.calendar import daily_game
from tests.game.examples import lists_of, vectors
from tests.game.plain.solver import show


def test_the_pinned_dates_have_their_boards_for_ever():
    lines = vectors("daily-boards")
    assert any(not line["seed"].endswith("-1") for line in lines)
    for line in lines:
        board = game.make_daily(line["date"])
        mines = hashlib.sha256(",".join(map(str, board.mines)).encode()).hexdigest()[:16]
        found = {"game": board.game.id, "seed": board.seed, "first": board.first}
        assert line == {"date": line["date"], **found, "bbbv": board.bbbv, "mines": mines}
        assert board.bbbv >= max(25, board.game.bbbv_floor)


def test_a_week_has_every_closed_surface_and_none_on_two_days_running():
    games = [daily_game(str(date(2026, 12, 28) + timedelta(days))) for days in range(8)]
    assert len({each.surface for each in games}) == 5
    assert all(one.surface != other.surface for one, other in pairwise(games))
    assert all("small" in each.name.lower() and not each.hard for each in games)


@pytest.mark.parametrize(
    "text", ["2026-02-29", "0000-01-01", "20261225", "2026-W52-5", "2026-12-25\n", "2026-1-5", ""]
)
def test_what_is_not_a_date_is_refused(text):
    with pytest.raises(game.BadRequest, match="YYYY-MM-DD"):
        game.make_daily(text)


def result_of(board, moves):
    return game.judge_daily(board, game.decode(game.encode((0, *move) for move in moves)))


def test_a_mine_costs_one_guess_however_often_it_is_dug_or_unflagged():
    board = game.make_daily("2026-12-25")
    dig, flag = (Action.DIG, board.mines[0]), (Action.FLAG, board.mines[0])
    moves = [(Action.DIG, board.first), dig, dig, flag, dig]
    assert result_of(board, moves) == game.DailyResult(game.Ending.STOPPED_SHORT, 1, 1, 15_000)


def test_a_cell_that_follows_from_a_mine_that_was_hit_is_no_guess():
    board = game.make_daily("2026-12-25")
    around, mines = lists_of(board.surface), set(board.mines)
    opening = (Action.DIG, board.first)
    shown = show(around, mines, {}, [board.first])
    numbers = [shown.get(cell) for cell in range(len(around))]
    provable = game.solve(board.game.id, board.seed, numbers).safe
    mine, beside = next(
        (mines.intersection(around[one]).pop(), cell)
        for one in shown
        for cell in around[one]
        if shown[one] == 1 and cell not in {*shown, *mines, *provable}
    )
    assert result_of(board, [opening, (Action.DIG, beside)]).guesses == 1
    assert result_of(board, [opening, (Action.DIG, mine), (Action.DIG, beside)]).guesses == 1
