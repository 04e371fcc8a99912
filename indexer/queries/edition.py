"""What has been read of one ranking at one version.

An edition grows as viewers ask for more of it, but only from snapshots of its own version. So a
page that was read for one viewer and a rank that was read for another never contradict each other.
"""

import asyncio
import time
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import NamedTuple, Self

from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.checkers.installed import CHECKERS
from indexer.queries.standings import (
    MAX_LIMIT,
    Circle,
    Page,
    Prospect,
    Question,
    Ranked,
    Ranking,
    Standings,
)
from indexer.scores.manifest import Looks
from indexer.store.ranking.sort_keys import Sort, rate_sort_key, slot, tie_start, value_sort_key
from indexer.store.views import standings as store
from indexer.store.views.leaderboards import Leaderboard, find_leaderboard
from indexer.store.views.manifests import read_looks
from indexer.store.views.scores import ShownScore, read_scores
from indexer.store.views.standings import Standing

# Whom a handle names can change with no new version, through a player of another leaderboard.
HANDLE_SECONDS = 1.0
ROWS_A_QUERY = 2_000  # more would hold up the event loop
ROW_BYTES = 500  # about what Python spends on each thing that is remembered

_SORT_KEY = attrgetter("sort_key")
_Members = tuple[str | None, bytes]  # a circle, with its follower as a DID


class _Window(NamedTuple):
    """Which rows a page has."""

    members: _Members | None
    after: bytes
    middle: bytes | None  # the sort key that it lies around
    limit: int


class Edition:
    def __init__(
        self, ranking: Ranking, version: int, leaderboard: Leaderboard | None, looks: Looks
    ) -> None:
        self.version = version
        self._ranking = ranking
        self._leaderboard = leaderboard
        self._looks = looks
        self._view = {
            "leaderboard": leaderboard.id if leaderboard else 0,
            "slot": slot(ranking.period, ranking.floor, ranking.sort),
        }
        self._players = 0
        self._cuts: list[bytes] = []
        self._empty = Standings(Page(ranking, leaderboard, looks))
        self._dids: dict[str, str | None] = {}  # by handle
        self._dids_expire = 0.0
        self._standings: dict[str, Standing | None] = {}  # by DID
        self._has_everyone = False
        self._following: dict[bytes, list[Standing]] = {}  # by the sort key before them
        self._neighbours: dict[tuple[bytes, int], list[Standing]] = {}  # by sort key and limit
        self._circles: dict[_Members, list[Standing]] = {}
        self._ahead: dict[bytes, int] = {}  # by sort key
        self._scores: dict[str, ShownScore] = {}  # by URI
        self._pages: dict[_Window, Standings] = {}  # with no actor
        self._list_bytes = 0

    @classmethod
    async def open(cls, conn: AsyncConnection, ranking: Ranking, version: int) -> Self:
        found = await find_leaderboard(conn, ranking.topic, ranking.unit, ranking.higher_is_better)
        looks = Looks()
        # Our own sites, which have the busiest leaderboards, can have no manifest.
        if not CHECKERS.rules_of(ranking.topic[0]):
            looks = (await read_looks(conn, [ranking.topic]))[ranking.topic]
        edition = cls(ranking, version, found, looks)
        if found:
            edition._players, edition._cuts = await store.read_size(conn, edition._view)
        return edition

    @property
    def size(self) -> int:
        """In bytes, roughly."""
        rows = len(self._dids) + len(self._standings) + len(self._ahead) + 2 * len(self._scores)
        return (4 + rows + len(self._cuts)) * ROW_BYTES + self._list_bytes

    def recall(self, question: Question) -> Standings | None:
        """The answer, if all that it needs has been read."""
        if self._dids and _handles_in(question) and time.monotonic() > self._dids_expire:
            return None
        try:
            return self._answer(question, may_build=False)
        except KeyError:
            return None

    async def read(self, conn: AsyncConnection, questions: Sequence[Question]) -> list[Standings]:
        """Reads what is missing, with one query for each kind of thing and not for each caller."""
        if self._players:
            await self._read_handles(conn, {h for q in questions for h in _handles_in(q)})
            # First, since its rows may be all that the others need.
            for after in {q.after for q in questions if not (q.circle or q.around)}:
                await self._read_following(conn, after)
            await self._read_circles(conn, {self._members(q.circle) for q in questions if q.circle})
            actors = {self._did(actor) for q in questions for actor in (q.actor, q.around)}
            await self._read_standings(conn, {did for did in actors if did})
            for window in {self._window(q) for q in questions if q.around and not q.circle}:
                await self._read_around(conn, window)
            await self._read_ranks(conn, [q for q in questions if not q.circle])
            await self._read_scores(conn, questions)
        return [self._answer(question, may_build=True) for question in questions]

    def _answer(self, question: Question, *, may_build: bool) -> Standings:
        """Raises KeyError if something has not been read."""
        if not self._players:
            return self._empty
        key = self._window(question)
        if may_build and key not in self._pages:
            self._pages[key] = Standings(page := self._build_page(question))
            self._list_bytes += (1 + len(page.rows)) * ROW_BYTES
        plain = self._pages[key]
        if question.actor is None and question.value is None:
            return plain
        own, prospect = self._standing_of(question.actor, question), Prospect()
        if contender := self._contender(question):
            rank, place = (
                1 + self._ahead_of(bound, question) - bool(own and own.sort_key < bound)
                for bound in (contender, tie_start(contender))
            )
            prospect = Prospect(rank, place)
        return Standings(plain.page, self._ranked([own], question)[0] if own else None, prospect)

    def _build_page(self, question: Question) -> Page:
        following = self._rows_in(self._window(question))
        shown = following[: question.limit]
        return Page(
            self._ranking,
            self._leaderboard,
            self._looks,
            len(self._order_of(question.circle)) if question.circle else self._players,
            self._ranked(shown, question) if shown else [],
            shown[-1].sort_key if len(following) > len(shown) else None,
        )

    def _ranked(self, rows: Sequence[Standing], question: Question) -> list[Ranked]:
        """Rows that follow one another. Only the first has to be counted."""
        tie = tie_start(rows[0].sort_key)
        place, ranked = 1 + self._ahead_of(tie, question), []
        for rank, row in enumerate(rows, 1 + self._ahead_of(rows[0].sort_key, question)):
            if not row.sort_key.startswith(tie):
                tie, place = tie_start(row.sort_key), rank
            ranked.append(Ranked(rank, place, self._scores[row.uri]))
        return ranked

    def _did(self, actor: str | None) -> str | None:
        return actor if actor is None or actor.startswith("did:") else self._dids[actor]

    def _members(self, circle: Circle) -> _Members:
        return self._did(circle.follower), circle.followed

    def _order_of(self, circle: Circle) -> list[Standing]:
        return self._circles[self._members(circle)]

    def _window(self, question: Question) -> _Window:
        members = self._members(question.circle) if question.circle else None
        middle = self._standing_of(question.around, question)
        return _Window(members, question.after, middle.sort_key if middle else None, question.limit)

    def _rows_in(self, window: _Window) -> list[Standing]:
        """The page's rows, and at least one more if there are any."""
        members, after, middle, limit = window
        if members:
            order = self._circles[members]
        elif middle:
            order = self._neighbours[middle, limit]
        else:
            return self._following[after]
        if middle:
            centred = bisect_left(order, middle, key=_SORT_KEY) - (limit - 1) // 2
            start = max(0, min(centred, len(order) - limit))
        else:
            start = bisect_right(order, after, key=_SORT_KEY)
        return order[start : start + limit + 1]

    def _ahead_of(self, sort_key: bytes, question: Question) -> int:
        if question.circle:
            return bisect_left(self._order_of(question.circle), sort_key, key=_SORT_KEY)
        if self._is_in_top(sort_key):
            return bisect_left(self._following[b""], sort_key, key=_SORT_KEY)
        return self._ahead[sort_key]

    def _is_in_top(self, sort_key: bytes) -> bool:
        """Whether every row before it has been read, so that the database need not count them."""
        top = self._following.get(b"")
        return top is not None and (len(top) <= MAX_LIMIT or sort_key <= top[-1].sort_key)

    def _standing_of(self, actor: str | None, question: Question) -> Standing | None:
        did = self._did(actor)
        if did is None:
            return None
        own = self._standings.get(did) if self._has_everyone else self._standings[did]
        if own and question.circle:
            ahead = self._ahead_of(own.sort_key, question)
            return own if own in self._order_of(question.circle)[ahead : ahead + 1] else None
        return own

    def _contender(self, question: Question) -> bytes | None:
        if question.value is None or self._leaderboard is None:
            return None
        if self._ranking.sort is Sort.BBBV_RATE and question.bbbv:
            return rate_sort_key(question.bbbv, question.value)
        return value_sort_key(question.value, self._leaderboard.key.higher_is_better)

    async def _read_handles(self, conn: AsyncConnection, handles: set[str]) -> None:
        if time.monotonic() > self._dids_expire:
            self._dids, self._dids_expire = {}, time.monotonic() + HANDLE_SECONDS
        if unknown := handles - self._dids.keys():
            self._dids |= dict.fromkeys(unknown) | await store.find_dids(conn, unknown)

    async def _read_following(self, conn: AsyncConnection, after: bytes) -> None:
        if after in self._following:
            return
        rows = await store.read_following(conn, self._view, after, MAX_LIMIT + 1)
        self._following[after] = rows
        self._list_bytes += (1 + len(rows)) * ROW_BYTES
        self._standings.update((row.did, row) for row in rows)
        if not after:
            self._has_everyone |= len(rows) <= MAX_LIMIT

    async def _read_around(self, conn: AsyncConnection, window: _Window) -> None:
        _, after, middle, limit = window
        if middle is None:
            await self._read_following(conn, after)
        elif (middle, limit) not in self._neighbours:
            rows = await store.read_neighbours(conn, self._view, middle, limit)
            self._neighbours[middle, limit] = rows
            self._list_bytes += len(rows) * ROW_BYTES

    async def _read_circles(self, conn: AsyncConnection, wanted: set[_Members]) -> None:
        unknown = wanted - self._circles.keys()
        dids: set[str] = set()
        for members in unknown:
            if self._has_everyone or len(dids) >= self._players:
                break
            dids |= _dids_in(members)
            await asyncio.sleep(0)  # a circle may have thousands of members
        if len(dids) >= self._players:
            await self._read_everyone(conn)
        await self._read_standings(conn, dids)
        for members in unknown:
            found = filter(None, map(self._standings.get, _dids_in(members)))
            self._circles[members] = sorted(found)
            self._list_bytes += len(members[1])
            await asyncio.sleep(0)

    async def _read_everyone(self, conn: AsyncConnection) -> None:
        after = b""
        while not self._has_everyone:
            rows = await store.read_following(conn, self._view, after, ROWS_A_QUERY)
            self._standings.update((row.did, row) for row in rows)
            self._has_everyone = len(rows) < ROWS_A_QUERY
            after = rows[-1].sort_key if rows else after

    async def _read_standings(self, conn: AsyncConnection, dids: Collection[str]) -> None:
        unknown = [] if self._has_everyone else [did for did in dids if did not in self._standings]
        for start in range(0, len(unknown), ROWS_A_QUERY):
            some = unknown[start : start + ROWS_A_QUERY]
            rows = await store.read_standings_of(conn, self._view, some)
            self._standings |= dict.fromkeys(some) | {row.did: row for row in rows}

    async def _read_ranks(self, conn: AsyncConnection, questions: Sequence[Question]) -> None:
        rows = [self._standing_of(q.actor, q) for q in questions]
        for window in set(map(self._window, questions)):
            rows += self._rows_in(window)[:1]
        keys = {row.sort_key for row in rows if row}
        keys.update(filter(None, map(self._contender, questions)))
        keys |= set(map(tie_start, keys))
        unknown = [key for key in keys if key not in self._ahead and not self._is_in_top(key)]
        self._ahead |= await store.count_ahead_of_each(conn, self._view, unknown, self._cuts)

    async def _read_scores(self, conn: AsyncConnection, questions: Sequence[Question]) -> None:
        rows = [self._standing_of(q.actor, q) for q in questions]
        for window in set(map(self._window, questions)):
            rows += self._rows_in(window)[: window.limit]
        unknown = list({row.uri for row in rows if row} - self._scores.keys())
        for start in range(0, len(unknown), ROWS_A_QUERY):
            self._scores |= await read_scores(conn, unknown[start : start + ROWS_A_QUERY])


def _handles_in(question: Question) -> list[str]:
    follower = question.circle.follower if question.circle else None
    actors = (question.actor, question.around, follower)
    return [actor for actor in actors if actor and not actor.startswith("did:")]


def _dids_in(members: _Members) -> set[str]:
    follower, followed = members
    return {*followed.decode().split(), *filter(None, [follower])}
