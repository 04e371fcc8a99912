"""`orbview manifest`: reads manifests as an instance would, and says what they mean."""

import argparse
import sys
from collections.abc import Iterator

from indexer.cli.files import describe, read_bytes
from indexer.cli.reporting import escape_unencodable_output
from indexer.errors import UserError
from indexer.manifests.parser import MAX_MANIFEST_BYTES, parse_manifest
from indexer.scores.manifest import GameRules, Manifest
from indexer.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0; 2 if any is refused. See docs/manifests.md."
    parser.add_argument("sources", nargs="+", metavar="FILE", help="- for standard input")


def main(args: argparse.Namespace) -> int:
    escape_unencodable_output()
    status = 0
    for source in args.sources:
        try:
            manifest = read_manifest(source)
        except UserError as error:
            print(f"orbview: {printable(str(error), limit=2000)}", file=sys.stderr)
            status = 2
            continue
        title = f' ("{manifest.title}")' if manifest.title else ""
        print(printable(f"{describe(source)} is a good manifest for {manifest.site}{title}"))
        for rules in manifest.games:
            print(f"  {printable(rules.game) or '(no game)'}: {', '.join(describe_rules(rules))}")
        for key in sorted(manifest.keys):
            print(f"  signed by {key}")
    return status


def read_manifest(source: str) -> Manifest:
    if source.startswith(("http://", "https://")):
        raise UserError(f"no address is fetched; save {source} to a file, or pipe it to -")
    return parse_manifest(read_bytes(source, MAX_MANIFEST_BYTES + 1), describe(source))


def describe_rules(rules: GameRules) -> Iterator[str]:
    bounds = (("from", rules.min), ("up to", rules.max))
    yield " ".join(f"{word} {bound}" for word, bound in bounds if bound is not None) or "any value"
    if rules.unit:
        yield f"in {printable(rules.unit)}"
    if rules.higher_is_better is not None:
        yield f"{'higher' if rules.higher_is_better else 'lower'} is better"
    if rules.decimals:
        yield f"1 is shown as 0.{1:0{rules.decimals}}"
