"""What a visitor made comes back after a restart, with nothing computed again, or goes whole."""

import errno
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from pages.parts.runtime import jobs, kept, lanes, remote, visitors
from tests.app.odd_data import blobs
from tests.app.test_importer import choose, control, offer, use
from zsda_core.encoding.feature_store import FeatureStore
from zsda_core.views import cache

FIXTURE = Path(__file__).parents[1] / "fixtures" / "store-1"
OWN = {"data-tab": "Bring your own"}
EDITING = {"steps": "4", "step": "2", "rows": "40.41", "capls-tab": "Rows", "flat": "PCA"}


def table():
    data = blobs()
    rows = zip(data.X[:, :3].round(2).tolist(), data.y, data.domain, strict=True)
    return "\n".join(["p,q,r,kind,site", *(f"{p},{q},{r},{y},{d}" for (p, q, r), y, d in rows)])


@pytest.fixture
def restart(page, tmp_path, monkeypatch):
    """Gives the pages a store. ``restart()`` forgets all that is in memory, and opens it again."""

    def start(may_compute=False):
        if kept.store:
            kept.store.close()
        visitors._visitors.clear()
        for memory in (lanes.TRAINING._finished, lanes.QUICK._finished, cache._results):
            memory.clear()
        kept.open_store()
        monkeypatch.setattr(jobs, "_results", results if may_compute else refuse)

    def refuse(key, work, args):
        raise ValueError(f"{work.__name__} is computed again.")
        yield

    results = jobs._results
    monkeypatch.setenv("ZSDA_STORE", str(tmp_path / "store"))
    monkeypatch.setattr(kept, "store", None)
    monkeypatch.setattr(kept, "trouble", "")
    start(may_compute=True)
    yield start
    if kept.store:
        kept.store.close()


def reopened(page, shown):
    return page(shown.name, visitor=shown.token, **shown.link)


def uploaded(page):
    opened = choose(offer(page, t_csv=table().encode()), "Label column", "kind")
    use(opened)
    return opened


SMALL = {"data": "turning-moons", "model": "Train", "epochs": "2"}
VIEWS = {
    "data": ("data", {"data": "turning-moons"}, None),
    "training": ("vectors", SMALL, None),
    "probe": ("vectors", SMALL | {"vectors-tab": "Probe"}, None),
    "subspace": ("subspace", {"data": "turning-moons", "flat": "PCA"}, None),
    "capls": (
        "capls",
        {"data": "turning-moons", "flat": "PCA", "steps": "3", "capls-tab": "What if"},
        None,
    ),
    "unseen": ("unseen", {"data": "vowels", "flat": "PCA"}, None),
    "comparison": (
        "compare",
        {"data": "turning-moons", "view": "Run your own", "methods": ["slpp", "linear"]},
        "Run",
    ),
    "advice": ("compare", {"data": "turning-moons", "view": "Advice", "simplest": "3"}, None),
}


@pytest.mark.slow
@pytest.mark.parametrize("view", VIEWS)
def test_a_view_comes_from_a_worker_and_then_from_the_disk(page, restart, monkeypatch, view):
    name, settings, button = VIEWS[view]
    monkeypatch.setattr(jobs, "server", SimpleNamespace(is_serving=True))
    monkeypatch.setattr(remote, "UnsendableError", ())  # or the work would be done here
    shown = page(name, **settings)
    shown = shown.press(button) if button else shown
    assert shown.charts and not shown.test.error
    restart()
    again = reopened(page, shown)
    assert again.text == shown.text and again.charts == shown.charts


def test_an_upload_comes_back_with_its_choices_and_edits_for_its_visitor_alone(page, restart):
    shown = uploaded(page)
    shown.go("capls", data=shown.settings["data"], **EDITING).press("Correct")
    restart()
    again = reopened(page, shown)
    assert "with 2 corrected" in again.text and again.charts == shown.charts
    restart(may_compute=True)
    own = page("data", visitor=shown.token, **OWN)
    assert "how your last upload is read" in own.text
    assert control(own, "Label column").format_func(control(own, "Label column").value) == "kind"
    stranger = page("data", **OWN | {"data": shown.settings["data"]})
    assert "this server does not have" in stranger.text
    assert "Remove t \\(yours\\)" not in [button.label for button in stranger.test.button]


def test_remove_takes_the_files_the_edits_and_the_results(page, restart):
    shown = uploaded(page)
    name = shown.settings["data"][0]
    fingerprint = shown.visitor.uploads[name].fingerprint
    shown.go("capls", data=name, **EDITING).press("Correct").go("data", data=name, **OWN)
    assert "kB, with your edits and" in shown.text
    shown.press("Remove t \\(yours\\)")
    assert "last upload" not in shown.text and not shown.visitor.uploads and not shown.visitor.work
    assert fingerprint not in repr([*cache._results, *lanes.QUICK._finished])
    left = b"".join(path.read_bytes() for path in kept.store.folder.rglob("*") if path.is_file())
    assert fingerprint.encode() not in left and b"kind,site" not in left
    restart(may_compute=True)
    assert "last upload" not in page("data", visitor=shown.token, **OWN).text


def test_remove_takes_a_networks_features_of_the_upload_too(page, restart):
    def network(images):
        return np.ones((len(images), 2), np.float32)

    network.revision = None
    with kept.embeddings_beside({"t.csv": table().encode()}):
        FeatureStore("images", "a model", None).features({b"key": "an image"}, lambda _: network)
    shown = uploaded(page).go("data", **OWN)
    assert list(kept.store.folder.glob("kept/*/*.sqlite"))
    shown.press("Remove t \\(yours\\)")
    assert not list(kept.store.folder.glob("kept/*/*.sqlite"))


def test_what_a_full_disk_refuses_stays_in_use_and_can_be_kept_later(page, restart, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_space)
        shown = uploaded(page)
    assert "is not kept" in shown.text and "No space left" in shown.text and shown.charts
    assert "is not kept" not in shown.press("Try again to keep it").text
    restart()
    assert reopened(page, shown).charts == shown.charts


def test_a_damaged_file_costs_its_own_item_alone(page, restart):
    shown = uploaded(page)
    for result in (kept.store.folder / "kept").glob("*.npz"):
        result.write_bytes(b"damaged")
    restart(may_compute=True)
    assert reopened(page, shown).charts == shown.charts
    next((kept.store.folder / "kept").glob("*.csv")).write_bytes(b"damaged")
    restart(may_compute=True)
    own = page("data", visitor=shown.token, **OWN)
    assert "t cannot be opened" in own.text
    assert "cannot be opened" not in own.press("Remove t").text


def test_a_second_server_says_that_it_keeps_nothing(page, restart):
    first = kept.store
    kept.open_store()
    assert "Another zsda server" in page("data", data="turning-moons").test.warning[0].value
    first.close()


def test_a_store_of_format_1_opens_whole(page, restart):
    folder = kept.store.folder
    kept.store.close()
    shutil.rmtree(folder)
    shutil.copytree(FIXTURE, folder)
    restart(may_compute=True)
    (name,) = (item.name for item in kept.store.items() if item.kind == "upload")
    shown = page("capls", visitor=kept.store.token, data=name, **EDITING)
    assert "with 2 corrected" in shown.text and not shown.test.error
    assert shown.visitor.uploads[name].origin["label_column"] == "kind"
    assert use(shown.go("data", data=name, **OWN)).origin["label_column"] == "kind"
    assert shown.visitor.work["drawing", "", ""][-1] == ["[[0, 0, 0], [1, 1, 1]]"]
    assert len(shown.visitor.uploads_named("model-")) == 1
