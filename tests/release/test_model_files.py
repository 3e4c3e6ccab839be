"""The model files that each release wrote."""

import numpy as np
import pytest
from torch import nn

from tests.release.stored import (
    FIRST,
    SECOND,
    assert_same_csv,
    assert_same_values,
    read_json,
    zsda,
)
from zsda_core import load_model, save_model

MODELS = [
    pytest.param(release, file.stem, id=f"{release.name}-{file.stem}")
    for release in (FIRST, SECOND)
    for file in sorted(release.glob("models/*.safetensors"))
    if file.stem != "own-network"
]
SOURCES = {FIRST: ["north", "south"], SECOND: ["north", "south", "west"]}
PREDICTED_FROM_TABLES = read_json(SECOND / "tables" / "predicted.json")

# The second release's models know their columns' names, and these tests give them bare arrays.
pytestmark = pytest.mark.filterwarnings("ignore:X does not have valid feature names")


@pytest.mark.parametrize(("release", "name"), MODELS)
def test_a_model_file_predicts_what_it_did_and_can_be_saved_again(release, name, tmp_path):
    predicted = read_json(release / "models" / "expected.json")
    model = load_model(release / "models" / f"{name}.safetensors")
    save_model(model, tmp_path / "again")
    for loaded in (model, load_model(tmp_path / "again")):
        if (release, name) != (SECOND, "slpp-transformer"):  # which was fitted without domains
            assert loaded.source_domains_ == SOURCES[release]
        for method, expected in predicted[name].items():
            assert_same_values(getattr(loaded, method)(np.array(predicted["X"])), expected)


def test_a_model_with_its_owners_network_predicts_what_it_did():
    X = np.array(read_json(SECOND / "models" / "expected.json")["X"])
    network = nn.Sequential(nn.Linear(16, 5), nn.ReLU())
    model = load_model(SECOND / "models" / "own-network.safetensors", network=network)
    for method, expected in read_json(SECOND / "models" / "own-network.json").items():
        assert_same_values(getattr(model, method)(X), expected)


@pytest.mark.parametrize("release", [FIRST, SECOND], ids=lambda release: release.name)
def test_model_files_keep_their_history_and_their_edits(release):
    latent = load_model(release / "models" / "latent.safetensors")
    assert [epoch.number for epoch in latent.history_] == [0, 1, 2, 3]
    shape = (len(SOURCES[release]), 2)
    assert latent.history_[3].means.shape == latent.source_posterior_.mean.shape == shape
    branch = load_model(release / "models" / "capls-branch.safetensors")
    assert (branch.branched_at_, branch.corrections_, branch.banned_) == (1, {0: "dog"}, [1])


@pytest.mark.parametrize("name", PREDICTED_FROM_TABLES)
def test_a_model_of_a_raw_table_predicts_a_later_table_as_it_did(name):
    """Each came from ``zsda run visits.csv --save``, with the same options for reading.

    The later table has its columns in another order, lacks a category and has a new one.
    """
    if name == "sentence-model":
        pytest.importorskip("sentence_transformers", reason="Needs the images extra.")
    tables, then = SECOND / "tables", PREDICTED_FROM_TABLES[name]
    model, options = tables / f"{name}.safetensors", then["options"].split()
    now = zsda("predict", model, tables / "later-visits.csv", *options)
    assert_same_csv(now.stdout, then["printed"])
