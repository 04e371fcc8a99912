"""What a release stored must open, whole, in every later one.

Each folder is named for a schema, and is never edited. `backup.jsonl` is an unzipped
`orbview backup` of a running service, with throwaway witness keys. `answers.json` is what that
service then answered, and `manifests/` was its ORBVIEW_MANIFEST_DIR, if it had one. A change to a
stored format adds a folder.
"""

import asyncio
import gzip
import json
import re
from pathlib import Path

import pytest

from devnet.waiting import eventually
from indexer.scores.witness import did_key_of
from indexer.store.verification.requeue import requeue_all

OLDEST, *LATER = sorted(path.parent for path in Path(__file__).parent.glob("*/backup.jsonl"))
# The oldest goes through every migration. test_moderation.py opens 0009 in every run, more cheaply.
RELEASES = [OLDEST, *(pytest.param(folder, marks=pytest.mark.long) for folder in LATER)]


def narrowed(answer, like):
    """Without the fields that later releases have added."""
    if isinstance(answer, dict) and isinstance(like, dict):
        return {name: narrowed(answer[name], like[name]) for name in like if name in answer}
    if isinstance(answer, list) and isinstance(like, list) and len(answer) == len(like):
        return list(map(narrowed, answer, like))
    return answer


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
@pytest.mark.empty_database
async def test_a_released_store_gives_the_same_answers(release, service, orbview, tmp_path):
    backup = tmp_path / "backup"
    backup.write_bytes(gzip.compress((release / "backup.jsonl").read_bytes()))
    answers = json.loads((release / "answers.json").read_text(encoding="utf-8"))
    restored = orbview.run("restore", backup, env=service.env)
    assert restored.returncode == 0, restored.stderr

    async def answers_the_same():
        for path, answer in answers["routes"].items():
            assert narrowed(await service.get(path), answer) == answer, path
        return True

    manifests = release / "manifests"
    await service.start(["serve", "verify"], manifest_dir=manifests if manifests.exists() else "")
    await answers_the_same()
    games = (await service.get("/api/games"))["games"]
    assert min(game["lastPlayedAt"] for game in games) > "2026", "a migration left it unset"
    assert (
        did_key_of(await service.keyring.secret()) == answers["routes"]["/api/witness"]["keys"][0]
    )
    # The log's links begin with the address that the released service had.
    origins = re.findall(r"http://127\.0\.0\.1:\d+", json.dumps(answers["log"]))
    env = service.env | {"ORBVIEW_PUBLIC_URL": origins[0] if origins else ""}
    # In a thread, since the service in this process may hold SQLite's lock.
    listed = await asyncio.to_thread(orbview.run, "mod", "log", "--json", env=env)
    assert listed.returncode == 0, listed.stderr
    log = [json.loads(line) for line in listed.stdout.splitlines()]
    assert narrowed(log, answers["log"]) == answers["log"]

    async def upgrade_has_measured_the_replays():
        ours = [row for row in (await service.stored()).values() if row.reason != "no-checker"]
        return ours and all(row.verifier and row.queued_at is None for row in ours)

    await eventually(upgrade_has_measured_the_replays)
    await answers_the_same()

    # Its boards, replays and signatures get the same verdicts from today's engine.
    assert await requeue_all(service.index) == len(await service.stored())
    await service.reaches(lambda status: status["verify"]["pending"] == 0)
    await eventually(answers_the_same)
