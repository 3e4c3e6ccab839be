"""1-NN, SVM, LDA, MR and BiDiLEL, each against its definition."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from zsda_core import SLPP, make_estimator

RANDOM = np.random.default_rng(0)
Y = np.arange(200) % 5
X = RANDOM.normal(size=(5, 12))[Y] + 1.5 * RANDOM.normal(size=(200, 12))
DOMAIN = np.repeat([0, -1], 100)
SHOWN = (DOMAIN >= 0) | (Y >= 2)
KNOWN = SHOWN & (DOMAIN < 0)
UNIT = normalize(X)
PROTOTYPES = normalize([UNIT[(DOMAIN >= 0) & (c == Y)].mean(axis=0) for c in range(5)])


def fitted(method, **params):
    return make_estimator(method, preprocessing="none", **params).fit(
        X, np.where(SHOWN, Y, -1), DOMAIN
    )


@pytest.mark.parametrize(
    ("method", "yardstick"), [("1nn", KNeighborsClassifier(1)), ("svm", LinearSVC())]
)
def test_it_agrees_with_scikit_learn_on_the_labelled_rows(method, yardstick):
    expected = yardstick.fit(UNIT[SHOWN], Y[SHOWN]).predict(UNIT)
    assert_array_equal(fitted(method).predict(X), expected)


def test_lda_has_one_direction_fewer_than_classes():
    assert fitted("lda").transform(X).shape == (200, 4)


def test_mr_is_ridge_regression_with_a_same_class_laplacian():
    rows, labels = UNIT[KNOWN], Y[KNOWN]
    W = (labels[:, None] == labels).astype(float)
    normal = rows.T @ rows + 0.3 * np.eye(12) + 0.02 * rows.T @ (np.diag(W.sum(axis=1)) - W) @ rows
    mapped = normalize(UNIT @ np.linalg.solve(normal, rows.T @ PROTOTYPES[labels]))
    scores = np.exp(-np.linalg.norm(mapped[:, None] - PROTOTYPES, axis=2))
    model = fitted("mr", ridge=0.3, manifold=0.02)
    assert_allclose(model.predict_proba(X), normalize(scores, "l1"))


def test_bidilel_places_unseen_classes_by_regression():
    places = SLPP(preprocessing="none").fit(X[KNOWN], Y[KNOWN]).class_means_
    unseen = normalize(PROTOTYPES[:2] @ np.linalg.pinv(PROTOTYPES[2:]) @ places)
    assert_allclose(fitted("bidilel").class_means_, np.vstack([unseen, places]), atol=1e-10)


@pytest.mark.parametrize("method", ["mr", "bidilel"])
def test_they_need_two_known_classes(method):
    with pytest.raises(ValueError, match="at least two classes"):
        make_estimator(method).fit(X, np.where((DOMAIN >= 0) | (Y == 0), Y, -1), DOMAIN)


@pytest.mark.parametrize(
    ("method", "name", "value"), [("svm", "C", 0), ("mr", "ridge", np.nan), ("mr", "manifold", -1)]
)
def test_a_bad_weight_is_named(method, name, value):
    with pytest.raises(ValueError, match=f"{name} must be a number"):
        fitted(method, **{name: value})
