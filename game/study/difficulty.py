"""How many hard moments Orb's boards have."""

from statistics import median

from game.board import make_board
from game.catalog import GAMES, ORB
from game.study import Progress

ORB_GAMES = tuple(game for game in GAMES.values() if game.site == ORB)


def median_hard_totals(boards: int, progress: Progress) -> dict[str, float]:
    """The median for each game id. A hard game climbs from the same seeds as its normal one."""
    medians = {}
    for game in ORB_GAMES:
        totals = []
        for index in range(boards):
            totals.append(make_board(game.id, f"analyse-{index}", index % game.cells).hard_total)
            progress(1)
        medians[game.id] = float(median(totals))
    return medians
