"""Ordinary tables on which the paper's steps go wrong."""

import numpy as np
import pytest

from zsda_core import DomainDataset, evaluate, fit_method, load_dataset, load_model, save_model
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.subspace.self_check import PoorFitWarning

DOMAINS = np.repeat(["lab", "field"], 500)


def separable(small_share, width=10):
    y = (np.arange(1000) % 500 < 500 * small_share).astype(int)
    X = np.random.default_rng(0).normal(size=(1000, width))
    X[:, :2] += 5 * y[:, None]
    return DomainDataset(X, y, DOMAINS)


@pytest.mark.parametrize("width", [2, 10, 100])
@pytest.mark.parametrize("small_share", [0.2, 0.1, 0.02])
@pytest.mark.parametrize("method", ["capls", "slpp-known"])
def test_a_large_class_is_not_scattered(method, small_share, width):
    data = separable(small_share, width)
    model = fit_method(method, data, "field")
    assert model.centring_ == "balanced"
    assert evaluate(model, data, "field").score > 0.98
    with pytest.warns(PoorFitWarning):
        as_in_the_paper = fit_method(method, data, "field", centring="paper")
    assert evaluate(as_in_the_paper, data, "field").score < 0.93


def test_balanced_classes_keep_the_papers_centring():
    data = load_dataset("digit-edges")
    auto, forced = (
        fit_method("capls", data, "mnist", n_components=16, centring=kind)
        for kind in ("auto", "balanced")
    )
    assert auto.centring_ == "paper"
    scores = [evaluate(model, data, "mnist").score for model in (auto, forced)]
    assert scores[1] == pytest.approx(scores[0], abs=0.01)


def test_a_saved_balanced_run_branches_into_itself(tmp_path):
    data = separable(0.1)
    save_model(model := fit_method("capls", data, "field", n_iter=3), tmp_path / "model")
    branch = load_model(tmp_path / "model").branch(*data.pack("field"), step=1)
    np.testing.assert_allclose(branch.steps_[3].confidence, model.steps_[3].confidence)


def test_a_trial_is_known_by_the_centring_that_it_uses():
    def keys(data):
        split = Split.of(data, "field")
        return {Trial.of("capls", split, params={"centring": c}).key for c in ("auto", "paper")}

    assert (len(keys(separable(0.5))), len(keys(separable(0.1)))) == (1, 2)


@pytest.mark.parametrize("method", ["capls", "slpp-known"])
def test_three_classes_on_one_feature_get_a_warning(method):
    y = np.arange(1000) % 3
    data = DomainDataset(np.random.default_rng(0).normal(10 * y)[:, None], y, DOMAINS)
    with pytest.warns(PoorFitWarning, match=r"only 6\d% .* gets 100%"):
        fit_method(method, data, "field")
