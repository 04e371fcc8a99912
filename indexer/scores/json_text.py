"""Reads JSON as people save it: any Unicode encoding, line ending and layout."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from indexer.errors import UserError

# Besides JSON's own white space: the byte order marks left inside concatenated files, the record
# separator of JSON text sequences, and what editors and web pages put at the ends of lines.
_BETWEEN_VALUES = re.compile(r"[\s\ufeff\u200b\x1a\x1e]*")
_EXCERPT = 24
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]')
_KEPT_DEPTH = 100


def json_values(
    data: bytes, name: str, make_object: Callable[[list[tuple[str, Any]]], object] | None = None
) -> Iterator[tuple[int, object]]:
    """Yield the line number and value of each top-level JSON value. `name` is for messages.

    One document, JSON Lines and a run of pretty-printed values all read alike. Anything else
    raises `UserError`, naming the line and the cause.
    """
    text = decode_text(data, name)
    decoder = json.JSONDecoder(parse_float=_number, object_pairs_hook=make_object)
    line, counted, end = 1, 0, 0
    while (start := _skip_space(text, end)) < len(text):
        line += text.count("\n", counted, start)
        counted = start
        where = f"{name}, line {line}"
        try:
            value, end = _decode(decoder, text, start)
        except json.JSONDecodeError as error:
            raise UserError(_explain(error, name, line)) from None
        except RecursionError:
            raise UserError(f"{where}: the JSON is nested too deeply") from None
        except ValueError:
            raise UserError(f"{where}: a number has too many digits") from None
        yield line, value


def _decode(decoder: json.JSONDecoder, text: str, start: int) -> tuple[object, int]:
    """What is too deep for the decoder becomes null, so that it spoils only its own record."""
    try:
        return decoder.raw_decode(text, start)
    except RecursionError:
        kept, depth, mark = [], 0, start
        for token in _STRING_OR_BRACKET.finditer(text, start):
            if token[0] in "[{":
                depth += 1
                if depth == _KEPT_DEPTH:
                    kept.append(text[mark : token.start()] + "null")
            elif token[0] in "]}":
                if depth == _KEPT_DEPTH:
                    mark = token.end()
                depth -= 1
                if depth == 0:
                    with suppress(json.JSONDecodeError):
                        return decoder.decode("".join(kept) + text[mark : token.end()]), token.end()
                    break
        raise


def _number(text: str) -> int | float:
    """JSON has one kind of number, and some tools save 60 as 60.0."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _skip_space(text: str, position: int) -> int:
    space = _BETWEEN_VALUES.match(text, position)
    return space.end() if space else position


def _explain(error: json.JSONDecodeError, name: str, first_line: int) -> str:
    if not error.doc[error.pos :].strip():
        return f"{name}, line {first_line}: the file ends in the middle of a JSON value"
    place = f"{name}, line {error.lineno}, column {error.colno}"
    message = f"{place}: not JSON: {_cause(error)}"
    if error.lineno != first_line:
        message += f" (in the value that starts on line {first_line})"
    return message


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("#", "//", "/*")):
        return "remove this comment"
    if rest.startswith("```"):
        return "remove this Markdown fence"
    if rest.startswith(("'", "\u201c", "\u2018")):
        return 'text needs straight double quotes (")'
    if before.endswith(",") and rest.startswith(("]", "}")):
        return f"remove the comma before {rest[0]}"
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return f"{cause}, at {rest[:_EXCERPT].splitlines()[0]!r}"


def decode_text(data: bytes, name: str) -> str:
    encoding = json.detect_encoding(data)
    try:
        return _unix_lines(data.decode(encoding))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        line = _unix_lines(before).count("\n") + 1
        raise UserError(
            f"{name}, line {line}: not valid {error.encoding.upper()} text"
            f" (byte 0x{error.object[error.start]:02x}); save the file as UTF-8"
        ) from None


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
