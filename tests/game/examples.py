"""The published vectors, and ways to hand small made-up boards to the engine."""

import json
from pathlib import Path

import game
from game.rules import bbbv, layout_of
from game.solver.certain import certain_cells

VECTORS = Path(__file__).parents[1] / "vectors"


def vectors(*names):
    return [
        json.loads(line)
        for name in names
        for line in (VECTORS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    ]


def board_of(row):
    return game.make_board(row["game"], row["seed"], row["first"], row["mesh"])


def lists_of(surface):
    return [surface.neighbours(cell) for cell in range(surface.cells)]


def solve_shown(surface, total, shown):
    return certain_cells(surface, total, [shown.get(cell) for cell in range(surface.cells)])


def laid_board(surface, mines, first):
    """A board with its mines where the test wants them."""
    layout = layout_of(surface, mines)
    kind = game.Game("test", "test", "Test", surface.cells, len(mines), 0, ("grid",))
    return game.Board(
        kind, "", first, "grid", tuple(mines), bbbv(surface, layout), 0, 1, 0, surface, layout
    )


def replay_of(moves):
    """From `(action name, cell)` pairs."""
    return game.decode(game.encode((0, game.Action[name.upper()], cell) for name, cell in moves))
