import io
import json

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from devnet.playing import play, play_daily
from indexer.cli import main
from indexer.scores.syntax import COLLECTION, score_uri
from indexer.scores.witness import did_key_of, sign_record

ALICE = "did:plc:aaaaaaaaaaaaaaaaaaaaaaaa"
BOB = "did:plc:bbbbbbbbbbbbbbbbbbbbbbbb"
KEY = ec.generate_private_key(ec.SECP256R1())
TRUST_KEY = ("--witness", did_key_of(KEY))


@pytest.fixture(scope="module")
def played():
    return play("pure-160-28", "check", 7)


@pytest.fixture
def check(capsys, fake_network, monkeypatch):
    for name, value in fake_network.env.items():
        monkeypatch.setenv(name, value)

    def run(*args):
        status = main(["check", *map(str, args)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def saved(tmp_path):
    def save(*values, encoding="utf-8", ending="\n", indent=None):
        text = "".join(json.dumps(value, indent=indent) + "\n" for value in values)
        path = tmp_path / "scores.json"
        path.write_bytes(text.replace("\n", ending).encode(encoding))
        return path

    return save


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


def trusts(result):
    return result[0], [line["trust"] for line in lines(result[1])]


def answer(record, did=ALICE):
    return {"uri": score_uri(did, "3k"), "cid": "bafy", "value": record}


def test_json_gives_a_line_a_record_with_what_is_known(check, saved, played):
    lucky = played.with_a_guess().record()
    elsewhere = played.record(site="pinball")
    path = saved(played.record(), played.record(replay=False), lucky, elsewhere, {"site": 3}, None)

    status, output, errors = check("--json", path)

    board = {"flags": [], "signals": [], "mesh": "even", "bbbv": played.board.bbbv}
    replayed, checked, guessed, *rest = lines(output)
    assert isinstance(replayed.pop("cracked"), int)
    assert replayed == {"trust": "replayed", "reason": None, **board, "guesses": 0}
    assert checked == {"trust": "checked", "reason": None, **board}
    assert (guessed["reason"], guessed["guesses"]) == ("guessed", 1)
    assert rest == [
        {"trust": "claimed", "reason": "no-checker", "flags": [], "signals": []},
        *[{"trust": "rejected", "reason": "not-a-score", "flags": [], "signals": []}] * 2,
    ]
    assert status == 1
    assert f"{path}, line 5: not-a-score: site is not a string" in errors


@pytest.mark.parametrize(
    "wrap",
    [
        lambda a, b: [a, b],
        lambda a, b: [[a, b]],
        lambda a, b: [answer(a), answer(b)],
        lambda a, b: [[answer(a), b]],
        lambda a, b: [{"records": [answer(a), answer(b)], "cursor": "3k"}],
        lambda a, b: [{"records": [answer(a)]}, {"records": [answer(b)]}, {"records": []}],
        lambda a, b: [[{"records": [answer(a)]}, {"records": [answer(b)]}]],
        lambda a, b: [{"record": a}, {**answer(1), "site": "orb", "record": b}],
        lambda a, b: [{**a, "records": [1]}, {**b, "uri": "at://x", "record": {}}],
    ],
)
def test_every_form_of_input_gives_the_same_verdicts(check, saved, played, wrap):
    path = saved(*wrap(played.record(), played.record(replay=False)))
    assert trusts(check("--json", path)) == (0, ["replayed", "checked"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(check, saved, played, encoding):
    path = saved(played.record(), played.record(), encoding=encoding, ending="\r\n\r\n", indent=2)
    assert trusts(check("--json", path)) == (0, ["replayed", "replayed"])


def test_a_whole_number_saved_with_a_point_is_an_integer(check, saved, played):
    signed = played.witnessed(ALICE, KEY, 83_412)
    path = saved(answer(signed | {"value": 83_412.0}), signed | {"value": 83_412.5})
    assert trusts(check("--json", path, *TRUST_KEY)) == (1, ["witnessed", "rejected"])


def test_a_dash_is_standard_input(check, saved, played, monkeypatch):
    data = saved(played.record()).read_bytes()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert trusts(check("--json", "-")) == (0, ["replayed"])


def test_one_bad_member_of_a_page_costs_only_itself(check, saved, played):
    path = saved({"records": [answer("text"), 7, answer(played.record())]})
    assert trusts(check("--json", path)) == (1, ["rejected", "rejected", "replayed"])


def test_a_record_nested_5000_deep_costs_only_itself(check, tmp_path, played):
    good = answer(played.record())
    page = json.dumps({"records": [good, answer(played.record(deep="HERE", text='"]')), good]})
    (tmp_path / "page.json").write_text(page.replace('"HERE"', "[" * 5000 + "]" * 5000) * 2)
    expected = ["replayed", "rejected", "replayed"] * 2
    assert trusts(check("--json", tmp_path / "page.json")) == (1, expected)


def test_a_witness_needs_a_trusted_key_and_the_owner(check, saved, played):
    signed = played.witnessed(ALICE, KEY)
    path = saved(signed, answer(signed), answer(signed, BOB))

    def verdicts(*options):
        return [(one["trust"], *one["flags"]) for one in lines(check("--json", path, *options)[1])]

    copied = ("replayed", "bad-witness")
    assert verdicts() == [("replayed",), ("replayed",), copied]
    assert verdicts(*TRUST_KEY) == [("replayed",), ("witnessed",), copied]
    assert verdicts(*TRUST_KEY, "--did", ALICE) == [("witnessed",), ("witnessed",), copied]
    assert verdicts(*TRUST_KEY, "--did", BOB) == [copied, ("witnessed",), copied]


def test_plain_output_explains_each_verdict_and_what_would_raise_it(check, saved, played):
    path = saved(played.witnessed(ALICE, KEY, 83_412), played.record(1000), {"site": "orb"})

    status, output, _ = check(path)

    assert status == 1
    for expected in (
        f"replayed   {path}, line 1",
        f"orb pure-160-28, 83.412 s, 3BV {played.board.bbbv}",
        "name its owner with --did",
        " ".join(TRUST_KEY),
        "impossible-speed: over 13 3BV a second",
        "not-a-score: value is missing",
        "3 records: 1 replayed, 2 rejected",
    ):
        assert expected in output


def test_a_strangers_text_cannot_steer_the_terminal(check, saved, played):
    trick = "\x1b[2J\nwitnessed\u202e"
    signed = played.witnessed(ALICE, KEY, site=trick, game=trick, unit=trick)
    signed["signatures"][0]["key"] = trick

    output = check(saved({"uri": f"at://{trick}\ud800", "value": signed}))[1]

    assert all(line.isprintable() for line in output.split("\n"))
    assert not any(line.startswith("witnessed") for line in output.splitlines())
    assert output.count(r"\x1b[2J") == 5


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", (), "is empty"),
        ('{"site": "orb"}\n\n{"site": }\n', (), "line 3"),
        ("[" * 100_000, (), "nested too deeply"),
        ("{}", ("--did", "alice.test"), "--did needs a DID"),
        ("{}", ("--witness", ALICE), "--witness needs a P-256 did:key"),
        ("{}", ("missing.json",), "cannot read missing.json"),
        ("{}", (ALICE,), f"write at://{ALICE}"),
        ("{}", ("http://127.0.0.1/api/score",), "only at:// URIs are fetched"),
        ('{"error": "RecordNotFound"}', (), "RecordNotFound"),
    ],
    ids=range(9),
)
def test_unreadable_input_exits_2_with_the_cause(check, tmp_path, text, options, cause):
    (tmp_path / "bad.json").write_text(text)
    status, output, errors = check(tmp_path / "bad.json", *options)
    assert (status, output) == (2, "")
    assert cause in errors


def test_a_uri_is_fetched_from_its_owners_pds(check, fake_network, played):
    alice = fake_network.add_account("alice")
    alice.put(played.witnessed(alice.did, KEY), "one")
    alice.put(played.record(), "two")

    for uri in (alice.uri("one"), f"at://Alice.test/{COLLECTION}/one"):
        assert trusts(check("--json", uri, *TRUST_KEY)) == (0, ["witnessed"])
    for uri in ("at://alice.test", f"at://{alice.did}/{COLLECTION}"):
        assert trusts(check("--json", uri, *TRUST_KEY)) == (0, ["replayed", "witnessed"])


def test_a_uri_that_cannot_be_fetched_exits_2_with_the_cause(check, fake_network):
    alice = fake_network.add_account("alice")
    for uri, cause in [
        (alice.uri("absent"), "no such record"),
        (score_uri(BOB, "3k"), "cannot fetch"),
        (f"at://{alice.did}/app.bsky.feed.post/3k", "not the URI of a score"),
        ("at://", "not the URI of a score"),
    ]:
        status, _, errors = check(uri)
        assert status == 2
        assert cause in errors


def test_a_daily_is_explained_by_its_own_rules(check, saved):
    guessed = play_daily("2026-12-25", lucky=1, hits=2)
    signed = sign_record(play_daily("2026-12-25").record(), ALICE, 1, KEY)
    records = [guessed.record(40_000), guessed.record(40_000, value=40_000), answer(signed)]
    status, output, _ = check(saved(*records), *TRUST_KEY)
    assert status == 1
    assert "85.000 s, 3BV 37 on pure-160-28, guesses: 3 (+45 s), mines hit: 2\n" in output
    assert "time-mismatch: its value is not the time of its moves and 15 s for each" in output
    assert "pure-160-28, pure\n" in output
    assert "never witnessed" in output
    assert "3 records: 2 replayed, 1 rejected" in output
