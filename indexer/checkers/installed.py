"""The checkers of this release. A new one is added here, and nowhere else."""

from indexer.checkers.daily.checker import Daily
from indexer.checkers.minesweeper.checker import Minesweeper
from indexer.checkers.registry import Checkers

CHECKERS = Checkers(Minesweeper(), Daily())
