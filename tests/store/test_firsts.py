"""Which of a player's daily results counts, and what the daily stays out of."""

import pytest
from sqlalchemy import select

from devnet.seeding import delete, next_rev, orb_score, published, put, set_verdict
from indexer import clock
from indexer.clock import DAY, HOUR
from indexer.scores.syntax import format_datetime, parse_datetime, score_uri, tid_at
from indexer.scores.verdict import Trust
from indexer.store.moderation import decisions
from indexer.store.ranking.expiry import expire_bests
from indexer.store.ranking.sort_keys import Period
from indexer.store.sync import scores as syncing
from indexer.store.sync.commits import Write, apply_commits
from indexer.store.sync.listings import Listing, apply_listings
from indexer.store.sync.players import add_players
from indexer.store.tables import leaderboards
from indexer.store.views.daily import read_played_days
from tests.moderation.desk import ANN, BOB, ask, do, on_sqlite, pass_time, postgres_if_long, queue
from tests.store.dailies import counted

NOW = clock.now()


def day(ago=0):
    return format_datetime(NOW - ago * DAY)[:10]


def result(seconds, created=NOW, game=None):
    return orb_score(1000 * seconds, site="orb-daily", game=game or day(), created=created)


async def list_repo(index, records, did=ANN):
    listed = {rkey: published(record) for rkey, record in records.items()}
    async with index.change() as change:
        await add_players(change, [did])
        whole = Listing(did, next_rev(), change.now, listed, frozenset(listed), "*")
        await apply_listings(change, [whole])


async def stream(index, *writes):
    writes = [Write(ANN, rkey, rev, published(record)) for rkey, rev, record in writes]
    await do(index, apply_commits, writes)


async def test_the_first_result_counts_in_every_view_however_a_later_one_is_dated(index):
    first = await put(index, ANN, result(60))
    await put(index, ANN, result(30, NOW - HOUR), Trust.REPLAYED, rkey=tid_at(NOW - HOUR))
    await put(index, ANN, result(20, NOW + HOUR), Trust.REPLAYED, rkey="-")
    await put(index, BOB, result(40), Trust.REPLAYED)
    assert (await counted(index), await counted(index, BOB)) == ({60}, {40})

    for verdict, seconds in ((Trust.REJECTED, 30), (Trust.CLAIMED, 60), (Trust.REPLAYED, 60)):
        await set_verdict(index, first, result(60), verdict)
        assert await counted(index) == {seconds}

    pass_time(index, DAY + HOUR // 2)
    await do(index, expire_bests)
    assert await counted(index, period=Period.TODAY) == set()
    assert await counted(index, period=Period.WEEK) == {60}

    await do(index, decisions.hide, first, "rude", "Mia")
    assert await counted(index) == set()


@postgres_if_long
async def test_editing_or_deleting_the_first_never_improves_it(index):
    await put(index, ANN, result(60), rkey="key")
    await put(index, ANN, result(30), rkey="key")
    assert await counted(index) == set()
    slower = await put(index, ANN, result(90))
    assert await counted(index) == {90}
    await put(index, ANN, result(60) | {"detail": "mended"}, rkey="key")
    assert await counted(index) == {60}

    await put(index, ANN, result(60) | {"detail": "spoilt"}, Trust.REJECTED, rkey="key")
    await delete(index, slower)
    await put(index, ANN, result(70))
    assert await counted(index) == set()

    await delete(index, await put(index, BOB, result(500), Trust.REJECTED))
    await put(index, BOB, result(50))
    assert await counted(index, BOB) == {50}


FIRST = (tid_at(NOW - HOUR), result(60, NOW - HOUR))
LATER = {
    "honest": (tid_at(NOW), result(30)),
    "backdated": (tid_at(NOW), result(30, NOW - 2 * HOUR)),
    "early key": (tid_at(NOW - 2 * HOUR), result(30)),
    "key that is no time": ("-", result(30)),
}


@postgres_if_long
async def test_a_backfill_agrees_with_the_stream_unless_both_date_and_key_are_false(index):
    for number, later in enumerate(LATER.values()):
        did = f"did:web:p{number}.test"
        await list_repo(index, dict([later, FIRST]), did)
        assert await counted(index, did) == {60}, later
        # Here the stream brings the later one before the backfill has reached the repo.
        await put(index, did := f"did:web:q{number}.test", later[1], rkey=later[0])
        await list_repo(index, dict([later, FIRST]), did)
        assert await counted(index, did) == {60}, later


@on_sqlite
async def test_the_pages_own_key_does_not_put_off_a_result_from_east_of_greenwich(index):
    morning = parse_datetime("2026-06-01T08:00:00+12:00")
    first, later = (result(60 - 30 * n, morning + n * HOUR, "2026-06-01") for n in (0, 1))
    await list_repo(index, {"3mn6rk4nsm4ur": first, tid_at(morning + HOUR): later})
    assert await counted(index) == {60}


@on_sqlite
@pytest.mark.parametrize("way", ["out of order", "listed later", "listed before the stream"])
async def test_revs_decide_when_both_date_and_key_are_false(index, way):
    false = (tid_at(NOW - 2 * HOUR), result(30, NOW - 2 * HOUR))
    await list_repo(index, {})
    early, late = (FIRST[0], next_rev(), FIRST[1]), (false[0], next_rev(), false[1])
    if way == "out of order":
        await stream(index, late)
        await stream(index, early)
    elif way == "listed later":
        await stream(index, early)
        await list_repo(index, dict([FIRST, false]))
    else:
        await list_repo(index, dict([FIRST, false]))
        assert await counted(index) == {30}
        await stream(index, early, late)
    assert await counted(index) == {60}


@postgres_if_long
async def test_a_result_that_comes_days_late_mends_no_streak_if_the_revs_show_it(index):
    def backdated(ago):
        return tid_at(NOW - ago * DAY), result(60, NOW - ago * DAY, day(ago))

    async def on_the_day():
        for rkey, record in repo.items():
            await set_verdict(index, score_uri(ANN, rkey), record, Trust.REPLAYED)
        return dict(await ask(index, read_played_days, "orb-daily", ANN))

    repo = dict([backdated(9), (tid_at(NOW - 1), backdated(8)[1])])
    await list_repo(index, repo)
    assert await on_the_day() == {day(9): True, day(8): False}

    repo |= dict([backdated(7), backdated(0), backdated(-3)])
    await list_repo(index, repo)
    await put(index, ANN, backdated(6)[1], Trust.REPLAYED, rkey=backdated(6)[0])
    found = await on_the_day()
    assert (len(found), [date for date in found if found[date]]) == (6, [day(0), day(9)])


@on_sqlite
async def test_a_daily_leader_is_not_sent_for_review(index):
    await put(index, ANN, result(60), Trust.REPLAYED)
    ordinary = await put(index, ANN, orb_score(60_000), Trust.REPLAYED)
    assert await queue(index) == {ordinary: ["top-three"]}


@postgres_if_long
async def test_days_that_have_begun_are_outside_the_limit_on_leaderboards(index, monkeypatch):
    monkeypatch.setattr(syncing, "MAX_LEADERBOARDS_PER_PLAYER", 2)
    begun = [day(ago) for ago in range(5)]
    await stream(index, *((date, next_rev(), result(60, game=date)) for date in begun[1:]))
    await put(index, ANN, orb_score(5, site="darts", game="three"))
    for game in ("2999-01-01", "2999-01-02", "1999-01-01", "2026-02-30", begun[0]):
        await put(index, ANN, result(60, game=game))
    async with index.db.read() as conn:
        opened = set(await conn.scalars(select(leaderboards.c.game)))
    assert opened == {*begun, "three", "2999-01-01"}
