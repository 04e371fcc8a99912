"""What a manifest may say, and what it then says of a score."""

import json
from fnmatch import fnmatchcase
from itertools import product

import pytest
from jsonschema import Draft202012Validator

from indexer.checkers.installed import CHECKERS
from indexer.manifests.parser import SCHEMA, BadManifest, parse_manifest
from indexer.scores.manifest import match_pattern
from tests.manifests.sites import EXAMPLE, OUTSIDE, UNCHECKED, WITHIN, darts, manifest


def read(text):
    return parse_manifest(text if isinstance(text, bytes) else text.encode(), "darts.json")


def site(**fields):
    return json.dumps({"site": "darts", **fields})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_the_example_is_read_however_it_was_saved(encoding):
    text = json.dumps(json.loads(EXAMPLE), indent=2).replace("\n", "\r\n").replace("180", "180.0")
    assert read(text.encode(encoding)).body == read(EXAMPLE).body
    Draft202012Validator.check_schema(SCHEMA)


REFUSED = [
    ("", "is empty"),
    ("<!doctype html>", "is a web page"),
    (EXAMPLE[:40], "line 1"),
    (EXAMPLE + "\n" + EXAMPLE, "line 2: more follows"),
    ('{"site": "darts",}', "remove the comma"),
    (b'{"site": "caf\xe9"}', "save the file as UTF-8"),
    ("[]", "the manifest must be an object"),
    ("{}", "needs `site`"),
    ("[" * 30_000 + "]" * 30_000, "darts.json"),
    (site(title="x" * 70_000), "over 65,536 bytes"),
    ('{"site": "a", "site": "b"}', "`site` is given twice"),
    (site(site="é" * 17), "site is over 32 bytes"),
    (site(site="darts "), "site begins or ends with a space"),
    (site(site="a\0"), "site must be one line"),
    (site(title="\ud800"), "title holds a lone surrogate"),
    (site(title="a\u202eb"), "title must be one line"),
    (site(title=" "), "title must be more than spaces"),
    (site(max=5), "`max` (it belongs in an entry of `games`)"),
    *((site(site=own), "own sites") for own in ("orb", "quarry", "orb-daily", "Orb")),
    (site(url="javascript:alert(1)"), "url must be an http or https address"),
    (site(url="https://darts.example@other.example"), "url must be"),
    (site(url="https://darts.example:port"), "url has no usable host"),
    *(
        (site(origins=[origin]), "origins[0] must be an origin")
        for origin in ("https://a.example/", "a.example", "https://a.example:443", "*", "null\n")
    ),
    (site(keys=["did:key:zDn" + "1" * 46]), "keys[0] is not a point on P-256"),
    (site(games={}), "games must be a list"),
    (site(games=[{}]), "games[0] must be an entry with either `game` or `pattern`"),
    (site(games=[{"game": "a"}, {"game": "a"}]), 'games[1] repeats "a"'),
    (site(games=[{"game": "level-*"}]), "write `pattern`"),
    *(
        (site(games=[{"pattern": pattern}]), "not a regular expression")
        for pattern in ("level-[0-9]*", "^level-\\d+$", "level-.*", "level")
    ),
    (manifest(maxx=5), "games[0] has an unknown field `maxx` (did you mean `max`?)"),
    (manifest(max="180"), 'games[0].max must be a whole number, not "180"'),
    (manifest(max=True), "must be a whole number, not true"),
    (manifest(max=1.5), "see `decimals`"),
    (manifest(max=float("nan")), "must be a whole number"),
    (manifest(max=2**63), "games[0].max must be at most"),
    (manifest(min=200), "`min` of 200, above its `max` of 180"),
    (manifest(decimals=-1), "decimals must be at least 0"),
]


@pytest.mark.parametrize(("text", "cause"), REFUSED, ids=range(len(REFUSED)))
def test_a_bad_manifest_is_refused_with_its_file_and_the_cause(text, cause):
    with pytest.raises(BadManifest, match=r"^darts\.json") as refusal:
        read(text)
    assert cause in str(refusal.value)


def test_a_secret_that_was_pasted_as_a_key_is_not_repeated():
    with pytest.raises(BadManifest, match=r"keys\[0\] must be a P-256 did:key") as refusal:
        read(site(keys=["-----BEGIN PRIVATE KEY----- MIGH"]))
    assert "MIGH" not in str(refusal.value)


def test_patterns_match_as_a_shells_do():
    def words(letters):
        return ["".join(word) for size in range(5) for word in product(letters, repeat=size)]

    for pattern, game in product([word for word in words("ab*") if "*" in word], words("ab")):
        assert (match_pattern(pattern, game) is not None) == fnmatchcase(game, pattern)


def test_an_id_comes_before_the_first_pattern_and_each_game_has_a_title_of_its_own():
    games = [
        {"pattern": "w*-l*", "title": "World *, level *", "max": 1},
        {"pattern": "w*", "title": "Bonus", "max": 2},
        {"game": "w1-l9", "title": "The * boss", "max": 3},
    ]
    rules = map(read(site(games=games)).rules_for, ["w1-l2", "w7", "w1-l9", "x"])
    assert [one and (one.title, one.max) for one in rules] == [
        ("World 1, level 2", 1),
        ("Bonus (w7)", 2),
        ("The * boss", 3),
        None,
    ]


@pytest.mark.parametrize(
    ("rules", "record", "expected"),
    [
        *(({}, darts(value), WITHIN) for value in (0, 180)),
        *(({}, darts(value), OUTSIDE) for value in (-1, 181)),
        ({}, darts(999, game="nine"), UNCHECKED),
        ({}, darts(999, site="other"), UNCHECKED),
        ({"game": ""}, darts(999, game=None), OUTSIDE),
        ({}, darts(1, unit="ms", higherIsBetter=False), WITHIN),
        ({"unit": "points"}, darts(1), WITHIN),
        ({"unit": "points"}, darts(999), OUTSIDE),
        ({"unit": "points"}, darts(1, unit="ms"), ("rejected", "wrong-unit")),
        ({"higherIsBetter": True}, darts(1), WITHIN),
        ({"higherIsBetter": False}, darts(1), WITHIN),
        ({"higherIsBetter": False}, darts(1, higherIsBetter=True), ("rejected", "wrong-direction")),
    ],
)
def test_verdicts(rules, record, expected):
    verdict = CHECKERS.judge(record, None, set(), manifests={"darts": read(manifest(**rules))})
    assert (verdict.trust.label, verdict.reason) == expected
