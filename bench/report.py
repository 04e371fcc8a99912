"""One line of the table in docs/performance.md."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import quantiles


@dataclass(frozen=True)
class Row:
    work: str
    ours: str  # with its unit
    baseline: str  # taken in the same run; empty if there is none
    result: str  # the ratio or figure that the target speaks of
    target: str
    met: bool | None  # None where there is no target


def percentile(values: Sequence[float], rank: int) -> float:
    return quantiles(values, n=100, method="inclusive")[rank - 1]


def show(rows: Iterable[Row]) -> None:
    print("| Work | orbview | Baseline | Result | Target | Met |\n|---|---|---|---|---|---|")
    for row in rows:
        met = {True: "yes", False: "**no**", None: ""}[row.met]
        cells = (row.work, row.ours, row.baseline, row.result, row.target, met)
        print("|", " | ".join(cells), "|", flush=True)
