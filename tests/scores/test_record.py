import pytest
from hypothesis import given
from hypothesis import strategies as st

from devnet.seeding import orb_score
from indexer.checkers.installed import CHECKERS
from indexer.checkers.minesweeper.detail import Detail, parse_detail
from indexer.ingest.admission import read_published
from indexer.scores.fingerprint import fingerprint
from indexer.scores.record import NotAScore
from indexer.store.sync.scores import decode_record

FAMILY = "\U0001f468\u200d\U0001f469\u200d\U0001f467"  # one grapheme of 18 bytes


def test_another_site_needs_only_site_value_and_date():
    score = CHECKERS.parse(
        {"site": "snake", "value": -5, "createdAt": "0000-01-01T00:00:00Z", "x": 1}
    )
    assert score.leaderboard == ("snake", "", "", True)


@pytest.mark.parametrize(
    "fields",
    [
        {"value": 1_000},
        {"value": 86_400_000},
        {"site": "quarry", "value": 100},
        {"game": "g" * 64},
        {"detail": "e\u0301" * 100},
        {"detail": FAMILY * 55},
    ],
)
def test_a_record_at_a_limit_is_a_score(fields):
    record = orb_score(5_000) | fields
    assert CHECKERS.parse(record).value == record["value"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"site": "é" * 17}, "site is over 32 bytes"),
        ({"site": None}, "site is not a string"),
        ({"value": 999}, "value must be from 1,000"),
        ({"value": 86_400_001}, "value must be from"),
        ({"site": "quarry", "value": 99}, "value must be from 100"),
        ({"value": 5000.0}, "value is not"),
        ({"site": "snake", "value": True}, "value is not"),
        ({"site": "snake", "value": 2**63}, "value is not"),
        ({"createdAt": "2026-02-30T00:00:00Z"}, "createdAt"),
        ({"game": "g" * 65}, "game is over"),
        ({"game": "a\0"}, "U\\+0000"),
        ({"unit": "s"}, "unit must be ms"),
        ({"higherIsBetter": True}, "higherIsBetter must be false"),
        ({"higherIsBetter": 0}, "higherIsBetter is not"),
        ({"detail": "x" * 101}, "100 graphemes"),
        ({"detail": FAMILY * 56}, "1,000 bytes"),
        ({"detail": "\ud800"}, "lone surrogate"),
        ({"$type": "app.bsky.feed.post"}, "type"),
    ],
)
def test_a_broken_rule_is_named(fields, cause):
    with pytest.raises(NotAScore, match=cause):
        CHECKERS.parse(orb_score(5_000) | fields)


@pytest.mark.parametrize("field", ["site", "value", "createdAt"])
def test_a_missing_field_is_not_called_a_wrong_one(field):
    record = orb_score(5_000)
    del record[field]
    with pytest.raises(NotAScore, match=f"{field} is missing"):
        CHECKERS.parse(record)


anything = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(st.characters(exclude_categories=["Cs"]) | st.just("\udc00"), max_size=40),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=6,
)
FIELDS = ["site", "game", "value", "unit", "createdAt", "higherIsBetter", "detail", "replay", "x"]


@given(anything | st.dictionaries(st.sampled_from(FIELDS), anything, max_size=2))
def test_any_record_is_refused_or_stored_whole(changes):
    record = orb_score(5_000) | changes if isinstance(changes, dict) else changes
    try:
        published = read_published(CHECKERS, "cid", record)
    except NotAScore:
        return
    assert decode_record(published.body) == record


def test_detail_words_come_in_any_order():
    detail = parse_detail(" cracked=7/5  first=060\tnew=1 seed=a=b mesh=even guesses=0 stray")
    assert detail == Detail("a=b", 60, "even", 0, 7, 5)


@pytest.mark.parametrize("text", [None, "", "seed= first=", "first=1.5 cracked=1", "first=\u0663"])
def test_unreadable_words_are_absent(text):
    assert parse_detail(text) == Detail()


@given(st.lists(st.tuples(st.sampled_from(["seed", "first", "guesses", "cracked"]), st.text())))
def test_any_detail_can_be_read(words):
    detail = parse_detail(" ".join(f"{key}={text}" for key, text in words))
    assert detail.seed is None or detail.seed.split() == [detail.seed]
    assert (detail.cracked is None) == (detail.hard_total is None)


def test_a_fingerprint_follows_the_board_and_never_changes():
    def of(value, detail):
        return fingerprint(CHECKERS.parse(orb_score(value, detail=detail)))

    assert (
        of(5_000, "seed=a first=1")
        == of(6_000, "first=01 mesh=even seed=a")
        == "4676d1e09484161524056a2a79fe40e8"
    )
    assert of(5_000, None) == of(5_000, "guesses=0") == "602eaf214e9ad1945cdec8460bc8d0de"
    assert len({of(5_000, "seed=a first=1"), of(5_000, "seed=a first=2"), of(6_000, None)}) == 3


def test_an_endless_fraction_of_a_second_is_cut_for_showing():
    record = {"site": "a", "value": 1, "createdAt": f"2026-01-01T00:00:00.{'1' * 9000}+01:00"}
    assert CHECKERS.parse(record).created_at == "2026-01-01T00:00:00.111111111+01:00"
