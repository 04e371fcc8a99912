"""A release that did not know the daily stored its records unchecked, and could hide them."""

from devnet.playing import play_daily
from devnet.waiting import eventually
from indexer.checkers.installed import CHECKERS
from indexer.checkers.minesweeper.checker import Minesweeper
from indexer.checkers.registry import Checkers
from indexer.scores.verdict import Trust

BEFORE = Checkers(Minesweeper())


async def test_after_the_upgrade_stored_dailies_are_judged(sqlite_service, fake_network):
    service, daily = sqlite_service, play_daily("2024-02-29", hits=1)
    expected = {}
    for name, fields, verdict in [
        ("honest", {}, (Trust.REPLAYED, None)),
        ("twin", {}, (Trust.REPLAYED, None)),
        ("liar", {"value": 40_000}, (Trust.REJECTED, "time-mismatch")),
        ("points", {"unit": "points"}, (Trust.REJECTED, "not-a-score")),
        ("undated", {"game": "today"}, (Trust.CLAIMED, "no-checker")),
    ]:
        expected[fake_network.add_account(name).put(daily.record(40_000, **fields)).uri] = verdict

    async def verdicts_are(wanted):
        rows = await service.stored()
        assert {uri: (row.trust, row.reason) for uri, row in rows.items()} == wanted
        return True

    service.checkers = BEFORE
    await service.start()
    await eventually(lambda: verdicts_are(dict.fromkeys(expected, (Trust.CLAIMED, "no-checker"))))
    service.checkers = CHECKERS
    await service.restart(["serve", "verify"])
    await eventually(lambda: verdicts_are(expected))
    assert await service.values("2024-02-29", "replayed", site="orb-daily") == [55_000] * 2


def test_a_hide_that_was_stored_then_names_the_same_result():
    score = CHECKERS.parse(play_daily("2024-02-29").record())
    assert CHECKERS.fingerprint(score) == BEFORE.fingerprint(score)
