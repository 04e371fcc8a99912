"""The rules of a score record, on any site. A PDS enforces none of them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import regex

from indexer.scores.syntax import COLLECTION, parse_datetime

__all__ = ["COLLECTION", "LeaderboardKey", "NotAScore", "Score", "parse_score"]

# A fraction may be of any length, and a leaderboard shows a hundred dates.
_BEYOND_NANOSECONDS = re.compile(r"(?<=\.[0-9]{9})[0-9]+")
_GRAPHEME = regex.compile(r"\X")


class NotAScore(ValueError):
    """The record breaks a rule, which the message names."""


class LeaderboardKey(NamedTuple):
    """What makes scores comparable. A game or unit that is absent is the empty string."""

    site: str
    game: str
    unit: str
    higher_is_better: bool

    @property
    def topic(self) -> tuple[str, str]:
        return self.site, self.game


class Score(NamedTuple):
    site: str
    game: str | None
    unit: str | None
    higher_is_better: bool
    value: int
    created_at: str  # as the player wrote it, to the nanosecond
    created: int
    detail: str | None
    names_direction: bool  # false if `higher_is_better` is only the default

    @property
    def leaderboard(self) -> LeaderboardKey:
        return LeaderboardKey(self.site, self.game or "", self.unit or "", self.higher_is_better)


def parse_score(record: object) -> Score:
    """Read a record decoded from JSON, or raise `NotAScore`. Unknown fields are fine."""
    if not isinstance(record, dict):
        raise NotAScore("the record is not a readable JSON object")
    if record.get("$type", COLLECTION) != COLLECTION:
        raise NotAScore(f"$type is not {COLLECTION}")
    site = _text(record, "site", 32)
    if site is None:
        raise NotAScore("site is missing")
    if "value" not in record:
        raise NotAScore("value is missing")
    value = record["value"]
    if isinstance(value, str):
        raise NotAScore("value is not an integer, but text")
    if type(value) is not int or not -(2**63) <= value < 2**63:
        raise NotAScore("value is not a 64-bit integer")
    if "createdAt" not in record:
        raise NotAScore("createdAt is missing")
    created_at = record["createdAt"]
    if not isinstance(created_at, str) or (created := parse_datetime(created_at)) is None:
        raise NotAScore("createdAt is not a datetime such as 2026-01-31T12:00:00Z")
    higher_is_better = record.get("higherIsBetter", True)
    if not isinstance(higher_is_better, bool):
        raise NotAScore("higherIsBetter is not true or false")
    detail = _text(record, "detail", 1000)
    if detail is not None and len(detail) > 100 and len(_GRAPHEME.findall(detail)) > 100:
        raise NotAScore("detail is over 100 graphemes")
    game, unit = _text(record, "game", 64), _text(record, "unit", 32)
    created_at = _BEYOND_NANOSECONDS.sub("", created_at)
    named = "higherIsBetter" in record
    return Score(site, game, unit, higher_is_better, value, created_at, created, detail, named)


def _text(record: Mapping[str, object], field: str, max_bytes: int) -> str | None:
    if field not in record:
        return None
    text = record[field]
    if not isinstance(text, str):
        raise NotAScore(f"{field} is not a string")
    try:
        encoded = text.encode()
    except UnicodeEncodeError:
        raise NotAScore(f"{field} holds a lone surrogate") from None
    if len(encoded) > max_bytes:
        raise NotAScore(f"{field} is over {max_bytes:,} bytes")
    if b"\0" in encoded:
        raise NotAScore(f"{field} holds U+0000")
    return text
