"""A release that did not know the daily stored its records unchecked, and could hide them."""

from devnet.playing import play_daily
from devnet.waiting import eventually
from indexer.checkers.installed import CHECKERS
from indexer.checkers.minesweeper.checker import Minesweeper
from indexer.checkers.registry import Checkers
from indexer.scores.verdict import Trust
from indexer.store.moderation import decisions

DATE = "2024-02-29"
UNCHECKED, REPLAYED = (Trust.CLAIMED, "no-checker"), (Trust.REPLAYED, None)


async def reach(service, verdicts):
    async def are_stored():
        rows = await service.stored()
        assert {uri: (row.trust, row.reason) for uri, row in rows.items()} == verdicts
        return True

    await eventually(are_stored)


async def hide(service, uri):
    async with service.index.change() as change:
        await decisions.hide(change, uri, "a program played it")


async def test_after_the_upgrade_stored_dailies_are_judged_and_a_hide_holds_for_one_player(
    sqlite_service, fake_network
):
    service, daily = sqlite_service, play_daily(DATE, hits=1)
    expected = {
        fake_network.add_account(name).put(daily.record(40_000, **fields)).uri: verdict
        for name, fields, verdict in [
            ("hidden", {}, REPLAYED),
            ("twin", {}, REPLAYED),
            ("liar", {"value": 40_000}, (Trust.REJECTED, "time-mismatch")),
            ("undated", {"game": "today"}, UNCHECKED),
        ]
    }
    service.checkers = Checkers(Minesweeper())
    await service.start()
    await reach(service, dict.fromkeys(expected, UNCHECKED))
    await hide(service, next(iter(expected)))

    service.checkers = CHECKERS
    await service.restart()
    await service.backfilled()
    await reach(service, expected)
    await service.shows([55_000], game=DATE, site="orb-daily")

    dodger = fake_network.add_account("dodger")
    first = dodger.put(daily.record(20_000)).uri
    await service.shows([35_000, 55_000], game=DATE, site="orb-daily")
    await hide(service, first)
    dodger.delete(first.rpartition("/")[2])
    await reach(service, expected | {dodger.put(daily.record(20_001)).uri: REPLAYED})
    assert await service.values(DATE, site="orb-daily") == [55_000]
