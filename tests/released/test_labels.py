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
    (stored,) = (part["rows"] for part in parts if part["table"] == "players")
    bare, named, whole = stored[:3]
    named["display_name"] = whole["display_name"] = "A name"
    whole["avatar"] = "https://cdn.example.com/a"
    async with index.db.write() as conn:
        no_keys = OldKeys("", lambda: None, frozenset())
        await conn.run_sync(archive.load, header["schema"], parts, no_keys)
        rows = {row.did: row for row in await conn.execute(select(players))}
    upgraded = [rows[one["did"]] for one in (bare, named, whole)]
    assert [(row.labelled, row.profile_due) for row in upgraded] == [
        (True, 0),
        (False, 0),
        (False, None),
    ]
