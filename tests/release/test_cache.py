"""The cached data sets, embeddings and ``reproduce`` results that each release wrote."""

import shutil
import sys

import pytest

from tests.release.stored import FIRST, SECOND, assert_same_values, read_json, zsda
from zsda_core import load_dataset

each_release = pytest.mark.parametrize("release", [FIRST, SECOND], ids=lambda folder: folder.name)


@pytest.fixture
def use_cache_of(tmp_path, monkeypatch):
    """Switches to a copy of a release's cache, and returns what it should give. No model loads."""

    def use(release):
        copy = shutil.copytree(release / "cache", tmp_path / "cache")
        monkeypatch.setenv("ZSDA_CACHE", str(copy))
        monkeypatch.setitem(sys.modules, "transformers", None)
        monkeypatch.setitem(sys.modules, "sentence_transformers", None)
        return read_json(copy / "expected.json")

    return use


@each_release
def test_a_cached_data_set_opens_whole(release, use_cache_of):
    expected = use_cache_of(release)
    data = load_dataset("photos")
    assert data.fingerprint == expected["fingerprint"]
    assert data.row_ids.tolist() == expected["row_ids"]
    assert data.y.tolist() == expected["y"]
    assert [len(image) for image in data.thumbnails] == expected["thumbnail_bytes"]


@each_release
def test_remembered_image_features_spare_the_model(release, use_cache_of):
    expected = use_cache_of(release)
    data = load_dataset(FIRST / "photos", image_features="facebook/dinov2-small")
    assert data.X[:, 0].tolist() == expected["first_features"]


def test_remembered_sentence_features_spare_the_model(use_cache_of):
    expected = use_cache_of(SECOND)
    data = load_dataset(
        SECOND / "tables" / "visits.csv",
        label_column="outcome",
        domain_column="farm",
        drop=["milk", "age", "heat", "breed", "housed"],
        sentence_column="note",
        sentence_features="sentence-transformers/all-MiniLM-L6-v2",
    )
    assert_same_values(data.X[:, 0], expected["first_sentence_features"])


@pytest.mark.parametrize(
    ("release", "options", "fits"),
    [(FIRST, "--method slpp", 3), (SECOND, "--method capls --method linear --trials 1", 6)],
    ids=[FIRST.name, SECOND.name],
)
def test_a_folder_of_results_is_resumed_and_kept(release, options, fits, tmp_path):
    out = shutil.copytree(release / "results", tmp_path / "results")
    arguments = ["--on", release / "scripts" / "herd.csv", *options.split(), "--out", out]
    again = zsda("reproduce", "leave-one-out", *arguments)
    assert f"{fits} fits, of which 0 have yet to run" in again.stderr
    zsda("reproduce", "all-pairs", *arguments)
    (before,) = read_json(release / "results" / "results.json")["tables"]
    after = {table["id"]: table for table in read_json(out / "results.json")["tables"]}
    assert after[before["id"]]["cells"] == before["cells"]
