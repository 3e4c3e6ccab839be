"""What users stored with the first release, and the scripts that it wrote for them.

The files in tests/fixtures/release-1 were written by that release, and must never be rewritten.
"""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from zsda_core import load_dataset, load_model, save_model
from zsda_core.cli import app
from zsda_core.encoding import embedding

RELEASE = Path(__file__).parents[1] / "fixtures" / "release-1"
PREDICTED = json.loads((RELEASE / "models" / "expected.json").read_text())
PRINTED = json.loads((RELEASE / "scripts" / "printed.json").read_text())
NEW_ROWS = np.array(PREDICTED.pop("X"))


@pytest.mark.parametrize("name", PREDICTED)
def test_a_model_file_predicts_what_it_did_and_can_be_saved_again(name, tmp_path):
    model = load_model(RELEASE / "models" / f"{name}.safetensors")
    save_model(model, tmp_path / "again")
    for loaded in (model, load_model(tmp_path / "again")):
        assert loaded.source_domains_ == ["north", "south"]
        for method, expected in PREDICTED[name].items():
            found = getattr(loaded, method)(NEW_ROWS)
            if found.dtype.kind == "U":
                assert found.tolist() == expected
            else:
                np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-5)


def test_model_files_keep_their_history_and_their_edits():
    latent = load_model(RELEASE / "models" / "latent.safetensors")
    assert [epoch.number for epoch in latent.history_] == [0, 1, 2, 3]
    assert latent.history_[3].means.shape == latent.source_posterior_.mean.shape == (2, 2)
    branch = load_model(RELEASE / "models" / "capls-branch.safetensors")
    assert (branch.branched_at_, branch.corrections_, branch.banned_) == (1, {0: "dog"}, [1])


@pytest.fixture
def released_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSDA_CACHE", str(shutil.copytree(RELEASE / "cache", tmp_path / "cache")))
    return json.loads((RELEASE / "cache" / "expected.json").read_text())


def test_a_cached_data_set_opens_whole(released_cache):
    data = load_dataset("photos")
    assert data.fingerprint == released_cache["fingerprint"]
    assert data.row_ids.tolist() == released_cache["row_ids"]
    assert data.y.tolist() == released_cache["y"]
    assert [len(image) for image in data.thumbnails] == released_cache["thumbnail_bytes"]


def test_remembered_embeddings_spare_the_model(released_cache, monkeypatch):
    monkeypatch.delattr(embedding, "_Encoder")
    data = load_dataset(RELEASE / "photos", image_features="facebook/dinov2-small")
    assert data.X[:, 0].tolist() == released_cache["first_features"]


def run_script(name, monkeypatch, unscaled=False):
    """The first release left these columns ``unscaled``, so their offsets swayed its results."""
    monkeypatch.chdir(RELEASE / "scripts")
    script, printed = Path(f"{name}.txt").read_text(), []
    if unscaled:
        script = script.replace("seed=0", "seed=0, preprocessing='none'")
    exec(script, {"print": printed.append})
    return printed


@pytest.mark.parametrize("name", ["capls", "zero-shot"])
def test_an_exported_script_prints_the_same_scores(name, monkeypatch):
    assert run_script(name, monkeypatch) == [pytest.approx(line) for line in PRINTED[name]]


def test_an_exported_branch_differs_only_by_the_scaling_of_its_columns(monkeypatch):
    assert run_script("branch", monkeypatch, unscaled=True) == PRINTED["branch"]
    scaled = run_script("branch", monkeypatch)
    assert scaled == [pytest.approx(line, abs=1.01 / 24) for line in PRINTED["branch"]]


def test_an_exported_script_prints_the_same_predictions(monkeypatch):
    texts = [run_script("unlabelled", monkeypatch, unscaled)[0] for unscaled in (True, False)]
    unscaled, scaled, released = map(pd.read_csv, map(io.StringIO, texts + PRINTED["unlabelled"]))
    pd.testing.assert_frame_equal(unscaled, released)
    assert (scaled["predicted"] != released["predicted"]).sum() <= 1


def test_an_exported_script_trains_a_network_as_well_as_it_did(monkeypatch):
    """A seed gives one result within a release. Between releases, two of 24 rows may differ."""
    assert run_script("latent", monkeypatch) == [pytest.approx(PRINTED["latent"][0], abs=0.09)]


def test_a_folder_of_results_is_resumed_and_kept(tmp_path):
    out = shutil.copytree(RELEASE / "results", tmp_path / "results")
    command = ["--on", str(RELEASE / "scripts" / "herd.csv"), "--method", "slpp", "--out", str(out)]
    again = CliRunner().invoke(app, ["reproduce", "leave-one-out", *command])
    assert "3 fits, of which 0 have yet to run" in again.stderr
    assert CliRunner().invoke(app, ["reproduce", "all-pairs", *command]).exit_code == 0
    (before,) = json.loads((RELEASE / "results" / "results.json").read_text())["tables"]
    after = {t["id"]: t for t in json.loads((out / "results.json").read_text())["tables"]}
    assert after[before["id"]]["cells"] == before["cells"]
