"""What the benchmarks share: a result row, timing, peak memory and the machine's own rate."""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import psutil

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("ZSDA_TEST_DATA", ROOT.parent / "shared" / "data"))
# A ratio moves by a fifth between runs, so one that has risen by more is a regression.
NOISE = 1.2


@dataclass(frozen=True)
class Row:
    """One comparison. ``flops`` counts our arithmetic, to set ``seconds`` against the machine."""

    work: str
    ours: str
    beside: str
    ratio: str
    bound: str
    met: bool
    peak_bytes: int | None = None
    flops: float | None = None
    seconds: float | None = None


def compared(
    work: str, ours: float, yardstick: str, theirs: float, usual: float, unit: str = "s", **details
) -> Row:
    """Our cost over a yardstick's. ``usual`` is the ratio that docs/performance.md gives."""
    ratio, bound = ours / theirs, usual * NOISE
    costs = f"{ours:.4g} {unit}", f"{yardstick}, {theirs:.4g} {unit}"
    return Row(work, *costs, f"{ratio:.3g} ×", f"at most {bound:.3g} ×", ratio <= bound, **details)


def memory(work: str, peak_bytes: int, usual_bytes: float) -> Row:
    bound = usual_bytes * NOISE
    return Row(work, "", "", "", f"at most {bound / 1e6:.0f} MB", peak_bytes <= bound, peak_bytes)


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_memory(work: Callable[[], object]) -> int:
    """How far ``work`` raises the resident memory, in bytes. Most exact in a fresh process."""
    process, done = psutil.Process(), threading.Event()
    before = peak = process.memory_info().rss

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.002):
            peak = max(peak, process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        work()
    finally:
        done.set()
        watcher.join()
    return peak - before


@cache
def matmul_rate() -> float:
    """This machine's float32 operations a second, on a large matrix product."""
    square = np.random.default_rng(0).random((2048, 2048), dtype=np.float32)
    return 2 * 2048**3 / best_time(lambda: square @ square, repeats=5)
