"""What an address comes to: a preview at once, a lookup that may find one, or nothing."""

from collections.abc import Awaitable, Callable, Hashable
from typing import NamedTuple

from indexer.cards.card import DESIGN, Card, Wording
from indexer.coordination.cache import digest


class Preview(NamedTuple):
    address: str  # the canonical path and query, which must come to the same preview
    title: str
    description: str
    card: Card
    alt: str


class Lookup(NamedTuple):
    """`view` takes a connection and then `args`."""

    view: Callable[..., Awaitable[Preview | None]]
    args: tuple[Hashable, ...]


def tag_of(card: Card) -> str:
    """Differs between any two pictures."""
    return digest(ascii((DESIGN, card)).encode())


def either(*ways: str | None) -> Wording:
    return tuple(way for way in ways if way)
