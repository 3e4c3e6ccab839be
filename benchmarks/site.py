"""The static site: its size, and its first picture beside one that waits for Plotly."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.browser import LOADS, first_picture
from benchmarks.measure import Row, compared
from tests import driver

MOST_MEGABYTES = 25
# One of the lightest pages whose first picture needs Plotly.
CHARTED = "views/vowels-data.html"


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "zsda_core.cli", "site", folder]
        subprocess.run(command, check=True, capture_output=True)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file()) / 1e6
        bound = f"under {MOST_MEGABYTES} MB"
        yield Row("The whole site", f"{size:.1f} MB", "", "", bound, size < MOST_MEGABYTES)

        with driver.serve_files(folder) as site, driver.chromium() as browser:
            ours, theirs = [], []
            for _ in range(LOADS):
                ours.append(first_picture(browser, site))
                theirs.append(first_picture(browser, f"{site}/{CHARTED}"))
            work = "The front page's first picture"
            yield compared(work, median(ours), "a Plotly chart's", median(theirs), usual=0.3)
