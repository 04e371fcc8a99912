"""How scores are ordered. No SQL.

A leaderboard can be seen by period, lowest trust and sort. Each such view is a *slot*, in which
every player has at most one best score. That score's *sort key* is a byte string: its value, then
its trust, its date and its player, each written so that better is lower. So a slot in the order of
its sort keys is the leaderboard, a cursor is a sort key, and a rank is one more than the number of
lower keys. A *place* is the same, but counts only the keys of a better value.
"""

import struct
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from indexer.clock import DAY, MINUTE
from indexer.scores.verdict import Reason, Trust

CLOCK_SLACK = 5 * MINUTE  # a score dated further ahead counts for no rolling period yet
VALUE_BYTES = 8  # with which a sort key begins


class Period(IntEnum):
    """Each lies within the one before. The numbers are stored, as are `Sort`'s."""

    ALL = 0
    WEEK = 1
    TODAY = 2


class Sort(IntEnum):
    VALUE = 0
    BBBV_RATE = 1


_SPANS = (None, 7 * DAY, DAY)
_SORT_KEY = struct.Struct(">QBQ")
_MIDDLE = 2**63
_BAND_BITS = 6  # bands are stored, so a change needs a migration


class Entry(NamedTuple):
    """What ranking needs to know of a stored score."""

    uri: str
    did: str
    leaderboard_id: int
    higher_is_better: bool
    value: int
    created: int
    fingerprint: str
    shown: bool
    own_trust: int
    trust: int
    reason: str | None
    bbbv: int | None
    daily: bool

    @property
    def ranked(self) -> bool:
        return self.shown and self.trust > Trust.REJECTED

    @property
    def pending(self) -> bool:
        return self.shown and self.reason == Reason.PENDING


class Best(NamedTuple):
    """Compares as scores do: the better one is lower."""

    sort_key: bytes
    uri: str
    expires: int | None


def slot(period: Period, floor: Trust, sort: Sort = Sort.VALUE) -> int:
    return sort * 100 + period * 10 + floor


def value_sort_key(value: int, higher_is_better: bool) -> bytes:
    """Above the sort key of every score that is as good, and below all others."""
    return _SORT_KEY.pack(_value_key(value, higher_is_better), 255, 0)


def rate_sort_key(bbbv: int, milliseconds: int) -> bytes:
    """The same for the sort by 3BV a second."""
    return _SORT_KEY.pack(_rate_key(bbbv, milliseconds), 255, 0)


def tie_start(sort_key: bytes) -> bytes:
    """Below the sort key of every score that is only as good as this one, and above all better."""
    return sort_key[:VALUE_BYTES]


def lowest_value(sort_key: bytes) -> int:
    """The value at which a sort key or a band begins, where lower wins."""
    return int.from_bytes(sort_key[:VALUE_BYTES]) - _MIDDLE


def band_start(sort_key: bytes, cuts: Sequence[bytes] = ()) -> bytes:
    """Where the band that holds this sort key begins. A band spans up to 3% in value or rate.

    `cuts` are further starts, in order; see bands.py.
    """
    distance = lowest_value(sort_key)
    dropped = max(0, distance.bit_length() - _BAND_BITS)
    start = (_MIDDLE + (distance >> dropped << dropped)).to_bytes(VALUE_BYTES)
    passed = bisect_right(cuts, sort_key)
    return max(start, cuts[passed - 1]) if passed else start


def _value_key(value: int, higher_is_better: bool) -> int:
    return _MIDDLE + (~value if higher_is_better else value)


def _rate_key(bbbv: int, milliseconds: int) -> int:
    # 56 bits tell apart any two rates of games up to a day long.
    return max(0, _MIDDLE - (bbbv << 56) // milliseconds)


def _shortest_period(created: int, now: int) -> Period:
    age = now - created
    if not -CLOCK_SLACK <= age < 7 * DAY:
        return Period.ALL
    return Period.TODAY if age < DAY else Period.WEEK


def best_by_slot(entries: Iterable[Entry], now: int) -> dict[int, Best]:
    """The best of one player's scores on one leaderboard, in each slot that any of them reaches."""
    # Scores alike in these three reach the same slots, so only the best of each kind matters.
    leaders: dict[tuple[int, int, int], tuple[bytes, str, int]] = {}
    for entry in entries:
        if not entry.ranked:
            continue
        keys = [_value_key(entry.value, entry.higher_is_better)]
        if entry.bbbv is not None:
            keys.append(_rate_key(entry.bbbv, entry.value))
        period = _shortest_period(entry.created, now)
        # Between two players the lower URI is the lower DID with its closing slash.
        player = entry.did.encode() + b"/"
        for sort, key in enumerate(keys):
            sort_key = _SORT_KEY.pack(key, Trust.WITNESSED - entry.trust, _MIDDLE + entry.created)
            contender = (sort_key + player, entry.uri, entry.created)
            kind = (sort, int(period), entry.trust)
            if kind not in leaders or contender < leaders[kind]:
                leaders[kind] = contender

    found: dict[int, Best] = {}
    for kind, (sort_key, uri, created) in leaders.items():
        for number, span in _REACH[kind]:
            best = Best(sort_key, uri, created + span if span else None)
            if number not in found or best < found[number]:
                found[number] = best
    return found


# The slots, with their periods' lengths, for a score of this sort, shortest period and trust.
_REACH: dict[tuple[int, int, int], list[tuple[int, int | None]]] = {
    (sort, shortest, trust): [
        (slot(period, floor, sort), _SPANS[period])
        for period in Period
        for floor in Trust
        if period <= shortest and Trust.CLAIMED <= floor <= trust
    ]
    for sort in Sort
    for shortest in Period
    for trust in Trust
}
