"""``python -m benchmarks [NAME ...]`` prints a Markdown table, and fails if a bound is broken."""

import subprocess
import sys
from importlib import import_module

from benchmarks.measure import Row, matmul_rate

NAMES = (
    "subspace",
    "latent",
    "advice",
    "growth",
    "verdicts",
    "order",
    "harm",
    "map",
    "layout",
    "reading",
    "predict",
    "browser",
    "dragging",
    "site",
    "digits",
    "load",
    "restart",
    "oversized",
)


def table_line(row: Row) -> str:
    peak = f"{row.peak_bytes / 1e6:.0f} MB" if row.peak_bytes is not None else ""
    rate = f"{row.flops / row.seconds / matmul_rate():.0%}" if row.flops and row.seconds else ""
    verdict = "kept" if row.met else "**broken**"
    cells = (row.work, row.ours, row.beside, row.ratio, f"{row.bound}: {verdict}", peak, rate)
    return f"| {' | '.join(cells)} |"


def run(name: str) -> bool:
    print(f"\n{name} (matrix products run at {matmul_rate() / 1e9:.0f} GFLOP/s in float32)\n")
    print("| Work | Ours | Beside | Ratio | Bound | Peak memory | Of the product rate |")
    print("| --- " * 7 + "|")
    met = True
    for row in import_module(f"benchmarks.{name}").rows():
        print(table_line(row), flush=True)
        met &= row.met
    return met


if __name__ == "__main__":
    names = sys.argv[1:] or NAMES
    if unknown := set(names) - set(NAMES):
        sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(NAMES)}.")
    if len(names) == 1:
        sys.exit(not run(names[0]))
    # A process each, so that one's thread pools and freed memory do not flatter the next.
    sys.exit(max(subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in names))
