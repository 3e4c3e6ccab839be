"""Small shifted problems, and section IV of the paper read literally, with its n × n matrices."""

import math
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.linalg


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
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def eq_5(X, y):
    W = (y[:, None] == y[None, :]).astype(float)
    D = np.diag(W.sum(axis=1))
    return X.T @ D @ X, X.T @ (D - W) @ X + np.eye(X.shape[1])


def recognise(X_fit, y_fit, X_centre, X_means, y_means, X_new, d):
    values, vectors = scipy.linalg.eigh(*eq_5(X_fit, y_fit))
    P = vectors[:, ::-1][:, :d]
    centre = (X_centre @ P).mean(axis=0)
    Z_means, Z = unit(X_means @ P - centre), unit(X_new @ P - centre)
    means = unit(np.array([Z_means[y_means == c].mean(axis=0) for c in np.unique(y_means)]))
    Q = np.exp(-np.linalg.norm(Z[:, None] - means[None], axis=2))
    Q /= Q.sum(axis=1, keepdims=True)
    return SimpleNamespace(eigenvalues=values[::-1][:d], Z=Z, Q=Q, labels=Q.argmax(axis=1))


def algorithm_1(X, y, X_new, d):
    X = unit(X)
    return recognise(X, y, X, X, y, unit(X_new), d)


def algorithm_2(X_source, y_source, X_target, d, T):
    Xs, Xt = unit(X_source), unit(X_target)
    both = np.vstack([Xs, Xt])
    steps = [recognise(Xs, y_source, both, Xs, y_source, Xt, d)]
    steps[0].chosen = []
    for t in range(1, T + 1):
        last, chosen = steps[-1], []
        for c in np.unique(y_source):
            members = sorted(np.flatnonzero(last.labels == c), key=lambda i: -last.Q[i, c])
            chosen += members[: math.ceil(Fraction(len(members) * t, T))]
        X, y = np.vstack([Xs, Xt[chosen]]), np.concatenate([y_source, last.labels[chosen]])
        steps.append(recognise(X, y, both, Xs, y_source, Xt, d))
        steps[-1].chosen = sorted(chosen)
    return steps


@pytest.fixture(scope="session")
def shifted():
    return make_shifted


@pytest.fixture(scope="session")
def paper():
    return SimpleNamespace(unit=unit, eq_5=eq_5, algorithm_1=algorithm_1, algorithm_2=algorithm_2)
