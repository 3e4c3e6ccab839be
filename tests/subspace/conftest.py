"""Small shifted problems, and the paper's equations for data in rows."""

from types import SimpleNamespace

import numpy as np
import pytest

from zsda_core.subspace import paper as equations


def make_shifted(seed=0, n_classes=4, n_features=12, n_source=60, n_target=48, noise=1.0):
    """Noisy classes, the target's moved. Target rows come last, and ``y`` holds their truth."""
    random = np.random.default_rng(seed)
    y = np.concatenate([np.arange(n_source), np.arange(n_target)]) % n_classes
    domain = np.repeat([0, -1], [n_source, n_target])
    X = random.normal(size=(n_classes, n_features))[y]
    X += noise * random.normal(size=X.shape) + 1
    X[domain < 0] += 0.7 * random.normal(size=n_features)
    return X, y, domain


def unit(rows):
    return equations.l2_normalise(rows.T).T


def eq_5(X, y):
    return equations.scatter_matrices(X.T, equations.similarity(y))


@pytest.fixture(scope="session")
def shifted():
    return make_shifted


@pytest.fixture(scope="session")
def paper():
    return SimpleNamespace(**vars(equations), unit=unit, eq_5=eq_5)
