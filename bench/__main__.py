"""Runs the benchmarks and prints their table. Name some to run only those."""

import argparse
import importlib

from bench.report import show

NAMES = (
    *("engine", "client_engine", "browser", "long_tasks"),
    *("verify", "signals", "ingest", "ingest_costs", "boards", "live", "launch"),
    *("footprint", "growth", "heavy_player", "solids", "cards"),
)

parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
names = parser.parse_args().names or NAMES
if unknown := set(names).difference(NAMES):
    parser.error(f"there is no benchmark {min(unknown)}; choose from {', '.join(NAMES)}")
show(row for name in names for row in importlib.import_module(f"bench.{name}").measure())
