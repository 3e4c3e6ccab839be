"""Every number and every word belongs to the picture beside it."""

import numpy as np
import pytest

from pages.parts.common import takeaway
from tests.app.odd_data import blobs, new_target_class
from zsda_core import DomainDataset, fit_method
from zsda_core.experiments.exports import history_table, predictions_table

TAKE_AWAY = {"capls-tab": "Take away"}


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
