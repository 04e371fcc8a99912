"""`orbview solve`: the certainly safe cells and certain mines of each position in a file."""

import argparse
import string
from collections.abc import Mapping

import game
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
    solution = game.solve(
        text_field(question, "game"),
        text_field(question, "seed"),
        [_number(cell, shown) for cell, shown in enumerate(text_field(question, "numbers"))],
        mesh_field(question),
    )
    return {"safe": solution.safe, "mines": solution.mines, "hard_moment": solution.hard_moment}


def _number(cell: int, shown: str) -> int | None:
    if shown == ".":
        return None
    if shown not in _DIGITS:
        raise BadRequest(f'"numbers" has {shown!r} for cell {cell}; use a digit, or . if hidden')
    return int(shown, 36)
