"""The shift report and the advice at ten times the rows, the columns or the domains."""

import tracemalloc
from collections.abc import Callable, Iterator
from unittest.mock import patch

import numpy as np

from benchmarks.measure import Row, best_time
from zsda_core import DomainDataset, advise
from zsda_core.inspection.shift import shift_report
from zsda_core.processes import UnsendableError, Worker

MOST = 12
Work = Callable[[DomainDataset], object]


def sites(domains: int, rows: int, columns: int) -> DomainDataset:
    """Three classes, with an offset at each site, and ``rows`` rows there."""
    rng, site = np.random.default_rng(0), np.repeat(range(domains), rows)
    y = rng.integers(3, size=len(site))
    centres = rng.normal(size=(3, columns))[y] + rng.normal(size=(domains, columns))[site]
    return DomainDataset(rng.normal(size=centres.shape) + 2 * centres / columns**0.5, y, site)


def costs(work: Work, shape: dict[str, int]) -> tuple[float, int]:
    """Seconds, and the most bytes held at once by Python and NumPy, each from a run of its own."""
    data = sites(**shape)
    seconds = best_time(lambda: work(data), repeats=1)
    tracemalloc.start()
    try:
        # The fits are made in this process, since tracemalloc cannot see into a worker.
        with patch.object(Worker, "take", side_effect=UnsendableError):
            work(data)
        return seconds, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def growth(name: str, work: Work, **shape: int) -> Iterator[Row]:
    costs(work, shape)  # so that imports count on neither side
    seconds, held = costs(work, shape)
    for what, size in shape.items():
        more_seconds, more_held = costs(work, shape | {what: 10 * size})
        for cost, ratio, ours, beside in (
            ("time", more_seconds / seconds, f"{more_seconds:.3g} s", f"{seconds:.3g} s"),
            ("memory", more_held / held, f"{more_held / 1e6:.0f} MB", f"{held / 1e6:.0f} MB"),
        ):
            case = f"{name}, {cost}: {10 * size:,} {what} against {size:,}"
            yield Row(case, ours, beside, f"{ratio:.3g} ×", f"at most {MOST} ×", ratio <= MOST)


def rows() -> Iterator[Row]:
    # The second shape grows to the most domains that a report compares.
    yield from growth("shift", shift_report, domains=4, rows=500, columns=20)
    yield from growth("shift", shift_report, domains=20, rows=100, columns=20)
    yield from growth("advise", lambda data: advise(data, "0"), domains=6, rows=200, columns=20)
