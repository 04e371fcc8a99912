"""Stored scores, as their site's manifest comes, changes and goes."""

import io
import json

from cryptography.hazmat.primitives.asymmetric import ec

from devnet.seeding import STAMPS, orb_score, player, put
from devnet.waiting import eventually
from indexer.backup import open_backup, restore_backup, write_backup
from indexer.scores.verdict import Reason, Trust, Verdict
from indexer.scores.witness import did_key_of, sign_record
from indexer.settings import Settings
from indexer.store.moderation.boards import BoardChoice, hide_boards, restore_boards
from indexer.store.moderation.decisions import hide
from indexer.store.moderation.review import read_under_review
from indexer.store.verification import jobs
from indexer.store.verification.requeue import requeue_sites
from indexer.store.views.leaderboards import poll_latest_version
from indexer.store.views.manifests import read_manifest_state
from indexer.webhook.messages import _describe
from tests.manifests.sites import (
    EXAMPLE,
    OUTSIDE,
    UNCHECKED,
    WITHIN,
    WITNESSED,
    darts,
    manifest,
    settles,
    supply,
    verdicts,
)

ALICE, BOB, CAROL = map(player, ("alice", "bob", "carol"))
KEY, FOREIGN = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
BOARD = {"site": "darts", "game": "three"}


async def test_bounds_reject_only_what_is_outside_them_and_only_while_they_stand(service):
    await service.start(["serve", "verify"])
    index = service.index
    honest, false = await put(index, ALICE, darts(100)), await put(index, BOB, darts(999_999))
    lower = await put(index, BOB, darts(60))
    other = await put(index, BOB, darts(999_999, site="other"))

    async def rows():
        return [row["value"] for row in (await service.get("/api/board", **BOARD))["rows"]]

    assert await rows() == [999_999, 100]
    await supply(index, EXAMPLE)
    await settles(service, {honest: WITHIN, false: OUTSIDE, lower: WITHIN, other: UNCHECKED})
    assert await rows() == [100, 60]
    bests = (await service.get("/api/player", actor=BOB, site="darts"))["bests"]
    assert [(best["value"], best["vouchedBy"]) for best in bests] == [(60, None)]
    assert await service.counter("verdicts_claimed") == 2
    (game,) = (await service.get("/api/games", site="darts"))["games"]
    assert (game["siteTitle"], game["title"], game["decimals"]) == ("Darts", "Three darts", None)
    state = await service.get("/api/manifest", **BOARD)
    assert (state["manifest"], state["source"]) == (json.loads(EXAMPLE), "file")
    assert state["game"] == json.loads(EXAMPLE)["games"][0]

    await supply(index, manifest(max=80))
    await settles(service, {honest: OUTSIDE, false: OUTSIDE, lower: WITHIN})
    await supply(index, None)
    await settles(service, dict.fromkeys([honest, false, lower], UNCHECKED))
    assert await rows() == [999_999, 100]


async def test_a_record_takes_the_unit_and_direction_that_it_leaves_out_from_the_manifest(service):
    await service.start(["serve", "verify"])
    index = service.index
    bare = await put(index, ALICE, darts(30))
    await put(index, BOB, darts(20, unit="s", higherIsBetter=False))

    async def boards():
        await settles(service, {})
        games = (await service.get("/api/games", site="darts"))["games"]
        return [(game["unit"], game["higherIsBetter"], game["scores"]) for game in games]

    await supply(index, manifest(unit="s", higherIsBetter=False))
    await settles(service, {bare: WITHIN})
    await put(index, CAROL, darts(40, unit="s"))
    await put(index, CAROL, darts(10, higherIsBetter=False))
    assert await boards() == [("s", False, 4)]
    assert await service.values(**BOARD) == [10, 20, 30]

    await supply(index, None)
    await settles(service, {bare: UNCHECKED})
    assert await boards() == [("", False, 1), ("", True, 1), ("s", False, 1), ("s", True, 1)]


async def test_a_score_leaves_a_hidden_leaderboard_only_when_that_is_restored(service):
    await service.start(["serve", "verify"])
    index = service.index
    bare = await put(index, ALICE, darts(30))
    named = await put(index, BOB, darts(20, unit="s", higherIsBetter=False))
    site, board = BoardChoice("darts"), BoardChoice("darts", "three", "", True)

    async def decide(action, choice):
        async with index.change() as change:
            assert await action(change, choice, "a test")

    await decide(hide_boards, board)
    await decide(hide_boards, site)
    await supply(index, manifest(unit="s", higherIsBetter=False))
    await settles(service, {bare: WITHIN, named: WITHIN})
    await decide(restore_boards, site)
    await requeue_sites(index)
    await settles(service, {})
    assert await service.values(**BOARD) == [20]

    async def are_together():
        assert await service.values(**BOARD) == [20, 30]
        return True

    await decide(restore_boards, board)
    await eventually(are_together)


async def test_with_no_verifier_a_score_out_of_bounds_is_never_shown(sqlite_service):
    service = await sqlite_service.start(["serve"])
    await supply(service.index, manifest(keys=[did_key_of(KEY)]))
    await put(service.index, ALICE, darts(100))
    await put(service.index, BOB, darts(999_999))
    await put(service.index, CAROL, sign_record(darts(999), CAROL, 0, KEY))
    assert await service.values(**BOARD) == [100]
    assert sorted((await verdicts(service)).values()) == [WITHIN, OUTSIDE, OUTSIDE]

    version = await poll_latest_version(service.index.db)
    await supply(service.index, manifest(keys=[did_key_of(KEY)], title="Arrows"))
    assert await poll_latest_version(service.index.db) > version
    assert await requeue_sites(service.index) == 0
    assert [site["title"] for site in (await service.get("/api/sites"))["sites"]] == ["Arrows"]

    async with service.index.change() as change:
        await hide_boards(change, BoardChoice("darts"), "spam")
    state = await service.get("/api/manifest", site="darts")
    assert (state["manifest"], state["files"]) == (None, [])


async def test_a_verdict_by_a_manifest_that_has_just_changed_is_not_stored(index):
    await put(index, ALICE, darts(100))
    await supply(index, manifest())
    assert await requeue_sites(index) == 1
    lease = await jobs.lease(index, lambda *_: 0, 1)
    await supply(index, manifest(max=50))
    assert await requeue_sites(index) == 0  # it is in hand, and so still queued
    async with index.change() as change:
        await jobs.finish(change, lease, [Verdict(Trust.CLAIMED, Reason.WITHIN_BOUNDS)], STAMPS)
    again = await jobs.lease(index, lambda *_: 0, 1)
    assert (again.jobs, again.manifests["darts"].rules_for("three").max) == (lease.jobs, 50)


async def test_a_backup_holds_the_manifests_and_fits_a_database_that_has_read_the_folder(
    index, tmp_path
):
    await supply(index, EXAMPLE)
    await write_backup(index.db, None, backup := io.BytesIO(), "a test")
    backup.seek(0)
    settings = Settings.from_env({"ORBVIEW_DATA_DIR": str(tmp_path / "restored")})
    await supply(index, manifest(max=1))
    await restore_backup(index.db, settings, open_backup(backup, "a test"))
    async with index.db.read() as conn:
        state = await read_manifest_state(conn, "darts")
    assert (json.loads(state.manifest.body), len(state.files)) == (json.loads(EXAMPLE), 1)


async def test_the_webhook_repeats_no_words_of_such_a_site(index):
    await supply(index, EXAMPLE)
    uri = await put(index, ALICE, darts(100))
    async with index.db.read() as conn:
        (score,) = await read_under_review(conn, [uri])
    assert _describe(score).startswith("A score, claimed")


async def test_a_sites_key_counts_for_that_site_alone_and_no_other_key_for_it(sqlite_service):
    service = await sqlite_service.start(["serve", "verify"], trusted_witnesses=did_key_of(FOREIGN))
    index = service.index
    await supply(index, manifest(keys=[did_key_of(KEY)]))

    async def signed(record, key=KEY, by=ALICE):
        return await put(index, by, sign_record(record, ALICE, 0, key))

    vouched = await signed(darts(100))
    expected = {
        vouched: WITNESSED,
        await signed(darts(100, game="nine")): WITNESSED,
        await put(index, CAROL, darts(100)): WITHIN,  # the same fingerprint, yet no known board
        await signed(darts(100), by=BOB): ("claimed", "bad-signature"),
        await signed(darts(101), FOREIGN): WITHIN,
        await signed(darts(102), await service.keyring.secret()): WITHIN,
        await signed(darts(100, site="other")): UNCHECKED,
        await signed(orb_score(50_000)): ("claimed", "no-detail"),
    }
    await settles(service, expected)
    (row,) = (await service.get("/api/board", **BOARD, trust="witnessed"))["rows"]
    assert (row["uri"], row["vouchedBy"]) == (vouched, "darts")
    assert len(await service.values(**BOARD)) == 3

    async with index.change() as change:
        await hide(change, vouched, "spam")
    await supply(index, manifest())
    await settles(service, {vouched: WITHIN})
    await supply(index, None)
    await settles(service, {vouched: UNCHECKED})
    stored = await service.stored()
    assert [uri for uri, row in stored.items() if not row.shown or row.flags] == [vouched]
