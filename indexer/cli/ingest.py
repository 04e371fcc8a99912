import argparse

from indexer.cli.daemon import add_heartbeat, run_roles
from indexer.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_heartbeat(parser)


def main(args: argparse.Namespace) -> int:
    return run_roles(Settings.from_env(), ["ingest"], args.heartbeat)
