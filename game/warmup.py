"""Compiles the engine ahead of its first use. Importing this module loads no numba."""

import importlib
import sys
from contextlib import nullcontext, suppress

from filelock import FileLock

from game.cache import kernel_folder

_MARKER = "warm"
_BLAS = "scipy.linalg.cython_blas"


def is_warm() -> bool:
    """Whether `warm_up` has filled the cache, so that the engine will load in about a second."""
    folder = kernel_folder()
    return folder is not None and (folder / _MARKER).exists()


def warm_up() -> None:
    """Load every kernel into this process, compiling those that the cache lacks."""
    _skip_blas()
    folder = kernel_folder()
    # Processes that start together wait for one of them to compile.
    with nullcontext() if folder is None or is_warm() else FileLock(folder / "compiling"):
        _use_every_kernel()
        if folder is not None:
            (folder / _MARKER).touch()


def _skip_blas() -> None:
    """numba loads scipy's linear algebra, at 12 MB, to see if it is there. No kernel uses it."""
    if _BLAS in sys.modules:
        return
    sys.modules[_BLAS] = None  # type: ignore[assignment]  # makes its import fail
    try:
        with suppress(ImportError):  # the module is numba's own, and may move
            importlib.import_module("numba.np.arraymath")
    finally:
        del sys.modules[_BLAS]


def _use_every_kernel() -> None:
    from game.board import make_board
    from game.replay.codec import decode, encode
    from game.replay.judge import judge
    from game.replay.script import perfect_moves

    for game_id in ("hard-160-28-600", "pure-9x9-10"):
        board = make_board(game_id, "warm-up", 0)
        judge(board, decode(encode((0, action, cell) for action, cell in perfect_moves(board))))


if __name__ == "__main__":
    warm_up()
