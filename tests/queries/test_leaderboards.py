"""What a crowd costs, counted in queries, and that each viewer's answer is still right."""

import asyncio

import pytest

from devnet.seeding import orb_score, put
from devnet.waiting import eventually
from indexer.queries import edition, leaderboards, versions
from indexer.queries.leaderboards import Leaderboards
from indexer.queries.standings import Circle, Question, Ranking
from indexer.scores.verdict import Trust
from indexer.store.ranking.sort_keys import Period, Sort
from indexer.store.tables import players
from indexer.supervision import in_background
from tests.web.asking import GAME, add_players, set_profile

RANKING = Ranking(("orb", GAME), None, None, Period.ALL, Trust.CLAIMED, Sort.VALUE)
TOP = Question(RANKING, 50)
# Close enough for several to share a band.
VALUES = range(20_000, 95_000, 250)


@pytest.fixture
async def dids(index):
    return await add_players(index, VALUES)


@pytest.fixture
async def followed(gate, dids, monkeypatch):
    """Hears of a change only through `poll_now`."""
    monkeypatch.setattr(versions, "POLL_SECONDS", 3600)
    following = versions.Versions(gate, asyncio.Event())
    async with in_background("versions", following.follow):
        await following.poll_now()
        yield following


@pytest.fixture
def boards(gate, followed):
    return Leaderboards(gate, followed)


async def test_any_crowd_costs_as_many_queries_as_one_viewer(boards, dids, selects):
    def asked_by(number):
        actor = (dids[number], f"p{number}.test", f"did:web:absent{number}.test")[number % 3]
        return Question(RANKING, 1 + number % 100, actor=actor, value=VALUES[number] + 100)

    answers = await asyncio.gather(*(boards.answer(asked_by(n)) for n in range(len(dids))))
    for number, answer in enumerate(answers):
        is_ranked = number % 3 < 2
        you = answer.actor and (answer.actor.rank, answer.actor.score.did)
        assert you == ((number + 1, dids[number]) if is_ranked else None)
        assert answer.prospect.rank == number + 2 - is_ranked
        assert [row.score.did for row in answer.page.rows] == dids[: 1 + number % 100]
    # Version, leaderboard, its size, handles, the top, the actors' bests, ranks and rows.
    assert len(selects) == 8


async def test_what_was_read_for_one_viewer_serves_the_next(boards, dids, selects):
    page = (await boards.answer(TOP._replace(actor=dids[200]))).page
    selects.clear()
    for actor in (None, dids[200], dids[7]):
        assert (await boards.answer(TOP._replace(actor=actor))).page is page
    assert selects == []


@pytest.mark.parametrize("size", [1, 200], ids=["small circles", "large circles"])
async def test_a_crowd_of_circles_is_read_together(boards, dids, selects, size):
    def asked_by(number):
        circle = Circle(f"p{number}.test", " ".join(dids[number + 100 :][:size]).encode())
        return TOP._replace(circle=circle, actor=dids[number + 100], value=1)

    answers = await asyncio.gather(*map(boards.answer, map(asked_by, range(100))))
    for number, (page, actor, prospect) in enumerate(answers):
        members = [dids[number], *dids[number + 100 :][:size]]
        assert [row.score.did for row in page.rows] == members[:50]
        assert (page.players, actor, prospect) == (len(members), page.rows[1], (1, 1))
    assert len(selects) == 6


async def test_a_rank_is_never_joined_to_the_page_of_another_version(boards, dids, index):
    assert (await boards.answer(TOP)).page.rows[0].score.did == dids[0]
    await put(index, dids[-1], orb_score(1_000))  # of which this server has not heard
    page, actor, _ = await boards.answer(TOP._replace(actor=dids[-1]))
    assert (actor.rank, actor) == (1, page.rows[0])
    assert (await boards.answer(TOP)).page is page


async def test_versions_that_come_during_a_read_share_the_next(
    boards, followed, dids, index, monkeypatch
):
    reads, may_end, read_scores = [], asyncio.Event(), edition.read_scores

    async def slowly(conn, uris):
        reads.append(uris)
        await may_end.wait()
        return await read_scores(conn, uris)

    monkeypatch.setattr(edition, "read_scores", slowly)
    asks = [asyncio.create_task(boards.answer(TOP))]
    await eventually(lambda: reads)
    for value in (3_000, 2_000, 1_000):
        await put(index, dids[-1], orb_score(value))
        await followed.poll_now()
        asks.append(asyncio.create_task(boards.answer(TOP)))
    may_end.set()
    leaders = [answer.page.rows[0].score.value for answer in await asyncio.gather(*asks)]
    assert (leaders, len(reads)) == ([VALUES[0], 1_000, 1_000, 1_000], 2)


async def test_a_handle_is_looked_up_again_though_the_version_stays(
    boards, dids, index, monkeypatch
):
    monkeypatch.setattr(edition, "HANDLE_SECONDS", 0)
    other, asked = "did:web:other.test", TOP._replace(actor="p0.test")
    await put(index, other, orb_score(1_000, game="other"))
    async with index.db.write() as conn:  # so that it names two, as an earlier release could store
        await conn.execute(players.update().where(players.c.did == other).values(handle="p0.test"))
    assert (await boards.answer(asked)).actor is None
    await set_profile(index, other, "other.test")
    assert (await boards.answer(asked)).actor.score.did == dids[0]


async def test_only_so_much_is_remembered(boards, monkeypatch):
    monkeypatch.setattr(leaderboards, "MAX_BYTES", 1_000 * edition.ROW_BYTES)
    many_values = [TOP._replace(value=value) for value in range(90_000, 91_000)]
    other_rankings = [
        Question(RANKING._replace(period=period, unit=unit), 50)
        for period in (Period.WEEK, Period.TODAY)
        for unit in (None, "ms")
    ]
    for questions in (many_values, other_rankings):
        page = (await boards.answer(TOP)).page
        assert (await boards.answer(TOP)).page is page
        await asyncio.gather(*map(boards.answer, questions))
        assert (await boards.answer(TOP)).page is not page
