"""`orbview check`: the worker's own ladder, on records from a file or the network."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from decimal import Decimal

from game.catalog import GAMES
from game.daily import calendar
from indexer.checkers.installed import CHECKERS
from indexer.cli.check_input import InputRecord, find_records
from indexer.cli.compiling import compile_if_needed
from indexer.cli.manifest import describe_rules, read_manifest
from indexer.cli.reporting import escape_unencodable_output
from indexer.errors import UserError
from indexer.scores.manifest import Manifest
from indexer.scores.record import NotAScore, Score
from indexer.scores.syntax import is_did
from indexer.scores.verdict import Flag, Reason, Trust, Verdict
from indexer.scores.witness import is_witness_key, witness_entries
from indexer.text import printable

_MEANINGS: dict[Trust | Reason | Flag, str] = {
    Trust.CHECKED: "unproven: it names a real board, but nothing shows that it was played",
    Trust.REPLAYED: "its moves clear the board in that time with no guess",
    Trust.WITNESSED: "a trusted server dealt the board and timed the game",
    Reason.NO_CHECKER: "we cannot make this site's, game's or mesh's boards",
    Reason.NOT_PURE: "its own detail admits a guess",
    Reason.NO_DETAIL: "its detail has no usable seed and first cell",
    Reason.BAD_FIRST_CELL: "its first cell is not on the board",
    Reason.BAD_REPLAY: "its replay cannot be decoded, breaks a limit or does not fit the board",
    Reason.UNDECIDED: "the solver reached its step limit",
    Reason.NOT_CLEARED: "its moves open a mine, stop short or go on after the win",
    Reason.GUESSED: "a move was a guess",
    Reason.TIME_MISMATCH: "its moves do not take the time that it claims",
    Reason.IMPOSSIBLE_SPEED: "over 13 3BV a second is beyond any human",
    Reason.BOARD_MISMATCH: "the hard total in its detail is not this board's",
    Reason.EASY_BOARD: "the board's 3BV is under this game's floor",
    Reason.NEEDS_WITNESS: "over 6 3BV a second counts only in a witnessed run",
    Reason.BAD_SIGNATURE: "a signature fails: the record was changed, or is not this player's",
    Reason.WITHIN_BOUNDS: "it keeps its site's rules, but nothing shows that it was played",
    Flag.FAST: "over 6 3BV a second",
    Flag.CLICK_RATE: "over 10 moves a second",
    Flag.BAD_WITNESS: "a signature fails: the record was changed, or is not this player's",
}
_DAILY_MEANINGS = _MEANINGS | {
    Trust.REPLAYED: "its moves clear the day's board, and its value is their time and 15 s a guess",
    Reason.NO_CHECKER: f"its game is not a date from {calendar.FIRST_DATE} on, written just so",
    Reason.TOO_EARLY: "its createdAt is before that date began anywhere on Earth",
    Reason.NOT_CLEARED: "its moves stop short or go on after the win",
    Reason.TIME_MISMATCH: "its value is not the time of its moves and 15 s for each guess",
    Reason.GUESS_MISMATCH: "its detail gives another number of guesses than its moves hold",
    Reason.NO_REPLAY: "it has no moves to work its value out from",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0; 1 if any record is rejected; 2 for input that cannot be read."
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="FILE",
        help="a record, a getRecord answer, a listRecords page, an array or JSON Lines of them;"
        " - for standard input; or the at:// URI of a score or a player",
    )
    parser.add_argument(
        "--witness",
        action="append",
        default=[],
        metavar="KEY",
        help="trust this did:key, as an instance's /api/witness lists it; may be repeated",
    )
    parser.add_argument(
        "--manifest",
        action="append",
        default=[],
        metavar="FILE",
        help="judge a site's scores by this manifest and its keys; may be repeated",
    )
    parser.add_argument("--did", help="the owner of records that come without a URI")
    parser.add_argument("--json", action="store_true", help="print a JSON line for each record")


def main(args: argparse.Namespace) -> int:
    trusted_keys = _read_keys(args.witness)
    manifests = _read_manifests(args.manifest)
    if args.did is not None and not is_did(args.did):
        raise UserError(f"--did needs a DID such as did:plc:…, and {args.did!r} is not one")
    records = [found for source in args.sources for found in find_records(source)]
    escape_unencodable_output()
    if any(_names_our_game(found.record) for found in records):
        compile_if_needed()

    tally: Counter[Trust] = Counter()
    for found in records:
        did = found.did or args.did
        verdict = CHECKERS.judge(
            found.record, did, trusted_keys, thorough=True, manifests=manifests
        )
        tally[verdict.trust] += 1
        if args.json:
            print(json.dumps(_as_json(verdict)))
            if verdict.reason is Reason.NOT_A_SCORE:
                print(
                    printable(f"{found.where}: {next(_describe(found, verdict))}"), file=sys.stderr
                )
        else:
            print(f"{verdict.trust.label:10} {printable(found.where)}")
            advice = _advise(found, did, verdict, trusted_keys, manifests)
            for line in (*_describe(found, verdict, manifests), *advice):
                print(f"{'':10} {printable(line)}")
    if not args.json and len(records) != 1:
        levels = [f"{tally[trust]:,} {trust.label}" for trust in sorted(tally, reverse=True)]
        print(f"\n{len(records):,} records: {', '.join(levels)}" if records else "No records.")
    return 1 if tally[Trust.REJECTED] else 0


def _read_keys(options: list[str]) -> frozenset[str]:
    keys = frozenset(key.strip() for option in options for key in option.split(","))
    for key in keys:
        if not is_witness_key(key):
            raise UserError(f"--witness needs a P-256 did:key, and {key!r} is not one")
    return keys


def _read_manifests(sources: list[str]) -> dict[str, Manifest]:
    manifests: dict[str, Manifest] = {}
    for manifest in map(read_manifest, sources):
        if manifests.setdefault(manifest.site, manifest) is not manifest:
            raise UserError(f"two manifests are both for {manifest.site}; give only one")
    return manifests


def _names_our_game(record: object) -> bool:
    site, game = (record.get("site"), record.get("game")) if isinstance(record, dict) else (0, 0)
    return isinstance(site, str) and isinstance(game, str) and bool(CHECKERS.find(site, game))


def _as_json(verdict: Verdict) -> dict[str, object]:
    facts = {
        "mesh": verdict.mesh,
        "bbbv": verdict.bbbv,
        "guesses": verdict.guesses,
        "cracked": verdict.cracked,
    }
    known = {name: fact for name, fact in facts.items() if fact is not None}
    marks = {"flags": verdict.flags, "signals": verdict.signals}
    return {"trust": verdict.trust.label, "reason": verdict.reason, **marks, **known}


def _describe(
    found: InputRecord, verdict: Verdict, manifests: Mapping[str, Manifest] = {}
) -> Iterator[str]:
    try:
        score = CHECKERS.parse(found.record)
    except NotAScore as broken_rule:
        yield f"{Reason.NOT_A_SCORE}: {broken_rule}"
        return
    manifest = manifests.get(score.site)
    facts = [" ".join(filter(None, (score.site, score.game))), _result(score, manifest)]
    is_daily = score.site == calendar.SITE
    yield ", ".join([*facts, *(_daily_facts if is_daily else _game_facts)(score, verdict)])
    reason, meanings = verdict.reason, _DAILY_MEANINGS if is_daily else _MEANINGS
    if manifest:
        meanings = meanings | _manifest_meanings(manifest, score)
    yield f"{reason}: {meanings[reason]}" if reason else meanings[verdict.trust]
    for flag in verdict.flags:
        yield f"flag {flag}: {_MEANINGS[flag]}"
    for seen in CHECKERS.explain(score.site, score.game, verdict.signals, verdict.measures):
        if seen.raised:
            yield f"signal {seen.signal}: {seen.text}"


def _result(score: Score, manifest: Manifest | None) -> str:
    """In the unit and decimals of its manifest, if it has one."""
    unit = (manifest.complete(score) if manifest else score).unit
    decimals = manifest.looks_of(score.game or "").decimals if manifest else None
    if unit == "ms" and not decimals:
        unit, decimals = "s", 3
    number = Decimal(score.value).scaleb(-(decimals or 0))
    return f"{number:f} {unit}" if unit else f"{number:f}"


def _manifest_meanings(manifest: Manifest, score: Score) -> dict[Trust | Reason | Flag, str]:
    rules = manifest.rules_for(score.game)
    broken = f"its site's manifest says: {', '.join(describe_rules(rules) if rules else ())}"
    return {
        Trust.WITNESSED: f"{score.site} vouches for it, with a key that its manifest lists",
        Reason.NO_CHECKER: "its site's manifest does not list this game",
        Reason.WRONG_UNIT: broken,
        Reason.WRONG_DIRECTION: broken,
        Reason.OUT_OF_BOUNDS: broken,
    }


def _game_facts(score: Score, verdict: Verdict) -> Iterator[str]:
    if verdict.bbbv is not None:
        yield f"3BV {verdict.bbbv} ({verdict.bbbv * 1000 / score.value:.2f} a second)"
    if verdict.mesh and GAMES[score.game or ""].names_mesh:
        yield f"{verdict.mesh} mesh"
    if verdict.guesses:
        yield f"guesses: {verdict.guesses}"
    if verdict.cracked:
        yield f"hard moments cracked: {verdict.cracked}"


def _daily_facts(score: Score, verdict: Verdict) -> Iterator[str]:
    if verdict.bbbv is not None:
        yield f"3BV {verdict.bbbv} on {calendar.daily_game(score.game or '').id}"
    if verdict.guesses:
        yield f"guesses: {verdict.guesses} (+{verdict.guesses * calendar.GUESS_MS // 1000} s)"
        yield f"mines hit: {verdict.measures['mines_hit']}"
    elif verdict.trust is Trust.REPLAYED:
        yield "pure"


def _advise(
    found: InputRecord,
    did: str | None,
    verdict: Verdict,
    trusted: Set[str],
    manifests: Mapping[str, Manifest],
) -> Iterator[str]:
    """Say which option would let a signature count."""
    entries = witness_entries(found.record) if isinstance(found.record, dict) else []
    if not entries or verdict.trust is Trust.WITNESSED or Flag.BAD_WITNESS in verdict.flags:
        return
    site = str(found.record.get("site")) if isinstance(found.record, dict) else ""
    if site == calendar.SITE:
        yield "it is signed, but a daily can be rehearsed and so is never witnessed"
        return
    if did is None:
        yield "it is signed; to check that, name its owner with --did"
    key = entries[0].get("key")
    if not isinstance(key, str):
        return
    if CHECKERS.rules_of(site):
        if key not in trusted:
            yield f"to trust its witness, add --witness {key}"
    elif site not in manifests:
        yield f"to trust {key}, add a --manifest of its site that lists it"
    elif key not in manifests[site].keys:
        yield f"it is signed by {key}, which is not among the manifest's keys"
