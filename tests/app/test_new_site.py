"""The shift report, the advice and the playground's labels, on the pages."""

import numpy as np
import pytest

from zsda_core import DomainDataset
from zsda_core.experiments.advice import contest


@pytest.fixture
def upload():
    """Five labelled sites whose labels differ by an offset, and one with twelve labels."""
    rng, site = np.random.default_rng(0), np.repeat(range(6), 40)
    X = rng.normal(size=(240, 3))
    X[site == 5, 2] = 0
    y = X[:, 0] + np.array([-4, -2, 0, 2, 4, 3])[site] + rng.normal(0, 0.1, 240)
    names = ["dose", "age", "*chol*"]
    return DomainDataset(X, y, site, labelled=np.arange(240) < 212, feature_names=names)


def test_the_data_page_shows_each_kind_of_shift(page, upload):
    shown = page("data", upload)
    assert ":orange-badge[concept shift]" in shown.text
    assert r"\*chol\* is 0 in all 40 rows of 5" in shown.text
    assert len(shown.charts["apart"]["layout"]["xaxis"]["ticktext"]) == 6
    for view, chart in {
        "Features": "feature",
        "Label mix": "counts",
        "Label rule": "rules",
    }.items():
        assert shown.change(**{"shift-view": view}).charts[chart]["data"]


def test_advice_comes_first_for_an_upload_and_outlives_a_reload(page, upload, monkeypatch):
    monkeypatch.setattr(contest, "listed_in", lambda _: ["constant", "linear"])
    shown = page("compare", upload)
    assert shown.settings["view"] == ["Advice"] and shown.settings["target"] == ["5"]
    assert "At four new sites in five" in shown.press("Advise me").text
    assert "ranking" in page("compare", visitor=shown.token, **shown.link).charts
    assert "uses 12 labels" in shown.text
    shown.change(metric="mae", ordered="yes", labels="none")
    assert "expect an MAE" in shown.text and "forward in time" in shown.text
    assert "uses 12 labels" not in shown.text


def test_the_playground_offers_labels_for_a_changed_rule(page):
    shown = page("playground", shift="label rule", toy="Other methods").press("Reveal a few labels")
    assert shown.component("captions")["captions"][-1].startswith("10 held-out labels")
