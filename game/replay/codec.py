"""Replay version 1: pairs of unsigned LEB128 integers, a gap and then `cell * 4 + action`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from game.errors import BadReplay

VERSION = 1
MAX_PAIRS = 20_000
MAX_BYTES = 64 * 1024
MAX_INTEGER_BYTES = 5


class Action(IntEnum):
    DIG = 0
    FLAG = 1
    CHORD = 2
    LOOK = 3


class Move(NamedTuple):
    gap_ms: int
    """Milliseconds since the move before."""
    action: Action
    cell: int


@dataclass(frozen=True, slots=True)
class Replay:
    """A decoded replay, kept in columns because the judge reads thousands a second."""

    gaps: Sequence[int]
    codes: Sequence[int]
    """`cell * 4 + action` for each move."""

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[Move]:
        for gap, code in zip(self.gaps, self.codes, strict=True):
            yield Move(gap, Action(code & 3), code >> 2)

    @property
    def duration_ms(self) -> int:
        return sum(self.gaps)

    @property
    def actions(self) -> int:
        """How many digs, flags and chords there are, useful or not."""
        return sum(code & 3 != 3 for code in self.codes)

    def check_fits(self, cells: int, first: int) -> None:
        """Raise `BadReplay` unless this starts by digging `first` and names only real cells."""
        if not self.codes or self.gaps[0] != 0 or self.codes[0] != first * 4 + Action.DIG:
            raise BadReplay(f"the replay does not start with a dig of cell {first} after 0 ms")
        highest = max(self.codes) >> 2
        if highest >= cells:
            raise BadReplay(f"the replay names cell {highest} on a board of {cells} cells")


def encode(moves: Iterable[tuple[int, int, int]]) -> bytes:
    """The bytes for `(gap_ms, action, cell)` moves; `BadReplay` if they break a limit.

    >>> encode([(0, Action.DIG, 60), (300, Action.FLAG, 2)]).hex()
    '00f001ac0209'
    """
    data = bytearray()
    pairs = 0
    for gap_ms, action, cell in moves:
        _write_integer(data, gap_ms)
        _write_integer(data, cell * 4 + Action(action))
        pairs += 1
    _check_size(len(data), pairs)
    return bytes(data)


def decode(data: bytes) -> Replay:
    """Read a replay, or raise `BadReplay`. `Replay.check_fits` holds it against a board."""
    _check_size(len(data), 0)
    integers = _read_integers(data)
    if len(integers) % 2:
        raise BadReplay("the replay ends with a gap that has no move")
    _check_size(len(data), len(integers) // 2)
    return Replay(integers[0::2], integers[1::2])


def _check_size(size: int, pairs: int) -> None:
    if size > MAX_BYTES:
        raise BadReplay(f"the replay has {size} bytes; the limit is {MAX_BYTES}")
    if pairs > MAX_PAIRS:
        raise BadReplay(f"the replay has {pairs} moves; the limit is {MAX_PAIRS}")


def _write_integer(data: bytearray, value: int) -> None:
    if not 0 <= value < 1 << 7 * MAX_INTEGER_BYTES:
        raise BadReplay(f"{value} does not fit in {MAX_INTEGER_BYTES} unsigned bytes")
    while value >= 0x80:
        data.append(value & 0x7F | 0x80)
        value >>= 7
    data.append(value)


def _read_integers(data: bytes) -> list[int]:
    integers = []
    value = shift = 0
    too_long = 7 * MAX_INTEGER_BYTES
    for byte in data:
        if byte < 0x80:
            integers.append(value | byte << shift)
            value = shift = 0
        else:
            value |= (byte & 0x7F) << shift
            shift += 7
            if shift == too_long:
                raise BadReplay(f"the replay has an integer of over {MAX_INTEGER_BYTES} bytes")
    if shift:
        raise BadReplay("the replay ends in the middle of an integer")
    return integers
