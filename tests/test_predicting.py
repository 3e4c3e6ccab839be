"""Masked labels, and what scikit-learn's and SKADA's tools make of our estimators."""

import numpy as np
import pytest
import sklearn
from skada import CORAL, metrics
from skada.datasets import make_shifted_datasets
from skada.model_selection import SourceTargetShuffleSplit
from sklearn.model_selection import GridSearchCV, KFold, cross_validate

from zsda_core import DomainDataset, make_estimator

QUICK = {"max_epochs": 15, "n_hidden": 30, "learning_rate": 0.03}
FAMILIES = {"latent": QUICK, "baseline": QUICK, "capls": {"n_iter": 2}, "slpp-known": {}, "svm": {}}


def separable(labels):
    y, rng = np.tile([0, 1], 60), np.random.default_rng(0)
    X = np.eye(4)[y] + rng.normal(0, 0.05, (120, 4))
    return DomainDataset(X, np.array(labels)[y], np.repeat(["a", "b"], 60))


@pytest.mark.parametrize("labels", [[0, 1], ["ill", "well"], [-1, 1]], ids=str)
@pytest.mark.parametrize("method", FAMILIES)
def test_a_perfect_model_scores_1_beside_masked_labels(method, labels):
    X, y, domain = separable(labels).pack("b")
    model = make_estimator(method, **FAMILIES[method]).fit(X, y, domain)
    assert model.score(X, y, sample_domain=domain) == 1
    with pytest.raises(ValueError, match="nothing to score"):
        model.score(X[domain < 0], y[domain < 0])


def test_a_regressor_scores_its_labelled_rows():
    X = np.random.default_rng(0).normal(size=(120, 2))
    X, y, domain = DomainDataset(X, X[:, 0], np.repeat(["a", "b"], 60)).pack("b")
    model = make_estimator("baseline", "regression", **QUICK).fit(X, y, domain)
    assert model.score(X, y) == pytest.approx(model.score(X[domain >= 0], y[domain >= 0]))


def test_a_grid_search_scores_the_labelled_rows():
    X, y, domain = separable([0, 1]).pack("b")
    folds = KFold(2, shuffle=True, random_state=0)
    with sklearn.config_context(enable_metadata_routing=True):
        search = GridSearchCV(make_estimator("capls"), {"n_iter": [0, 2]}, cv=folds)
        assert search.fit(X, y, sample_domain=domain).best_score_ == 1


@pytest.mark.parametrize("method", ["latent", "slpp-known"])
def test_masked_labels_without_sample_domain_get_a_warning(method, recwarn):
    model = make_estimator(method, **FAMILIES[method])
    model.fit(*separable([-1, 1]).pack())
    assert not recwarn
    with pytest.warns(UserWarning, match="sample_domain"):
        model.fit(*separable([0, 1]).pack("b")[:2])


def test_encoded_text_labels_suit_skada():
    data = separable(["ill", "well"])
    X, y, domain = data.pack("b", encode=True)
    with sklearn.config_context(enable_metadata_routing=True):
        predicted = CORAL().fit(X, y, sample_domain=domain).predict(X[domain < 0])
    assert data.classes[predicted].tolist() == data.y[data.rows("b")].tolist()


SCORERS = [
    "SupervisedScorer",
    "PredictionEntropyScorer",
    "SoftNeighborhoodDensity",
    "CircularValidation",
    "MixValScorer",
]
# The first needs sample_weight in fit, and the others a SKADA pipeline or a SKADA deep model.
UNSUITED = ["ImportanceWeightedScorer", "DeepEmbeddedValidation", "MaNoScorer"]


@pytest.mark.parametrize("scorer", SCORERS + UNSUITED)
@pytest.mark.parametrize("method", ["latent", "baseline", "capls"])
def test_five_of_skadas_eight_scorers_work(method, scorer):
    data = make_shifted_datasets(20, 20, noise=0.2, random_state=0, return_dataset=True)
    roles = {"as_sources": ["s"], "as_targets": ["t"]}
    X, y, domain = data.pack(**roles, mask_target_labels=True)
    params = {"sample_domain": domain}
    if scorer == "SupervisedScorer":
        params["target_labels"] = data.pack(**roles, mask_target_labels=False)[1]
    model, folds = (
        make_estimator(method, **FAMILIES[method]),
        SourceTargetShuffleSplit(2, random_state=0),
    )
    options = {"cv": folds, "scoring": getattr(metrics, scorer)(), "error_score": "raise"}
    with sklearn.config_context(enable_metadata_routing=True):
        if scorer in UNSUITED:
            with pytest.raises(
                (ValueError, AttributeError), match=r"sample_weight|layer_name|module_"
            ):
                cross_validate(model, X, y, params=params, **options)
        else:
            assert np.isfinite(
                cross_validate(model, X, y, params=params, **options)["test_score"]
            ).all()
