import numpy as np
import pytest

from zsda_core import DomainDataset
from zsda_core.experiments.run import evaluate, fit_method
from zsda_core.inspection.slpp_effect import FeatureSpace, before_and_after, space_of


@pytest.fixture(scope="module")
def data():
    """One quiet column tells the classes apart, and ten loud ones do not."""
    rng = np.random.default_rng(0)
    y = np.tile([3, 7], 200)
    X = np.column_stack([(y - 5) * 0.1, rng.normal(size=(400, 10))])
    return DomainDataset(X, y, np.repeat(["lab", "field"], 200))


def test_slpp_finds_what_the_raw_class_means_miss(data):
    fit = before_and_after(data, "field", n_components=1, preprocessing="none")
    assert fit.scores.loc["before", "accuracy"] < 0.8 < fit.scores.loc["after", "accuracy"]
    assert fit.scores.loc["after", "accuracy"] == evaluate(fit.model, data, "field").score


def test_before_is_the_nearest_mean_of_centred_unit_rows(data):
    def unit(rows):
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    points = unit(unit(data.X) - unit(data.X).mean(axis=0))
    means = unit(np.array([points[:200][data.y[:200] == c].mean(axis=0) for c in (3, 7)]))
    right = np.array([3, 7])[(points @ means.T).argmax(axis=1)] == data.y
    scores = before_and_after(data, "field", preprocessing="none").scores.loc["before"]
    assert (scores["source_accuracy"], scores["accuracy"]) == (
        right[:200].mean(),
        right[200:].mean(),
    )


def test_target_labels_shape_neither_space(data):
    blind = DomainDataset(data.X, data.y, data.domain, labelled=data.domain == "lab")
    seen, unseen = (before_and_after(either, "field") for either in (data, blind))
    np.testing.assert_array_equal(seen.before.class_means, unseen.before.class_means)
    np.testing.assert_array_equal(*(fit.model.subspace_.class_means for fit in (seen, unseen)))
    assert unseen.scores["accuracy"].isna().all()


def test_with_no_target_the_sources_are_still_scored(data):
    scores = before_and_after(data, None, n_components=1, preprocessing="none").scores
    assert scores["accuracy"].isna().all()
    assert scores.loc["after", "source_accuracy"] > scores.loc["before", "source_accuracy"]


def test_a_model_with_no_subspace_is_drawn_in_the_features(data):
    slpp, nearest = (fit_method(name, data) for name in ("slpp-known", "1nn"))
    assert space_of(slpp, data, np.arange(400)) is slpp.subspace_
    assert isinstance(space_of(nearest, data, np.arange(400)), FeatureSpace)
