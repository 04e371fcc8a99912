"""`orbview sign`, `manifest`, `check --manifest` and `doctor`, and the documented lines of Node."""

import json
import re
import subprocess

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from devnet.processes.orbview import ROOT
from devnet.seeding import player
from indexer.cli import main
from indexer.doctor.manifests import check_manifests
from tests.manifests.sites import EXAMPLE, WITNESSED, darts, manifest, settles, supply

ALICE, BOB = player("alice"), player("bob")
MANUAL = (ROOT / "docs/manifests.md").read_text(encoding="utf-8")
SCORE = {"site": "darts", "game": "three", "value": 140}


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *args: (main(args), *capsys.readouterr())


@pytest.fixture
def key(run):
    return run("sign", "--new-key", "darts.pem")[1].strip()


def test_a_key_is_private_and_never_overwritten(run, key, tmp_path):
    pem = tmp_path / "darts.pem"
    assert pem.stat().st_mode & 0o077 == 0
    status, _, error = run("sign", "--new-key", "darts.pem")
    assert (status, "exists" in error) == (2, True)
    pem.write_bytes(pem.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert run("sign", "--show-key", "darts.pem") == (0, f"{key}\n", "")


def test_check_judges_what_sign_prints_by_the_manifest(run, key, tmp_path):
    (tmp_path / "darts.json").write_text(manifest(keys=[key]))
    (tmp_path / "scores.json").write_text(json.dumps([SCORE, SCORE | {"value": 181}]))
    status, signed, _ = run("sign", "--key", "darts.pem", "scores.json", "--did", ALICE)
    (tmp_path / "signed.json").write_text(signed)
    assert status == 0

    check = ("check", "signed.json", "--manifest", "darts.json")
    status, told, _ = run(*check, "--did", ALICE)
    assert (status, "darts vouches for it" in told) == (1, True)
    assert "out-of-bounds: its site's manifest says: from 0 up to 180" in told
    copied = map(json.loads, run(*check, "--did", BOB, "--json")[1].splitlines())
    assert [verdict["reason"] for verdict in copied] == ["bad-signature", "out-of-bounds"]
    assert "--did" in run(*check)[1]
    unaided = run("check", "signed.json", "--did", ALICE, "--witness", key)[1]
    assert ("witnessed" in unaided, "--manifest" in unaided) == (False, True)
    assert "both for darts" in run(*check, "--manifest", "darts.json")[2]


def test_check_shows_a_value_as_its_manifest_does(run, tmp_path):
    (tmp_path / "darts.json").write_text(manifest(unit="s", higherIsBetter=False, decimals=2))
    (tmp_path / "lap.json").write_text(json.dumps(darts(150)))
    status, told, _ = run("check", "lap.json", "--manifest", "darts.json")
    assert (status, "darts three, 1.50 s" in told) == (0, True)


@pytest.mark.parametrize(
    ("record", "options", "cause"),
    [
        (SCORE | {"value": "140"}, {}, "line 2 is not a score: value is not"),
        (5, {}, "not a readable JSON object"),
        (SCORE | {"site": "orb"}, {}, "orbview's own"),
        (SCORE | {"accuracy": 0.5}, {}, "cannot hold a float"),
        (SCORE | {"note": "\ud800"}, {}, "cannot be signed"),
        (SCORE | {"big": 2**70}, {}, "cannot be signed"),
        (SCORE | {"signatures": []}, {}, "`signatures` already"),
        (SCORE, {"--did": "alice.test"}, "the player's DID"),
        (SCORE, {"--key": "scores.json"}, "not a secret key"),
        (SCORE, {"--key": "other.pem"}, "not a P-256 key"),
        (SCORE, {"--key": "absent.pem"}, "cannot read absent.pem"),
    ],
)
def test_sign_prints_nothing_if_anything_is_wrong(run, key, tmp_path, record, options, cause):
    other = ec.generate_private_key(ec.SECP256K1()).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (tmp_path / "other.pem").write_bytes(other)
    (tmp_path / "scores.json").write_text(f"{json.dumps(SCORE)}\n{json.dumps(record)}")
    given = {"--key": "darts.pem", "--did": ALICE} | options
    status, output, error = run("sign", "scores.json", *(f"{k}={v}" for k, v in given.items()))
    assert (status, output) == (2, "")
    assert cause in error


async def test_the_server_accepts_what_the_documented_lines_sign(
    key, tmp_path, sqlite_service, fake_network
):
    (lines,) = re.findall(r"```js\n(.*?)```", MANUAL, re.DOTALL)
    # Every width of integer, and enough signatures that some have a high S.
    sizes = [0, 23, 24, 255, 256, 65_535, 65_536, 2**32 - 1, 2**32, 2**53 - 2]
    scores = [SCORE | {"value": value} for size in sizes for value in (size, -1 - size)]
    extra = {"é": [True, False, None], "z": {"10": 1, "9": 2}, "zz": "x" * 300, "k" * 24: 0}
    scores.append(darts(2**53 - 1, detail="Zoë 🎯", **extra))
    alice = fake_network.add_account("alice")
    given = json.dumps([scores, alice.did, (tmp_path / "darts.pem").read_text(), key])
    call = f"const [all, ...rest] = {given};"
    call += "console.log(JSON.stringify(all.map((one) => signScore(one, ...rest))));"
    script = tmp_path / "sign.mjs"
    script.write_text(lines + call, encoding="utf-8")
    signed = json.loads(subprocess.check_output(["node", script]))  # noqa: ASYNC221

    service = await sqlite_service.start()
    await supply(service.index, manifest(keys=[key], min=-(2**53), max=2**53))
    await service.backfilled()
    await settles(service, {alice.put(record).uri: WITNESSED for record in signed})


def test_manifest_and_doctor_name_each_bad_file(run, tmp_path):
    assert EXAMPLE in MANUAL
    (tmp_path / "darts.json").write_text(EXAMPLE)
    good = 'darts.json is a good manifest for darts ("Darts")\n  three: from 0 up to 180\n'
    assert run("manifest", "darts.json") == (0, good, "")
    assert [found.result for found in check_manifests(tmp_path)] == ["ok"]

    (tmp_path / "bad.json").write_text(manifest("golf", maxx=1))
    (tmp_path / "pool.json.txt").write_text(manifest("pool"))
    cause = "bad.json: games[0] has an unknown field `maxx` (did you mean `max`?)"
    assert run("manifest", "bad.json", "darts.json") == (2, good, f"orbview: {cause}\n")
    assert [found[1:] for found in check_manifests(tmp_path)] == [
        ("fail", cause),
        ("warn", "pool.json.txt is not read: it must end in .json"),
    ]
    assert [found.result for found in check_manifests(tmp_path / "absent")] == ["fail"]
