"""Answers a file of JSON questions, a line out for each one in."""

import json
import sys
from collections.abc import Callable, Mapping

from game.errors import BadRequest, GameError, Undecided
from indexer.cli.files import describe, read_json_values
from indexer.errors import UserError

Question = Mapping[str, object]


def answer_each(name: str, answer: Callable[[Question], Mapping[str, object]]) -> int:
    """Print each object of the file with its answer's fields added. Returns the exit status.

    A question past the solver's limit gets `"undecided": true`, and the status is then 1.
    """
    status = answered = 0
    for line, value in read_json_values(name):
        for item, question in enumerate(value if isinstance(value, list) else [value], 1):
            where = f"{describe(name)}, line {line}"
            if isinstance(value, list):
                where += f", item {item}"
            if not isinstance(question, dict):
                raise UserError(f"{where}: expected a JSON object, found {_brief(question)}")
            try:
                found = answer(question)
            except Undecided as error:
                print(f"orbview: {where}: {error}", file=sys.stderr)
                found, status = {"undecided": True}, 1
            except GameError as error:
                raise UserError(f"{where}: {error}") from None
            print(json.dumps({**question, **found}, separators=(",", ":")))
            answered += 1
    if not answered:
        raise UserError(f"{describe(name)} is empty")
    return status


def text_field(question: Question, key: str) -> str:
    value = _required(question, key)
    if not isinstance(value, str):
        raise BadRequest(f'"{key}" must be text in quotes, not {_brief(value)}')
    return value


def integer_field(question: Question, key: str) -> int:
    value = _required(question, key)
    if isinstance(value, bool) or not isinstance(value, int):
        raise BadRequest(f'"{key}" must be a whole number, not {_brief(value)}')
    return value


def mesh_field(question: Question) -> str | None:
    # The only optional key, so the only one whose misspelling would pass for a default.
    for key in question:
        if key != "mesh" and key.strip().casefold() == "mesh":
            raise BadRequest(f'{_brief(key)} must be spelt "mesh"')
    return None if question.get("mesh") is None else text_field(question, "mesh")


def _required(question: Question, key: str) -> object:
    if key not in question:
        raise BadRequest(f'"{key}" is missing')
    return question[key]


def _brief(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 40 else text[:40] + "…"
