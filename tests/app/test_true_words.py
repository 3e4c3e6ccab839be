"""Every number and every word belongs to the picture beside it."""

import numpy as np
import pytest

from tests.app.odd_data import blobs
from zsda_core import DomainDataset, fit_method
from zsda_core.experiments.exports import history_table, predictions_table


def test_compare_names_only_the_labelled_domains_as_scored(page):
    data = blobs()
    domains = ["lab"] * 36 + ["field"] * 18 + ["moor"] * 18
    upload = DomainDataset(data.X, data.y, domains, np.arange(72) < 54)
    shown = page("compare", upload, view="Run your own", target=["field", "moor"])
    assert "is scored on field." in shown.text


def test_structured_prediction_has_one_confidence():
    data = blobs()
    model = fit_method("capls-sp", data, "field", n_iter=2)
    last = history_table(model, data, "field").query("step == 2")["confidence"].to_numpy()
    assert predictions_table(model, data, "field")["confidence"].to_numpy() == pytest.approx(last)
