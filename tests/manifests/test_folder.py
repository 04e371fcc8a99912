"""ORBVIEW_MANIFEST_DIR, as an operator changes it."""

import json
import os

import pytest

from devnet.seeding import player, put
from indexer.manifests import folder as folders
from indexer.manifests.folder import ManifestFolder
from indexer.store.views.manifests import read_manifest_state
from tests.manifests.sites import (
    EXAMPLE,
    OUTSIDE,
    UNCHECKED,
    WITHIN,
    darts,
    manifest,
    settles,
    state_reaches,
)
from tests.support.service import RunningService


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "manifests").mkdir()
    return path


async def test_changes_reach_a_verifier_that_has_no_folder(sqlite_service, shared_pool, folder):
    file, service = folder / "darts.json", sqlite_service
    verifier = RunningService(service.env, shared_pool)
    file.write_text(EXAMPLE)
    await service.start(["serve"], manifest_dir=folder)
    await verifier.start(["verify"])
    try:
        uri = await put(service.index, player("alice"), darts(200))
        await settles(service, {uri: OUTSIDE})
        file.write_text(manifest(max=200))
        await settles(service, {uri: WITHIN})

        file.write_text(manifest(maxx=5))
        await state_reaches(service, lambda state: "maxx" in (state["files"][0]["error"] or ""))
        await service.restart(["serve"])
        state = await service.get("/api/manifest", site="darts")
        assert state["manifest"] == json.loads(manifest(max=200))

        await service.stop()
        file.unlink()
        await service.start(["serve"])
        await settles(service, {uri: UNCHECKED})
    finally:
        await verifier.stop()

    file.write_text(EXAMPLE)
    await settles_after_restart(service, {uri: OUTSIDE})
    await settles_after_restart(service, {uri: UNCHECKED}, manifest_dir="")


async def settles_after_restart(service, expected, **settings):
    await service.restart(["serve", "verify"], **settings)
    await settles(service, expected)


async def test_nothing_is_lost_to_a_bad_file_or_a_short_absence(index, folder, monkeypatch, caplog):
    file, reader = folder / "rules.json", ManifestFolder(index, folder)

    async def state():
        await reader.sync()
        async with index.db.read() as conn:
            found = await read_manifest_state(conn, "darts")
        errors = {one.name: one.error for one in found.files if one.error}
        return found.manifest and found.manifest.title, errors

    file.write_text(EXAMPLE)
    (folder / "README.md").write_text("no manifest")
    (folder / ".#rules.json").write_text("an editor's")
    (folder / "ours.json").write_text(manifest("orb"))
    os.mkfifo(folder / "pipe.json")
    assert await state() == ("Darts", {})
    assert "ours.json: orb is one of orbview's own" in caplog.text
    assert "cannot read pipe.json: it is not a plain file" in caplog.text

    file.write_text("")
    assert await state() == ("Darts", {"rules.json": "rules.json is empty"})
    monkeypatch.setattr(folders, "GONE_SECONDS", 600)
    file.unlink()
    assert (await state())[0] == "Darts"
    file.write_text(manifest(title="Arrows"))
    assert await state() == ("Arrows", {})

    monkeypatch.setattr(folders, "GONE_SECONDS", 0)
    away = folder.rename(folder.with_name("away"))
    assert await state() == ("Arrows", {})
    away.rename(folder)

    (folder / "darts.json").write_text(EXAMPLE)
    rival = "rules.json is for darts, but so is darts.json, which is used"
    assert await state() == ("Darts", {"rules.json": rival})
    (folder / "darts.json").unlink()
    assert await state() == ("Arrows", {})
    file.write_text(manifest("another"))
    assert await state() == (None, {})
