"""The server's half of the vectors that `game/client/test/verify/` holds the browser to."""

import pytest

import game
from indexer.scores.verdict import Flag, Reason, Trust
from tests.differential.make_steps import steps_after, why_undecided
from tests.differential.make_verdicts import verdict_on
from tests.game.examples import vectors


def test_every_record_gets_the_verdict_of_its_vector():
    lines = vectors("verdicts", "daily-verdicts")
    assert [(line["name"], verdict_on(line)) for line in lines] == [
        (line["name"], line["verdict"]) for line in lines
    ]


def test_the_vectors_hold_every_level_flag_and_reason_that_a_record_alone_can_get():
    verdicts = [line["verdict"] for line in vectors("verdicts", "daily-verdicts")]
    assert {verdict["trust"] for verdict in verdicts} == {trust.label for trust in Trust}
    assert {flag for verdict in verdicts for flag in verdict["flags"]} == set(Flag)
    the_stores = {"pending", "verifier-error", "known-board"}
    manifests = {"wrong-unit", "wrong-direction", "out-of-bounds", "bad-signature", "within-bounds"}
    assert set(Reason) - {verdict["reason"] for verdict in verdicts} == the_stores | manifests


@pytest.mark.parametrize("line", vectors("steps"), ids=lambda line: line["game"])
def test_the_solver_counts_steps_and_gives_up_as_in_the_vectors(line):
    board, digs, at = (
        game.make_board(line["game"], line["seed"], 0),
        line["digs"],
        line["undecidedAt"],
    )
    assert [[count, steps_after(board, digs[:count])] for count, _ in line["steps"]] == line[
        "steps"
    ]
    assert why_undecided(board, digs[:at]) is None
    if at is not None:
        assert why_undecided(board, digs[: at + 1]) == line["why"]
