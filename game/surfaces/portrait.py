"""One view of a surface, much as a player sees it, for a picture that is only to be looked at.

Points are complex, with y running down. The frame's longer side runs from -1 to 1.
"""

from typing import NamedTuple


class Facet(NamedTuple):
    """One appearance of a cell."""

    cell: int
    corners: list[complex]
    centre: complex
    right: complex
    """Where a step of one cell's width leads. With `down`, it lays a number on the cell."""
    down: complex
    light: float
    """From 0, in shadow, to 1."""


class Portrait(NamedTuple):
    facets: list[Facet]
    """They cover the frame, and may reach past it."""
    is_round: bool
    height: float = 1
    """As a share of the width."""


def flat_light(point: complex) -> float:
    """The lamp is at the top left."""
    return 0.66 - 0.17 * (point.real + point.imag)
