"""All that a card shows. Equal cards are equal pictures, so a card is its own key in a cache."""

from enum import StrEnum
from typing import NamedTuple

WIDTH, HEIGHT = 1200, 630
MAX_ROWS = 4
# Raise it when the drawing changes, so that those who hold a card fetch it again.
DESIGN = 3

Wording = tuple[str, ...]
"""Ways to say one thing, best first. The first that the font can draw is used."""


class Clearance(StrEnum):
    COVERED = "covered"
    BEGUN = "begun"
    CLEARED = "cleared"


class PicturedBoard(NamedTuple):
    """Without a seed it is one fixed board of its game, which gives nothing away about another."""

    game: str
    progress: Clearance
    seed: str = "on-show"
    first: int = 0
    mesh: str | None = None


class CardRow(NamedTuple):
    label: Wording
    value: Wording
    level: str
    place: int | None = None
    aside: str = ""  # left out if it would repeat the label


class Card(NamedTuple):
    heading: Wording
    headline: Wording
    level: str = ""  # as the pages name it
    name: Wording = ()
    note: Wording = ()  # left out if it would repeat the name or the headline
    rows: tuple[CardRow, ...] = ()
    board: PicturedBoard | None = None
    badge: Wording = ()  # the level at more length
    instance: Wording = ()
