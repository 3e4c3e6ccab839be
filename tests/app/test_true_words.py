"""Every number and every word belongs to the picture beside it."""

import re

import numpy as np
import pytest

from pages.parts.common import takeaway
from tests.app.odd_data import blobs, new_target_class
from zsda_core import DomainDataset, evaluate, fit_method, load_dataset
from zsda_core.experiments.exports import history_table, predictions_table
from zsda_core.inspection import probes
from zsda_core.methods.model_files import model_to_bytes

TAKE_AWAY = {"capls-tab": "Take away"}


def test_rotate_turns_the_held_out_domains_own_digits():
    data = load_dataset("rotated-digits-disjoint")
    turned = dict(probes.rotations(data.name, "30"))[30]
    np.testing.assert_array_equal(turned.X, data.X[data.rows("30")])


def test_one_source_spreads_as_little_as_its_control(page):
    settings = {"epochs": "2", "refits": "1", "vectors-tab": "Is the map real?"}
    shown = page("vectors", blobs(), **settings)
    assert re.findall(r"spread over ([\d.]+) σ", shown.text) == ["0.00", "0.00"]


def test_seeds_that_disagree_get_a_warning(page):
    rng = np.random.default_rng(0)
    noise = DomainDataset(
        rng.normal(size=(400, 30)), rng.integers(2, size=400), np.arange(400) % 10
    )
    settings = {"epochs": "3", "refits": "1", "vectors-tab": "Is the map real?"}
    assert re.search(
        "Agreement between seeds.*That is low", page("vectors", noise, **settings).text
    )


def test_phases_give_the_trunks_rule_before_a_fork(page):
    settings = {"steps": "4", "branch": "2", "follow": "all", "capls-tab": "Phases"}
    text = page("capls", blobs(), **settings).text
    assert "Select, up to step 2.** In each class" in text
    assert "Select, from step 3.** Take all" in text


def test_unseen_classes_says_that_it_leaves_new_classes_out(page):
    assert "are left out of the test" in page("unseen", new_target_class()).text


def test_no_axis_is_offered_that_the_subspace_lacks(page):
    shown = page("unseen", learner="lda", flat="eigenvector pair")
    assert len(shown.test.selectbox("set-across").options) == 9


def test_compare_names_only_the_labelled_domains_as_scored(page):
    data = blobs()
    domains = ["lab"] * 36 + ["field"] * 18 + ["moor"] * 18
    upload = DomainDataset(data.X, data.y, domains, np.arange(72) < 54)
    shown = page("compare", upload, view="Run your own", target=["field", "moor"])
    assert "is scored on field." in shown.text


def test_an_uploaded_model_is_named_and_keeps_its_baselines_score(page):
    trained = page("vectors", data="turning-moons", epochs="3", seed="7")
    data = load_dataset("turning-moons")
    model = fit_method("latent", data, trained.settings["target"], seed=7, max_epochs=3)
    shown = page("vectors", data="turning-moons", model="Upload")
    shown.test.file_uploader(key="model file").set_value(("mine", model_to_bytes(model), ""))
    scores = [re.search("Held-out accuracy.*baseline", s.run().text)[0] for s in (trained, shown)]
    assert (
        scores[0] == scores[1]
        and f"{evaluate(model, data, ['45', '165', '285']).score:.1%}" in scores[0]
    )
    assert "Your uploaded model, mine" in page("vectors", visitor=shown.token, **shown.link).text
    assert "Upload a model file" in shown.press("Remove this model").text


def test_a_stopped_model_is_named(page):
    shown = page("vectors", data="turning-moons", epochs="9", stopped="2")
    assert "Stopped at epoch 2 of 9" in shown.text


def test_a_row_has_one_name_in_the_box_the_files_and_the_script(page, monkeypatch):
    offered = {}
    monkeypatch.setattr(takeaway, "panel", lambda *given: offered.update(given=given))
    data = blobs()
    data = DomainDataset(data.X, data.y, data.domain, row_ids=[str(100 - i) for i in range(72)])
    shown = page("capls", data, steps="2", **{"capls-tab": "Rows"})
    shown.test.text_input(key="row-name").set_value("40")
    shown.run().press("Ban").change(**TAKE_AWAY)
    prefix, tables, _, script = offered["given"]
    assert prefix == "capls-edited-after-step-0" and "banned=[place[('field', '40')]]" in script
    for table in tables.values():
        assert set(table().query("banned")["id"]) == {"40"}


def test_structured_prediction_has_one_confidence():
    data = blobs()
    model = fit_method("capls-sp", data, "field", n_iter=2)
    last = history_table(model, data, "field").query("step == 2")["confidence"].to_numpy()
    assert predictions_table(model, data, "field")["confidence"].to_numpy() == pytest.approx(last)
