"""The static site: its size, and its first picture beside the app's."""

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


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "zsda_core.cli", "site", folder]
        subprocess.run(command, check=True, capture_output=True)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file()) / 1e6
        bound = f"under {MOST_MEGABYTES} MB"
        yield Row("The whole site", f"{size:.1f} MB", "", "", bound, size < MOST_MEGABYTES)

        with (
            driver.serve() as (app, _),
            driver.serve_files(folder) as site,
            driver.chromium() as browser,
        ):
            driver.Visit(browser, app).open().context.close()  # so that the app's caches are warm
            ours, theirs = [], []
            for _ in range(LOADS):
                ours.append(first_picture(browser, site))
                theirs.append(first_picture(browser, app))
            work = "The front page's first picture"
            yield compared(work, median(ours), "the app's", median(theirs), usual=0.58)
