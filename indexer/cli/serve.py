import argparse

from indexer.cli.daemon import add_offline, run_roles
from indexer.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_offline(parser)


def main(args: argparse.Namespace) -> int:
    return run_roles(Settings.from_env(offline=args.offline), ["serve"])
