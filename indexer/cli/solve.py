"""`orbview solve`: the certainly safe cells and certain mines of each position in a file."""

import argparse
import string
from collections.abc import Mapping
from dataclasses import asdict

import game
from game.catalog import require_game
from game.errors import BadRequest
from indexer.cli.batch import Question, answer_each, mesh_field, text_field
from indexer.cli.compiling import compile_if_needed

_DIGITS = string.digits + string.ascii_letters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="JSON Lines with game, seed, numbers (a digit for each open cell, . for each hidden"
        " one) and optionally mesh; - is standard input",
    )


def main(args: argparse.Namespace) -> int:
    compile_if_needed()
    return answer_each(args.file, _answer)


def _answer(question: Question) -> Mapping[str, object]:
    kind, mesh = require_game(text_field(question, "game")), mesh_field(question)
    mesh = kind.default_mesh if mesh is None else mesh
    solution = game.solve(
        kind.id,
        text_field(question, "seed"),
        [_number(cell, shown) for cell, shown in enumerate(text_field(question, "numbers"))],
        mesh,
    )
    return {"mesh": mesh, **asdict(solution)}


def _number(cell: int, shown: str) -> int | None:
    if shown == ".":
        return None
    if shown not in _DIGITS:
        raise BadRequest(f'"numbers" has {shown!r} for cell {cell}; use a digit, or . if hidden')
    return int(shown, 36)
