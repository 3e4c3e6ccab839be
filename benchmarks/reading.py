"""Reading a large CSV beside bare pandas, and what starting the library costs."""

import multiprocessing
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Row, best_time, compared, peak_memory
from zsda_core.datasets.loading import load_dataset

N_ROWS, N_FEATURES = 15_000, 2_048


def write_table(path: Path) -> None:
    """Office-Home's size. A few hundred rows of numbers repeat, as formatting them is slow."""
    numbers = np.random.default_rng(0).gamma(1, 0.5, (300, N_FEATURES))
    lines = [",".join(f"{value:.6f}" for value in row) for row in numbers]
    with path.open("w") as table:
        print(*(f"f{i}" for i in range(N_FEATURES)), "label", "domain", sep=",", file=table)
        for row in range(N_ROWS):
            print(lines[row % 300], f"class{row % 65}", f"site{row // 3750}", sep=",", file=table)


def cost(ours: bool, path: Path) -> tuple[float, int]:
    """Seconds and peak bytes of one reading."""
    read = load_dataset if ours else pd.read_csv
    peak = peak_memory(lambda: read(path))
    return best_time(lambda: read(path), repeats=2), peak


def cost_in_a_fresh_process(ours: bool, path: Path) -> tuple[float, int]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(cost, ours, path).result()


def table_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder) / "features.csv")
        # Taking turns spreads the machine's slow spells over both.
        turns = [[cost_in_a_fresh_process(ours, path) for ours in (False, True)] for _ in range(3)]
    (bare_seconds, bare_peak), (seconds, peak) = np.min(turns, axis=0).tolist()
    work, yardstick = f"Read a {N_ROWS:,} × {N_FEATURES:,} CSV", "pandas.read_csv"
    yield compared(f"{work}: time", seconds, yardstick, bare_seconds, usual=1.71)
    yield compared(f"{work}: memory", peak / 1e6, yardstick, bare_peak / 1e6, usual=1.02, unit="MB")


def start(*arguments: str) -> tuple[float, bool]:
    """The seconds that Python takes with these arguments, and whether it imports torch."""
    command = [sys.executable, "-X", "importtime", *arguments]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    seconds = best_time(lambda: subprocess.run([sys.executable, *arguments], capture_output=True))
    return seconds, "torch" in imported


def rows() -> Iterator[Row]:
    yield from table_rows()
    torch_seconds, _ = start("-c", "import torch")
    for work, arguments in (
        ("`import zsda_core`", ("-c", "import zsda_core")),
        ("`zsda --help`", ("-m", "zsda_core.cli", "--help")),
    ):
        seconds, has_torch = start(*arguments)
        beside, ratio = f"`import torch` {torch_seconds:.2f} s", f"{seconds / torch_seconds:.2f} ×"
        yield Row(work, f"{seconds:.2f} s", beside, ratio, "imports no torch", not has_torch)
