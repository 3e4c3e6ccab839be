"""Oversized uploads on a public server: each is refused or finished, in bounded memory.

Each case runs the real pages in a process of its own, under a cap on its memory. It needs Linux.
"""

import json
import multiprocessing
import os
import resource
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import psutil

from benchmarks.measure import NOISE, Row
from tests import oversized

# The cap counts memory that is reserved and never used too, so it lies above every bound.
CAP_BYTES = 2 * 10**9
# A process's memory moves by tens of megabytes, which is more than a fifth of what a refusal takes.
REFUSAL_BYTES = 100e6

_VECTORS = {"epochs": "2", "landscape": "1", "refits": "1"}
_VECTORS_TABS = ("Replay training", "Probe", "Swap vectors", "Is the map real?", "One domain")
_CAPLS_TABS = ("Phases", "Confidence", "Flips", "Confusion", "Rows", "Take away")
VIEWS = [
    ("data", {}),
    *(("vectors", _VECTORS | {"vectors-tab": tab}) for tab in _VECTORS_TABS),
    ("subspace", {"flat": "PCA"}),
    *(("capls", {"flat": "PCA", "capls-tab": tab}) for tab in _CAPLS_TABS),
    ("unseen", {"flat": "PCA", "unseen-tab": "Confusion"}),
]


def _table(**shape: int) -> bytes:
    return oversized.as_parquet(oversized.dataset(**shape))


MOST_CELLS = "50,000 × 200, 100 classes"
MOST_NAMES = "25,000 × 10, 200 classes, 500 domains, names of 200 characters"
# These two are accepted, and usually add this much memory. The others are refused.
USUAL_BYTES = {MOST_CELLS: 1090e6, MOST_NAMES: 637e6}

MODELS = {
    "Model with 25,000 classes, one of 30,000 characters": lambda: oversized.with_classes(
        ["x" * 30_000, *map(str, range(25_000))]
    ),
    "Model with 200,000 units": partial(oversized.model_file, max_epochs=0, n_hidden=200_000),
}
TABLES = {
    "Parquet with two repeated notes of 50,000 characters": partial(
        oversized.repeated_notes, 50_000, 50_000
    ),
    "800,000 × 10, 200 classes": partial(_table, rows=800_000, classes=200),
    "20,000 × 10, 1,000 classes": partial(_table, rows=20_000, classes=1000),
    "20,000 × 10, 5,000 domains": partial(_table, rows=20_000, domains=5000),
    MOST_CELLS: partial(_table, rows=50_000, features=200, classes=100),
    MOST_NAMES: partial(_table, rows=25_000, classes=200, domains=500, name_length=200),
}


def _upload_model(content: bytes, page: Any) -> tuple[str, int]:
    page.go("vectors", data="turning-moons", model="Upload")
    page.test.file_uploader(key="model file").set_value(("model", content, ""))
    return ("finished" if page.run().charts else "refused"), 0


def _upload_table(content: bytes, page: Any) -> tuple[str, int]:
    """What became of it, and the bytes of the heaviest page's charts."""
    page.go("data", **{"data-tab": "Bring your own", "data": "turning-moons"})
    page.test.file_uploader(key="import files").set_value([("table.parquet", content, "")])
    if "import use" not in [button.key for button in page.run().test.button]:
        return "refused", 0
    page.test.button(key="import use").click()
    data, sent = page.run().settings["data"], 0
    for name, settings in VIEWS:
        page.go(name, data=data, **settings)
        if page.test.error:
            return f"failed on {name}: {page.test.error[0].value}", sent
        sent = max(sent, len(json.dumps(page.charts)))
    return "finished", sent


def _held() -> int:
    """The memory of this process and of the one that reads its uploads."""
    total = 0
    for process in (psutil.Process(), *psutil.Process().children()):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def _under_a_cap(upload: Callable[..., tuple[str, int]], content: bytes) -> tuple[str, int, int]:
    os.environ["ZSDA_PUBLIC"] = "1"
    from tests.app.conftest import Page

    Page.patience = 1200
    page = Page("vectors", data="turning-moons", epochs="1")
    _upload_table(b"", page)  # so that the reader has started, as on a server that is in use
    cap = psutil.Process().memory_info().data + CAP_BYTES
    resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
    sizes = [_held()]

    def watch() -> None:
        while True:
            time.sleep(0.02)
            sizes.append(_held())

    threading.Thread(target=watch, daemon=True).start()
    try:
        outcome, sent = upload(content, page)
    finally:
        for reader in psutil.Process().children():
            reader.terminate()
    return outcome, sent, max(sizes) - sizes[0]


def rows() -> Iterator[Row]:
    for upload, cases in ((_upload_model, MODELS), (_upload_table, TABLES)):
        for name, make in cases.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                outcome, sent, peak = process.submit(_under_a_cap, upload, make()).result()
            most = USUAL_BYTES[name] * NOISE if name in USUAL_BYTES else REFUSAL_BYTES
            met = outcome == ("finished" if name in USUAL_BYTES else "refused") and peak <= most
            charts = f", with at most {sent / 1e6:.1f} MB of charts on a page" if sent else ""
            yield Row(
                name, outcome + charts, "", "", f"at most {most / 1e6:.0f} MB more", met, peak
            )
