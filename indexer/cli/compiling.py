"""Tells the person at the terminal why a command's first run is slow."""

import sys

from game.warmup import is_warm, warm_up


def compile_if_needed() -> None:
    if not is_warm():
        if sys.stderr.isatty():
            print("Compiling the engine. This happens once.", file=sys.stderr)
        warm_up()
