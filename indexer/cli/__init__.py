"""The `orbview` command. Only the chosen command is imported, so `--help` is instant."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from indexer.errors import UserError
from indexer.garbage import collect_less_often
from indexer.text import printable

COMMANDS = {
    "run": "migrate, then serve, ingest and verify, all on this machine",
    "serve": "serve the API and the games",
    "ingest": "backfill scores and follow Jetstream; a second one stands by",
    "verify": "check queued scores against their boards",
    "migrate": "create or upgrade the database",
    "doctor": "try the settings, stores and network, and say what to change",
    "board": "describe or draw a board",
    "solve": "list the certain cells of positions",
    "check": "verify score records, with no database",
    "manifest": "check a site's manifest, and say what it means",
    "sign": "sign scores with a site's own key, or make that key",
    "analyse": "measure how often a random deal needs no guess, or how games were played",
    "audit": "look for repeats, cycles and bias in a generator",
    "mod": "review scores; approve, hide, ban, mask and undo; invite moderators",
    "key": "list, rotate, revoke and import witness keys",
    "resync": "read one player's repo again",
    "reverify": "verify every score again",
    "backup": "write the database and the witness secret to a file or a pipe",
    "restore": "load a backup into an empty database of either kind",
}


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("orbview", version("orbview"))
        parser.exit()


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="orbview",
        description="An ATProto leaderboard whose times can be checked, and its games.",
        epilog="Settings are environment variables named ORBVIEW_*; see docs/operating.md.",
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv and argv[0] == name:
            module = importlib.import_module(f"indexer.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(main=module.main)
            if getattr(module, "OPTIONS_ANYWHERE", False):
                # argparse otherwise fills every optional positional before the first option.
                return command.parse_intermixed_args(argv[1:])
    return parser.parse_args(argv or ["--help"])


def main(argv: Sequence[str] | None = None) -> int:
    collect_less_often()
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        status: int = args.main(args)
        sys.stdout.flush()
    except UserError as error:
        print(f"orbview: {printable(str(error), limit=2000)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader left, as `head` does. Without this Python complains again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status
