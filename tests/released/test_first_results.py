"""A release that did not know the daily ranked its best results, and listed games by their bytes.

`before-daily/stored.jsonl` is its unzipped backup, and is never edited. Ann posted 60 s and then a
backdated 30 s, and Bob 45 s.
"""

import json
from functools import partial
from pathlib import Path

import pytest

from indexer.store.db import archive
from indexer.store.db.migrate import OldKeys
from indexer.store.ranking.expiry import expire_bests
from indexer.store.views.leaderboards import list_leaderboards
from tests.moderation.desk import ANN, BOB, ask, do, postgres_if_long, queue
from tests.store.dailies import counted

STORED = Path(__file__).parent / "before-daily/stored.jsonl"


@postgres_if_long
@pytest.mark.empty_database
async def test_after_the_upgrade_first_results_count_and_games_are_in_natural_order(index):
    header, *parts = map(json.loads, STORED.read_text(encoding="utf-8").splitlines())
    async with index.db.write() as conn:
        no_keys = OldKeys("", lambda: None, frozenset())
        await conn.run_sync(archive.load, header["schema"], parts, no_keys)

    await do(index, expire_bests)  # as housekeeping does when any process starts
    assert (await counted(index, ANN), await counted(index, BOB)) == ({60}, {45})
    assert {uri.rpartition("/")[2] for uri in await queue(index)} == {"level-2", "level-10"}
    listed = await ask(index, partial(list_leaderboards, with_daily=False), None, None, 10)
    assert [one.key.game for one in listed] == ["level-2", "level-10"]
