"""The order in which games are listed: `level-2` before `level-10`."""

import re

_NUMBER = re.compile(r"[0-9]+")


def game_order(game: str) -> str:
    """Text whose bytes sort as the id does when its numbers are read as numbers.

    Ids that differ only in leading zeros get the same. It is stored, so a change needs a migration.
    """
    return _NUMBER.sub(_spell_number, game)


def _spell_number(number: re.Match[str]) -> str:
    """Its length comes first, in two digits, which is enough for an id of 64 bytes."""
    digits = number[0].lstrip("0")
    return f"{len(digits):02}{digits}"
