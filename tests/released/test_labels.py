"""Schema 0011 kept what a label had withheld, but not that there was a label."""

import json
from pathlib import Path

import pytest
from sqlalchemy import select

from indexer.store.db import archive
from indexer.store.db.migrate import OldKeys
from indexer.store.tables import players

BACKUP = Path(__file__).parent / "0011/backup.jsonl"


@pytest.mark.empty_database
async def test_whoever_may_be_labelled_counts_as_such_and_is_due_to_be_asked_about(index):
    header, *parts = map(json.loads, BACKUP.read_text(encoding="utf-8").splitlines())
    async with index.db.write() as conn:
        no_keys = OldKeys("", lambda: None, frozenset())
        await conn.run_sync(archive.load, header["schema"], parts, no_keys)
        rows = (await conn.execute(select(players).where(~players.c.unproven))).all()
    assert {row.labelled for row in rows} == {True, False}
    assert all(row.labelled == (not row.avatar and not row.display_name) for row in rows)
    assert all(row.profile_due is not None for row in rows if not row.avatar)
