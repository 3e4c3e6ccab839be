import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from zsda_core import SLPP, SLPPClassifier


@pytest.mark.parametrize("solver", ["auto", "dense"])
@pytest.mark.parametrize(("seed", "n_features", "d"), [(0, 12, 5), (1, 12, 12), (2, 200, 20)])
def test_algorithm_1_agrees_with_a_literal_reading(shifted, paper, solver, seed, n_features, d):
    X, y, domain = shifted(seed, n_features=n_features)
    shown = (domain >= 0) | (y < 2)
    model = SLPPClassifier(d, solver=solver, preprocessing="none").fit(
        X, np.where(shown, y, -1), domain
    )
    literal = paper.algorithm_1(X[shown].T, y[shown], X[~shown].T, d)
    Z = model.transform(X[~shown])
    assert_allclose(
        model.eigenvalues_, paper.learn_projection(paper.unit(X[shown]).T, y[shown], d)[1]
    )
    assert_allclose(Z @ Z.T, literal.Z.T @ literal.Z, atol=1e-8)
    assert_allclose(model.predict_proba(X[~shown]), literal.Q)
    assert_array_equal(model.predict(X[~shown]), literal.labels)


def test_components_have_the_scale_of_a_generalised_solver(shifted, paper):
    X, y, _ = shifted()
    P = SLPP(6, preprocessing="none").fit(X, y).components_.T
    assert_allclose(P.T @ paper.eq_5(paper.unit(X), y)[1] @ P, np.eye(6), atol=1e-10)


@pytest.mark.parametrize("solver", ["auto", "dense"])
@pytest.mark.parametrize(("n_rows", "n_features", "rank"), [(20, 800, 20), (90, 30, 7), (90, 5, 5)])
def test_d_is_clipped_to_the_rank(solver, n_rows, n_features, rank):
    random = np.random.default_rng(0)
    X = random.normal(size=(n_rows, rank)) @ random.normal(size=(rank, n_features))
    model = SLPP(128, solver=solver, preprocessing="none").fit(X, np.arange(n_rows) % 3)
    assert model.n_components_ == rank
    assert model.transform(X).shape == (n_rows, rank)


def test_standardising_comes_before_the_row_norm(shifted, paper):
    X, y, _ = shifted()
    X *= np.logspace(-3, 4, X.shape[1])
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    model = SLPPClassifier(6).fit(X, y)
    assert_allclose(model.predict_proba(X), paper.algorithm_1(scaled.T, y, scaled.T, 6).Q)


def test_it_serves_in_a_pipeline(shifted):
    X, y, _ = shifted(noise=0.3)
    pipeline = make_pipeline(SLPP(4), KNeighborsClassifier(1)).set_output(transform="pandas")
    assert pipeline.fit(X[::3], y[::3]).score(X, y) > 0.95
    assert pipeline[0].transform(X).columns.tolist() == ["slpp0", "slpp1", "slpp2", "slpp3"]
