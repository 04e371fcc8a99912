import random
from collections import Counter

from sqlalchemy import select, text

from devnet.seeding import migrate_new, next_rev, open_database, orb_score, published
from indexer.queries.edition import Edition
from indexer.queries.standings import Question, Ranking
from indexer.scores.verdict import Trust
from indexer.store.db.sql import fetch_dict
from indexer.store.index import Index
from indexer.store.ranking import bands as counting
from indexer.store.ranking.sort_keys import (
    Period,
    Sort,
    band_start,
    slot,
    tie_start,
    value_sort_key,
)
from indexer.store.sync.commits import Write, apply_commits
from indexer.store.tables import bands
from indexer.store.views import standings
from tests.web.asking import GAME, add_players

VIEW = {"leaderboard": 1, "slot": slot(Period.ALL, Trust.CLAIMED)}


async def test_ranks_counted_together_are_those_counted_plainly(index):
    chance = random.Random(1)
    values = [chance.randrange(20_000, 40_000, 50) for _ in range(150)]
    await add_players(index, values)
    async with index.db.read() as conn:
        keys = [row.sort_key for row in await standings.read_following(conn, VIEW, b"", 1_000)]
        outside = (-(2**63), 0, *values[:20], 2**63 - 1)
        candidates = keys + [value_sort_key(value, False) for value in set(outside)]
        for count in (0, 1, 5, 40, len(candidates)):
            asked = chance.sample(candidates, count)
            expected = {key: sum(other < key for other in keys) for key in asked}
            assert await standings.count_ahead_of_each(conn, VIEW, asked) == expected
    assert len(keys) == len(values)


async def test_a_new_postgres_finds_players_without_reading_the_leaderboard(postgres_url):
    db = open_database(postgres_url)
    await migrate_new(db)
    dids = await add_players(Index(db), range(20_000, 21_000))
    passed = text("SELECT pg_stat_get_xact_tuples_returned('ix_bests_sort_key'::regclass)")
    async with db.read() as conn:
        before = await conn.scalar(passed)
        found = await standings.read_standings_of(conn, VIEW, dids[::5])
        assert await conn.scalar(passed) == before
    await db.close()
    assert sorted(row.did for row in found) == dids[::5]


async def test_a_crowded_band_is_cut_and_its_counts_stay_exact(index, monkeypatch):
    monkeypatch.setattr(counting, "CROWDED", 8)
    chance = random.Random(2)
    dids = await add_players(index, [20_000] * 60 + [20_001] * 20)
    for _ in range(4):
        async with index.change() as change:
            writes = [Write(did, "key", next_rev(), None) for did in chance.sample(dids, 20)]
            writes += [
                Write(did, "key", next_rev(), published(orb_score(chance.choice([19_999, 20_001]))))
                for did in chance.sample(dids, 20)
            ]
            await apply_commits(change, writes)
        async with index.db.read() as conn:
            keys = [row.sort_key for row in await standings.read_following(conn, VIEW, b"", 1_000)]
            players, cuts = await standings.read_size(conn, VIEW)
            asked = [*chance.sample(keys, 20), *{tie_start(key) for key in keys}]
            expected = {key: sum(other < key for other in keys) for key in asked}
            for known in (cuts, cuts[::2], []):
                assert await standings.count_ahead_of_each(conn, VIEW, asked, known) == expected
            query = select(bands.c.start, bands.c.players).where(bands.c.slot == VIEW["slot"])
            counted = await fetch_dict(conn, query)
        assert counted == Counter(band_start(key, cuts) for key in keys)
        assert players == len(keys)
        assert max(counted.values()) <= 8 + 20


async def test_postgres_ranks_within_a_tie_without_passing_its_rows(postgres_url, monkeypatch):
    monkeypatch.setattr(counting, "CROWDED", 20)
    db = open_database(postgres_url)
    await migrate_new(db)
    dids = await add_players(Index(db), [20_000] * 400 + [20_001])
    passed = text("SELECT pg_stat_get_xact_tuples_returned('ix_bests_sort_key'::regclass)")
    ranking = Ranking(("orb", GAME), None, None, Period.ALL, Trust.CLAIMED, Sort.VALUE)
    async with db.read() as conn:
        await conn.exec_driver_sql("SET LOCAL enable_seqscan = off")
        before = await conn.scalar(passed)
        edition = await Edition.open(conn, ranking, 0)
        (found,) = await edition.read(conn, [Question(ranking, 3, around=dids[-1], value=20_000)])
        assert 0 < await conn.scalar(passed) - before < 60
    await db.close()
    assert [row[:2] for row in found.page.rows] == [(399, 1), (400, 1), (401, 401)]
    assert found.prospect == (401, 1)
