"""How commands show their results: text, tables, progress bars and plot files."""

import argparse
import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from indexer.errors import UserError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PLOT_TYPES = (".png", ".svg", ".pdf")


def escape_unencodable_output() -> None:
    """A seed may be any text, and a pipe on Windows takes only one code page."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def count_up_to(most: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {most}")
        return int(text)

    return count


def plot_path(text: str) -> Path:
    """Checked before the work starts, so that none of it is lost to a typing mistake."""
    path = Path(text)
    if path.suffix.lower() not in _PLOT_TYPES:
        raise argparse.ArgumentTypeError(f"{text!r} must end in one of {', '.join(_PLOT_TYPES)}")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {str(path.parent)!r}")
    return path


def save_plot(figure: "Figure", path: Path) -> None:
    try:
        figure.savefig(path)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[int], object]]:
    """On standard error, and only if that is a terminal."""
    from tqdm import tqdm

    with tqdm(total=total, unit=" boards", leave=False, disable=None) as bar:
        yield bar.update


def table(rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns: the first to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )
