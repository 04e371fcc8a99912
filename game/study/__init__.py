"""Measurements of the generators, behind `orbview analyse` and `orbview audit`."""

from collections.abc import Callable

Progress = Callable[[int], object]
"""Told how many more boards are done."""
