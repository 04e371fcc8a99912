"""A model of Windows Minesweeper's generator, whose cycles the audit must be able to find."""

from collections.abc import Iterator

import numpy as np

_MULTIPLIER, _INCREMENT = 214013, 2531011
_BLOCK = 1 << 16


def winmine_boards(width: int, height: int, mines: int, state: int) -> Iterator[list[int]]:
    """Boards without end from one stream, each as its mines' cells."""
    board: set[int] = set()
    for cell in _cells(width, height, state):
        board.add(cell)
        if len(board) == mines:
            yield list(board)
            board.clear()


def _cells(width: int, height: int, state: int) -> Iterator[int]:
    # After k steps the state is multipliers[k] * state + increments[k], modulo 2^32.
    multipliers = np.cumprod(np.full(_BLOCK, _MULTIPLIER, np.uint32), dtype=np.uint32)
    increments = (np.cumsum(multipliers, dtype=np.uint32) - multipliers + 1) * np.uint32(_INCREMENT)
    while True:
        states = multipliers * np.uint32(state) + increments
        state = int(states[-1])
        draws = states >> 16 & 0x7FFF
        yield from (draws[1::2] % height * width + draws[0::2] % width).tolist()
