"""What can be asked of a leaderboard, and the answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from indexer.scores.manifest import Looks
from indexer.scores.verdict import Trust
from indexer.store.ranking.sort_keys import Period, Sort
from indexer.store.views.leaderboards import Leaderboard, Topic
from indexer.store.views.scores import ShownScore

MAX_LIMIT = 100


class Ranking(NamedTuple):
    """One order of one leaderboard's players. Where a choice is None, the most played is meant."""

    topic: Topic
    unit: str | None
    higher_is_better: bool | None
    period: Period
    floor: Trust
    sort: Sort


class Circle(NamedTuple):
    """A player and those whom they follow, ranked among themselves."""

    follower: str  # a DID or handle
    followed: bytes  # DIDs with spaces between, which most answers never need to split


class Question(NamedTuple):
    ranking: Ranking
    limit: int
    after: bytes = b""  # a sort key
    circle: Circle | None = None
    actor: str | None = None  # a DID or handle, whose row is wanted
    value: int | None = None  # whose rank is wanted; the actor is not its rival
    bbbv: int | None = None  # goes with `value` when the sort is by rate
    around: str | None = None  # a DID or handle, whose row is to be in the middle; not with `after`
    actor_floor: Trust | None = None  # where the actor's row is sought, if `ranking` has none


class Ranked(NamedTuple):
    rank: int
    place: int
    score: ShownScore


class Prospect(NamedTuple):
    """Where a value would stand: behind its equals by rank, and with them by place."""

    rank: int = 1
    place: int = 1


@dataclass(frozen=True, eq=False)
class Page:
    """All who ask for the same page of the same version get the same object."""

    ranking: Ranking
    leaderboard: Leaderboard | None = None
    looks: Looks = field(default_factory=Looks)
    players: int = 0
    rows: Sequence[Ranked] = ()
    last_sort_key: bytes | None = None  # set if more rows follow


class Standings(NamedTuple):
    page: Page
    actor: Ranked | None = None
    prospect: Prospect = Prospect()
