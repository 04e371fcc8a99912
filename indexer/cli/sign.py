"""`orbview sign`: a game's server vouches for its players' scores. It needs no database."""

import argparse
import json
import os
import sys
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from indexer import clock
from indexer.cli.files import describe, read_bytes, read_json_values
from indexer.errors import UserError
from indexer.network.payloads import as_record
from indexer.scores.json_text import decode_text
from indexer.scores.record import NotAScore, parse_score
from indexer.scores.syntax import COLLECTION, format_datetime, is_resolvable_did
from indexer.scores.witness import did_key_of, sign_record
from indexer.settings.values import OWN_SITES

OPTIONS_ANYWHERE = True

_MAX_KEY_BYTES = 64 * 1024
_MAX_SAFE_INTEGER = 2**53 - 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It prints each record, signed, as a JSON line. See docs/manifests.md."
    parser.add_argument(
        "source",
        nargs="?",
        metavar="FILE",
        help="a record, or an array or JSON Lines of them; standard input by default",
    )
    key = parser.add_mutually_exclusive_group(required=True)
    key.add_argument("--key", metavar="PEM", help="sign with the secret key in this file")
    key.add_argument("--new-key", metavar="PEM", help="make that file, and print its did:key")
    key.add_argument("--show-key", metavar="PEM", help="print that file's did:key again")
    parser.add_argument("--did", help="the player, in whose repo alone the signature holds")


def main(args: argparse.Namespace) -> int:
    if args.key is None:
        if args.source or args.did:
            raise UserError("to sign a record, name the secret's file with --key")
        secret = _read_key(args.show_key) if args.new_key is None else _make_key(args.new_key)
        print(did_key_of(secret))
        return 0
    if not is_resolvable_did(args.did):
        given = "" if args.did is None else f", and {args.did!r} is not one"
        raise UserError(f"--did needs the player's DID, such as did:plc:…{given}")
    secret, source = _read_key(args.key), args.source or "-"
    # All are signed before any is printed, so that a failure leaves no partial output.
    signed = [
        _sign(record, args.did, secret, f"{describe(source)}, line {line}")
        for line, value in read_json_values(source)
        for record in (value if isinstance(value, list) else [value])
    ]
    if not signed:
        raise UserError(f"{describe(source)} holds no record")
    for record in signed:
        print(json.dumps(record))
    return 0


def _sign(
    value: object, did: str, secret: ec.EllipticCurvePrivateKey, where: str
) -> dict[str, Any]:
    record = as_record(value)
    if record is not None:
        # A PDS adds a missing `$type`, which would break the signature.
        now = format_datetime(clock.now())
        record = {"$type": COLLECTION, **record, "createdAt": record.get("createdAt", now)}
    try:
        score = parse_score(record)
    except NotAScore as broken_rule:
        raise UserError(f"{where} is not a score: {broken_rule}") from None
    assert record is not None
    if score.site in OWN_SITES:
        raise UserError(f"{where}: {score.site} is orbview's own, and no site's key counts there")
    if "signatures" in record:
        raise UserError(f"{where} has `signatures` already; remove them to sign it anew")
    if abs(score.value) > _MAX_SAFE_INTEGER:
        print(f"{where}: JavaScript cannot carry this value to a PDS unchanged", file=sys.stderr)
    try:
        return sign_record(record, did, 0, secret)
    except ValueError as error:
        raise UserError(f"{where} cannot be signed: {error}") from None


def _make_key(name: str) -> ec.EllipticCurvePrivateKey:
    secret = ec.generate_private_key(ec.SECP256R1())
    pem = secret.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    if name == "-":
        raise UserError("--new-key needs the name of a file, since a secret is never printed")
    try:
        with os.fdopen(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(pem)
    except FileExistsError:
        raise UserError(f"{name} exists and is left alone; --show-key prints its did:key") from None
    except OSError as error:
        raise UserError(f"cannot write {name}: {error.strerror}") from None
    print(f"Keep {name} secret, and list this under `keys` in your manifest:", file=sys.stderr)
    return secret


def _read_key(name: str) -> ec.EllipticCurvePrivateKey:
    if name.startswith("did:key:"):
        raise UserError("a did:key is only the public half; name the file that holds the secret")
    if "PRIVATE KEY" in name:  # not to be repeated in a message
        raise UserError("name the file that holds the secret, or - for standard input")
    text = decode_text(read_bytes(name, _MAX_KEY_BYTES), describe(name))
    try:
        secret = serialization.load_pem_private_key(text.encode(errors="replace"), password=None)
    except TypeError:
        raise UserError(f"{describe(name)} has a passphrase; save the key without one") from None
    except (ValueError, UnsupportedAlgorithm):
        raise UserError(f"{describe(name)} is not a secret key in PEM; see --new-key") from None
    if not isinstance(secret, ec.EllipticCurvePrivateKey) or secret.curve.name != "secp256r1":
        raise UserError(f"{describe(name)} is not a P-256 key; --new-key makes one")
    return secret
