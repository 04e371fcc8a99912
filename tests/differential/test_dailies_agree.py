"""What the browser works out for a daily is what the server does."""

import json
import subprocess

import pytest

import game
from game.daily.calendar import FIRST_DATE
from indexer.checkers.installed import CHECKERS
from tests.differential.make_verdicts import verdict_on
from tests.differential.test_engines_agree import CLIENT
from tests.game.examples import vectors

DATES = [line["date"] for line in vectors("daily-boards") if line["date"] >= FIRST_DATE]


@pytest.mark.parametrize(
    ("games", "dates"),
    [
        pytest.param(4, DATES[:5], id="quick"),
        pytest.param(8, DATES, id="thorough", marks=[pytest.mark.long, pytest.mark.timeout(3000)]),
    ],
)
def test_random_dailies_get_the_value_and_verdict_that_the_browser_gave_them(games, dates):
    script = ["node", "--import", "tsx", "test/differential/random-dailies.ts", str(games), *dates]
    lines = list(map(json.loads, subprocess.check_output(script, cwd=CLIENT).splitlines()))
    assert len(lines) == games * len(dates)
    for line in lines:
        record = line["record"]
        board = game.make_daily(record["game"])
        named = {"game": board.game.id, "seed": board.seed, "first": board.first}
        assert line["board"] == {**named, "bbbv": board.bbbv, "mines": list(board.mines)}
        verdict = verdict_on({"record": json.dumps(record), "did": None, "keys": []})
        assert verdict == line["verdict"], record
        assert (verdict["trust"], record["detail"]) == ("replayed", f"guesses={verdict['guesses']}")
        assert CHECKERS.judge(record, None, set()).measures["mines_hit"] == line["minesHit"]

    counts = [(line["verdict"]["guesses"], line["minesHit"]) for line in lines]
    assert (0, 0) in counts
    assert sum(guesses > hit > 0 for guesses, hit in counts) > len(lines) / 4
