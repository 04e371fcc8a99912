"""Opens the files that a command is given; `-` is standard input."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from io import BufferedReader
from pathlib import Path
from typing import cast

from indexer.errors import UserError
from indexer.scores.json_text import json_values


def describe(name: str) -> str:
    """What to call a file in a message."""
    return "standard input" if name == "-" else name


def read_json_values(name: str) -> Iterator[tuple[int, object]]:
    """The line number and value of each top-level JSON value."""
    return json_values(read_bytes(name), describe(name))


def read_bytes(name: str, most: int = -1) -> bytes:
    with open_binary(name) as file, _reading(name):
        return file.read(most)


def open_binary(name: str) -> AbstractContextManager[BufferedReader]:
    """A file, or for `-` standard input, which is left open."""
    if name != "-":
        with _reading(name):
            return Path(name).open("rb")
    if sys.stdin is None:
        raise UserError("cannot read standard input: it is closed")
    return nullcontext(cast(BufferedReader, sys.stdin.buffer))


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot read {describe(name)}: {error.strerror}") from None
