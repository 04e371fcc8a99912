"""Answers questions about how a day's results are spread. A batch shares one histogram."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.queries.batches import Reader
from indexer.queries.edition import Edition
from indexer.queries.gate import Gate
from indexer.queries.standings import Question, Ranking, Standings
from indexer.store.ranking.sort_keys import Period, Sort
from indexer.store.views.daily import FLOOR, Bin, read_bins
from indexer.store.views.leaderboards import Topic


class DaySpread(NamedTuple):
    standings: Standings
    bins: Sequence[Bin] = ()
    slower: int | None = None  # other players, than the value or else than the actor


def ask_about(topic: Topic, actor: str | None, value: int | None) -> Question:
    ranking = Ranking(topic, "ms", False, Period.ALL, FLOOR, Sort.VALUE)
    return Question(ranking, limit=1, actor=actor, value=value)


async def read_spread(gate: Gate, question: Question) -> DaySpread:
    return await gate.ask((_Spreads, question.ranking), _Spreads(), question)


class _Spreads(Reader[Question, DaySpread]):
    async def read(self, conn: AsyncConnection, questions: Sequence[Question]) -> list[DaySpread]:
        edition = await Edition.open(conn, questions[0].ranking, version=0)
        # Where no value is given the actor's own is meant, which only a first read can tell.
        valued = [
            asked._replace(value=own.score.value) if own and asked.value is None else asked
            for asked, (_, own, _) in zip(
                questions, await edition.read(conn, questions), strict=True
            )
        ]
        answers = await edition.read(conn, valued)
        leaderboard = answers[0].page.leaderboard
        bins = await read_bins(conn, leaderboard.id) if leaderboard else []
        return [
            DaySpread(answer, bins, None if asked.value is None else _count_slower(answer))
            for asked, answer in zip(valued, answers, strict=True)
        ]


def _count_slower(standings: Standings) -> int:
    page, own, prospect = standings
    return page.players - bool(own) - (prospect.rank - 1)
