"""Answers questions about leaderboards, from the latest edition of each ranking."""

import time
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.queries.batches import Reader
from indexer.queries.edition import Edition
from indexer.queries.gate import Gate
from indexer.queries.standings import Question, Ranking, Standings
from indexer.queries.versions import Mark, Versions
from indexer.store.views.leaderboards import latest_version

MAX_BYTES = 12 << 20
KEEP_SECONDS = 60

_Asked = tuple[Question, Mark]
# Circles and pages around a player cost a read for each viewer, so they have editions of their own
# and hold up nobody else.
_Key = tuple[Ranking, bool]


@dataclass(slots=True)
class _Kept:
    edition: Edition
    expires: float
    mark: Mark
    size: int = 0
    # Of the same version, for actors who have no row in `edition`.
    fallbacks: dict[Ranking, Edition] = field(default_factory=dict)

    def recall(self, question: Question) -> Standings | None:
        standings = self.edition.recall(question)
        if standings is None or (second := _fallback(question, standings)) is None:
            return standings
        edition = self.fallbacks.get(second.ranking)
        found = edition.recall(second) if edition else None
        return standings._replace(actor=found.actor) if found else None

    async def read(self, conn: AsyncConnection, questions: Sequence[Question]) -> list[Standings]:
        answers = await self.edition.read(conn, questions)
        seconds: defaultdict[Ranking, dict[int, Question]] = defaultdict(dict)
        for number, second in enumerate(map(_fallback, questions, answers)):
            if second:
                seconds[second.ranking][number] = second
        for ranking, asked in seconds.items():
            if ranking not in self.fallbacks:
                self.fallbacks[ranking] = await Edition.open(conn, ranking, self.edition.version)
            rows = await self.fallbacks[ranking].read(conn, list(asked.values()))
            for number, found in zip(asked, rows, strict=True):
                answers[number] = answers[number]._replace(actor=found.actor)
        return answers


class Leaderboards(Reader[_Asked, Standings]):
    def __init__(self, gate: Gate, versions: Versions) -> None:
        self._gate = gate
        self._versions = versions
        self._kept: OrderedDict[_Key, _Kept] = OrderedDict()
        self._size = 0

    async def answer(self, question: Question, at_least: int = 0) -> Standings:
        """As fresh as every change heard of before this call, and as the version `at_least`."""
        if self._versions.is_behind(at_least):
            await self._versions.catch_up()
        asked = (question, self._versions.mark(question.ranking.topic))
        _, is_personal = key = _key_of(question)
        return self.recall(asked) or await self._gate.ask(
            key, self, asked, priority=not is_personal
        )

    def recall(self, question: _Asked) -> Standings | None:
        key = _key_of(question[0])
        kept = self._kept.get(key)
        if kept is None or kept.mark < question[1] or kept.expires <= time.monotonic():
            return None
        self._kept.move_to_end(key)
        return kept.recall(question[0])

    async def read(self, conn: AsyncConnection, questions: Sequence[_Asked]) -> Sequence[Standings]:
        ranking, _ = key = _key_of(questions[0][0])
        mark = max(mark for _, mark in questions)
        version = await latest_version(conn, ranking.topic)
        kept, now = self._kept.get(key), time.monotonic()
        if kept is None or kept.edition.version != version or kept.expires <= now:
            kept = _Kept(await Edition.open(conn, ranking, version), now + KEEP_SECONDS, mark)
        answers = await kept.read(conn, [question for question, _ in questions])
        # The snapshot was taken after these marks, and may be further on than this process knows.
        kept.mark = max(mark, (mark[0], version))
        self._keep(key, kept)
        return answers

    def _keep(self, key: _Key, kept: _Kept) -> None:
        if old := self._kept.pop(key, None):
            self._size -= old.size
        kept.size = sum(edition.size for edition in (kept.edition, *kept.fallbacks.values()))
        if kept.size > MAX_BYTES // 2:  # it starts afresh, and does not push out all others
            return
        self._kept[key] = kept
        self._size += kept.size
        while self._size > MAX_BYTES:
            self._size -= self._kept.popitem(last=False)[1].size


def _fallback(question: Question, standings: Standings) -> Question | None:
    """What to ask next, if the actor has no row but may have one at `actor_floor`."""
    if standings.actor or question.actor is None or question.actor_floor is None:
        return None
    ranking = question.ranking._replace(floor=question.actor_floor)
    return Question(ranking, limit=1, circle=question.circle, actor=question.actor)


def _key_of(question: Question) -> _Key:
    return question.ranking, question.circle is not None or question.around is not None
