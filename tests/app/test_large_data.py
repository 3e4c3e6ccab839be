"""With many rows, classes or domains, work goes through the queue and pictures are bounded."""

import json
import threading

import pytest

from pages.parts.runtime import jobs, server
from tests.app.odd_data import blobs
from tests.oversized import dataset
from zsda_core.experiments import exports
from zsda_core.nn.estimator import NetworkEstimator


def size(figure):
    return len(json.dumps(figure))


def test_no_page_thread_passes_large_data_through_a_network(page, monkeypatch):
    threads, read = set(), NetworkEstimator._read

    def noting(self, X):
        threads.add(threading.current_thread().name)
        return read(self, X)

    shown = page("data", dataset(500, domains=250))
    monkeypatch.setattr(NetworkEstimator, "_read", noting)
    monkeypatch.setattr(jobs, "_PATIENCE_SECONDS", 0)  # so that the page is seen to wait
    for tab in ("Replay training", "One domain", "Take away"):
        settings = {"epochs": "1", "landscape": "1", "vectors-tab": tab}
        shown.go("vectors", data=shown.settings["data"], **settings)
        assert "map" in shown.charts and max(map(size, shown.charts.values())) < 500_000
    assert "Drawing 150 of 250 domains' contours" in shown.text
    assert threads and all("_work" in name for name in threads)


@pytest.mark.parametrize("name", ["capls", "unseen"])
def test_a_confusion_matrix_shows_the_most_confused_classes(page, name):
    settings = {f"{name}-tab": "Confusion", "flat": "PCA", "d": "4"}
    steps = {"steps": "2"} if name == "capls" else {}
    matrix = page(name, dataset(1200, classes=300), **settings, **steps).charts["confusion"]
    assert "70 most confused of 300" in matrix["layout"]["xaxis"]["title"]["text"]
    assert size(matrix) < 200_000


def test_a_public_server_offers_no_history_that_would_fill_its_memory(page, monkeypatch):
    monkeypatch.setattr(server, "PUBLIC", True)
    shown = page("capls", blobs(), steps="1", flat="PCA", **{"capls-tab": "Take away"})
    assert len(shown.test.get("download_button")) == 4
    monkeypatch.setattr(exports, "history_bytes", lambda *run: 10**9)
    assert "too large" in shown.run().text and len(shown.test.get("download_button")) == 3


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("data", {"look": "Points by label"}),
        ("vectors", {"epochs": "1", "vectors-tab": "Take away"}),
        ("capls", {"steps": "1", "flat": "PCA", "capls-tab": "Rows"}),
        ("unseen", {"flat": "PCA"}),
    ],
)
def test_a_name_cannot_reverse_its_neighbours(page, name, settings):
    shown = page(name, blobs(("a\u202eb", "c", "d"), target="e\u202ef"), **settings)
    options = [box.options for box in (*shown.test.selectbox, *shown.test.multiselect)]
    tables = [table.value.to_csv() for table in shown.test.dataframe]
    seen = json.dumps([shown.text, shown.charts, options, tables], ensure_ascii=False)
    assert "\u202e" not in seen and "u202e" in seen
