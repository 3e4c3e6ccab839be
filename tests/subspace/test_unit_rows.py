"""What holds for every estimator on this base: SLPP, CAPLS and the zero-shot comparisons."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_validate
from sklearn.utils.estimator_checks import parametrize_with_checks

from zsda_core import CAPLS, SLPP, SLPPClassifier, load_model, make_estimator, save_model
from zsda_core.baselines.bidilel import BiDiLELClassifier
from zsda_core.baselines.lda import LDAClassifier
from zsda_core.baselines.manifold_ridge import ManifoldRidgeClassifier
from zsda_core.baselines.nearest_neighbour import NearestNeighbourClassifier
from zsda_core.baselines.svm import SVMClassifier
from zsda_core.fitting import DomainEstimator

UNSUPERVISED = ["capls", "slpp", "capls-lda", "capls-sp"]
ZERO_SHOT = ["slpp-known", "1nn", "svm", "lda", "mr", "bidilel"]


class OwnTarget:
    """scikit-learn's checks pass no ``sample_domain``, so the rows serve as their own target."""

    def _read(self, X, y, sample_domain, names):
        data = DomainEstimator._read(self, X, y, sample_domain, names)
        self.centring_ = "paper"
        return data._replace(target=data.source)


class CheckedCAPLS(OwnTarget, CAPLS):
    pass


class CheckedMR(OwnTarget, ManifoldRidgeClassifier):
    pass


class CheckedBiDiLEL(OwnTarget, BiDiLELClassifier):
    pass


@parametrize_with_checks(
    [
        SLPP(),
        SLPPClassifier(),
        CheckedCAPLS(n_iter=2),
        NearestNeighbourClassifier(),
        SVMClassifier(),
        LDAClassifier(),
        CheckedMR(),
        CheckedBiDiLEL(),
    ]
)
def test_scikit_learn_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or the array API check skips itself
    check(estimator)


@pytest.fixture(params=UNSUPERVISED + ZERO_SHOT)
def model(request):
    estimator = make_estimator(request.param)
    return estimator.set_params(n_iter=3) if getattr(estimator, "n_iter", 0) else estimator


@pytest.fixture
def easy(shifted):
    return shifted(noise=0.2, n_features=30)


@pytest.mark.parametrize(
    "classes", [["no", "yes"], [1, 2], [3, 7], [-1, 1], [False, True], [2.0, 5.0]], ids=str
)
def test_labels_of_any_type_survive_a_file(model, shifted, classes, tmp_path):
    X, y, domain = shifted(n_classes=2, noise=0.2, n_features=30)
    y = np.array(classes)[y]
    save_model(model.fit(X, y, domain), tmp_path / "model")
    predicted = load_model(tmp_path / "model").predict(X[domain < 0])
    assert_array_equal(predicted, y[domain < 0], strict=True)


@pytest.mark.parametrize("preprocessing", ["none", "standardise"])
def test_copies_predict_identically(model, shifted, preprocessing, tmp_path):
    X, y, domain = shifted(noise=2)
    X = pd.DataFrame(X).add_prefix("column ")
    model.set_params(preprocessing=preprocessing).fit(X, y, domain, domain_names=["lab"])
    save_model(model, tmp_path / "model")
    for copy in (load_model(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert_array_equal(copy.predict_proba(X), model.predict_proba(X))
        assert copy.get_params() == model.get_params()
        assert copy.source_domains_ == ["lab"]
        with pytest.raises(ValueError, match="feature names"):
            copy.predict(X.iloc[:, ::-1])


def test_the_transformer_survives_a_file(easy, tmp_path):
    model = SLPP(5).fit(*easy)
    save_model(model, tmp_path / "model")
    assert_array_equal(load_model(tmp_path / "model").transform(easy[0]), model.transform(easy[0]))


def test_only_the_nearest_neighbour_file_holds_training_rows(model, shifted, paper, tmp_path):
    X, y, domain = shifted(noise=2)
    save_model(model.set_params(preprocessing="none").fit(X, y, domain), tmp_path / "model")
    arrays = safetensors.numpy.load_file(tmp_path / "model").values()
    stored = np.vstack([a if a.shape[1:] == (12,) else a.T for a in arrays if 12 in a.shape[:2]])
    holds_rows = (paper.unit(stored) @ paper.unit(X).T).max() > 0.999
    assert holds_rows == isinstance(model, NearestNeighbourClassifier)


def test_sources_and_targets_may_interleave(model, shifted):
    X, y, domain = shifted(noise=2)
    order = np.random.default_rng(0).permutation(len(y))
    mixed = clone(model).fit(X[order], y[order], domain[order])
    assert_allclose(mixed.predict_proba(X), model.fit(X, y, domain).predict_proba(X), atol=1e-3)


def test_concurrent_fits_equal_a_lone_one(model, shifted):
    X, y, domain = shifted(noise=2)
    with ThreadPoolExecutor(3) as pool:
        fits = list(pool.map(lambda m: m.fit(X, y, domain), [clone(model) for _ in range(3)]))
    for fit in fits:
        assert_array_equal(fit.predict_proba(X), model.fit(X, y, domain).predict_proba(X))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("preprocessing", ["none", "standardise"])
def test_zero_rows_constant_and_repeated_columns_and_a_class_of_one(model, easy, preprocessing):
    X, y, domain = easy
    X = np.column_stack([X, X[:, 0], np.ones(len(X)), np.zeros(len(X))])
    X[[1, -1]], X[0], y[0] = 0, -X[0], 9
    model.set_params(preprocessing=preprocessing).fit(X, y, domain)
    assert model.classes_.tolist() == [0, 1, 2, 3, 9]
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    assert model.score(X[domain < 0], y[domain < 0]) > 0.9


def test_far_fewer_rows_than_features(model, shifted):
    X, y, domain = shifted(n_features=800, n_source=12, n_target=8)
    assert model.fit(X, y, domain).score(X[domain < 0], y[domain < 0]) == 1


def test_bad_input_is_named(model, easy):
    X, y, domain = easy
    with pytest.raises(NotFittedError):
        model.predict(X)
    for arguments, message in [
        ((np.where(X > 3, np.nan, X), y, domain), "NaN"),
        ((X, y[1:], domain), "107 labels, but X has 108 rows"),
        ((X, y, domain[1:]), "sample_domain has shape"),
        ((X, y, domain.astype(str)), "pack"),
        ((X, np.where(domain < 0, y, 0), domain), "only one class"),
        ((X, np.where(y == 0, np.nan, y), domain), "missing"),
        ((X, y, -np.ones_like(y)), "no source row"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.fit(*arguments)
    with pytest.raises(ValueError, match="X has 3 features"):
        model.fit(X, y, domain).predict(X[:, :3])


@pytest.mark.parametrize("method", ZERO_SHOT)
@pytest.mark.parametrize(("kind", "mask"), [(int, -1), (float, np.nan), (str, ""), (object, None)])
def test_masked_target_rows_play_no_part(shifted, method, kind, mask):
    X, y, domain = shifted(noise=2)
    shown = (domain >= 0) | (y < 2)
    y = y.astype(kind)
    model = make_estimator(method, preprocessing="standardise")
    expected = clone(model).fit(X[shown], y[shown], domain[shown]).predict_proba(X)
    assert_array_equal(model.fit(X, np.where(shown, y, mask), domain).predict_proba(X), expected)


def test_a_target_label_that_no_source_has_is_refused(easy):
    X, y, domain = easy
    with pytest.raises(ValueError, match="label 8, which no source row has"):
        SLPPClassifier().fit(X, np.where(domain < 0, 8, y), domain)


@pytest.mark.parametrize("method", ["capls", "capls-sp", "slpp-known"])
def test_skada_data_and_cross_validation(shifted, method):
    from skada.datasets import DomainAwareDataset
    from skada.metrics import PredictionEntropyScorer
    from skada.model_selection import SourceTargetShuffleSplit

    X, y, domain = shifted(noise=0.3, n_features=30)
    data = DomainAwareDataset()
    data.add_domain(X[domain >= 0], y[domain >= 0], "lab")
    data.add_domain(X[domain < 0], y[domain < 0], "field")
    X, masked, domain = data.pack(as_sources=["lab"], as_targets=["field"], mask_target_labels=True)
    with sklearn.config_context(enable_metadata_routing=True):
        found = cross_validate(
            make_estimator(method),
            X,
            masked,
            params={"sample_domain": domain},
            cv=SourceTargetShuffleSplit(n_splits=2, test_size=0.3, random_state=0),
            scoring=PredictionEntropyScorer(),
            return_estimator=True,
            error_score="raise",
        )
    assert np.isfinite(found["test_score"]).all()
    for model in found["estimator"]:
        assert model.score(X[domain < 0], y[domain < 0], sample_domain=domain[domain < 0]) > 0.9


def test_a_refit_that_fails_leaves_no_mixture_of_two_models():
    X, domain = np.random.default_rng(0).normal(size=(12, 4)), np.repeat([0, -1], 6)
    model = CAPLS().fit(X, [0, 1] * 6, sample_domain=domain)
    with pytest.raises(ValueError, match="there is none"):
        model.fit(X, ["cat", "dog"] * 6)
    with pytest.raises(NotFittedError):
        model.predict(X)
