from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.scores import syntax

INTEROP = Path(__file__).parents[1] / "vectors" / "interop"
CHECKS = {
    "did": syntax.is_did,
    "handle": syntax.is_handle,
    "tid": syntax.is_tid,
    "recordkey": syntax.is_record_key,
    "datetime": lambda text: syntax.parse_datetime(text) is not None,
}


def cases(pattern):
    files = [path.read_text(encoding="utf-8") for path in INTEROP.glob(pattern)]
    found = [line for text in files for line in text.split("\n") if line and line[0] != "#"]
    assert found
    return found


@pytest.mark.parametrize("kind", CHECKS)
def test_the_protocols_own_cases_are_judged_rightly(kind):
    valid = cases(f"{kind}_syntax_valid.txt")
    assert [text for text in valid if not CHECKS[kind](text)] == []
    invalid = cases(f"{kind}_*_invalid.txt") + [text + "\n" for text in valid]
    assert [text for text in invalid if CHECKS[kind](text)] == []


@given(st.datetimes(datetime(2, 1, 1), datetime(9998, 1, 1)), st.integers(-1439, 1439))  # noqa: DTZ001
def test_a_datetime_is_read_as_python_reads_it(moment, minutes):
    moment = moment.replace(tzinfo=timezone(timedelta(minutes=minutes)))
    since_epoch = moment - datetime(1970, 1, 1, tzinfo=UTC)
    assert syntax.parse_datetime(moment.isoformat()) == since_epoch // timedelta(microseconds=1)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("0000-01-01T00:00:00Z", -62_167_219_200_000_000),
        ("0000-01-01T00:00:00+00:01", None),
        ("0000-02-29T00:00:00Z", -62_162_121_600_000_000),
        ("0001-01-01T00:00:00+01:00", -62_135_600_400_000_000),
        ("1900-02-29T00:00:00Z", None),
        ("1970-01-01T00:00:00.0000019999Z", 1),
        ("9999-12-31T23:59:59-01:00", 253_402_304_399_000_000),
    ],
)
def test_a_datetime_is_read_to_the_ends_of_the_calendar(text, time):
    assert syntax.parse_datetime(text) == time


@given(st.integers(0, 2**53 - 1), st.integers(0, 2**53 - 1))
def test_tids_sort_as_their_times(one, other):
    assert syntax.is_tid(syntax.tid_at(one))
    assert (syntax.tid_at(one) < syntax.tid_at(other)) == (one < other)


def test_only_a_scores_uri_splits():
    uri = syntax.score_uri("did:web:example.com", "3k")
    assert syntax.split_score_uri(uri) == ("did:web:example.com", "3k")
    for wrong in (uri + "/", uri + "?x", uri.replace("score", "post"), uri[1:], ""):
        assert syntax.split_score_uri(wrong) is None
