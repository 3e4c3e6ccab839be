"""Section IV of Wang, Bu and Breckon, equation by equation, with the paper's own matrices.

Read this first. ``SLPPClassifier`` and ``CAPLS`` give the same results without forming the n × n
matrices W, D and L, and are tested against it.

As in the paper, each *column* of X and of Z is one instance. Everywhere else in zsda it is a row.
Labels are 0, 1, …, C − 1.

References
----------
Wang, Bu and Breckon (2019), "Unifying Unsupervised Domain Adaptation and Zero-Shot Visual
Recognition".

Examples
--------
>>> X_source = np.array([[1.0, 0.9, 0.1, 0.0], [0.0, 0.1, 0.9, 1.0]])
>>> X_target = np.array([[1.0, 0.5], [0.4, 1.0]])
>>> algorithm_2(X_source, np.array([0, 0, 1, 1]), X_target, d=2, T=2)[-1].labels.tolist()
[0, 1]
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import scipy.linalg
from scipy.spatial.distance import cdist


def l2_normalise(X: np.ndarray) -> np.ndarray:
    """Eqs. 1 and 8: x / ‖x‖₂, for each column."""
    return X / np.linalg.norm(X, axis=0)


def cost(P: np.ndarray, W: np.ndarray, X: np.ndarray) -> float:
    """Eq. 2: Σᵢⱼ ‖Pᵀxᵢ − Pᵀxⱼ‖² Wᵢⱼ, which is small where each class lies close together."""
    Z = project(P, X)
    return float(np.sum(cdist(Z.T, Z.T) ** 2 * W))


def similarity(y: np.ndarray) -> np.ndarray:
    """Eq. 3: Wᵢⱼ is 1 where yᵢ = yⱼ, whatever the domains of i and j, and 0 elsewhere."""
    return np.equal.outer(y, y).astype(float)


def scatter_matrices(X: np.ndarray, W: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """X D Xᵀ and X L Xᵀ + I: the two matrices of Eqs. 4 and 5."""
    D = np.diag(W.sum(axis=1))
    L = D - W
    return X @ D @ X.T, X @ L @ X.T + np.eye(len(X))


def objective(P: np.ndarray, W: np.ndarray, X: np.ndarray) -> float:
    """Eq. 4: Tr(Pᵀ X D Xᵀ P) / Tr(Pᵀ (X L Xᵀ + I) P), to be made large.

    The denominator is half of Eq. 2, plus Tr(PᵀP) as a penalty on large entries of P.
    """
    spread, within = scatter_matrices(X, W)
    return float(np.trace(P.T @ spread @ P) / np.trace(P.T @ within @ P))


def learn_projection(X: np.ndarray, y: np.ndarray, d: int) -> tuple[np.ndarray, np.ndarray]:
    """Eq. 5: X D Xᵀ p = λ (X L Xᵀ + I) p. Gives P = [p₁, …, p_d], and those d largest λ."""
    values, vectors = scipy.linalg.eigh(*scatter_matrices(X, similarity(y)))
    largest_first = np.argsort(-values)[:d]
    return vectors[:, largest_first], values[largest_first]


def project(P: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Eq. 6: z = Pᵀx."""
    return P.T @ X


def centre(Z: np.ndarray, Z_training: np.ndarray) -> np.ndarray:
    """Eq. 7: z − z̄, where z̄ is the mean of all the projected training data."""
    return Z - Z_training.mean(axis=1, keepdims=True)


def nearest_class(Z: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Eq. 9: for each z, the class y with the least ‖z − z̄_y‖₂."""
    return cdist(Z.T, means.T).argmin(axis=1)


def class_means(Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Eq. 10: z̄_y for each class, as columns. The paper then ℓ2-normalises them."""
    return l2_normalise(np.column_stack([Z[:, y == c].mean(axis=1) for c in np.unique(y)]))


def probabilities(Z: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Eq. 11: Qᵢⱼ = exp(−dᵢⱼ) / Σₖ exp(−dᵢₖ), with dᵢⱼ from instance i to class mean j."""
    closeness = np.exp(-cdist(Z.T, means.T))
    return closeness / closeness.sum(axis=1, keepdims=True)


class Recognition(NamedTuple):
    """A projection P, and some instances under it: their places Z, their labels, and Q."""

    P: np.ndarray
    Z: np.ndarray
    labels: np.ndarray
    Q: np.ndarray


def recognise(
    P: np.ndarray, X: np.ndarray, X_labelled: np.ndarray, y: np.ndarray, X_training: np.ndarray
) -> Recognition:
    """Section IV-C: label ``X`` by the class means of ``X_labelled``, centred on ``X_training``."""
    Z_training = project(P, X_training)
    Z = l2_normalise(centre(project(P, X), Z_training))
    Z_labelled = l2_normalise(centre(project(P, X_labelled), Z_training))
    means = class_means(Z_labelled, y)
    return Recognition(P, Z, nearest_class(Z, means), probabilities(Z, means))


def algorithm_1(X_labelled: np.ndarray, y: np.ndarray, X_test: np.ndarray, d: int) -> Recognition:
    """The zero-shot condition. ``X_labelled`` holds the source and the labelled target data."""
    X_labelled, X_test = l2_normalise(X_labelled), l2_normalise(X_test)  # line 1
    P, _ = learn_projection(X_labelled, y, d)  # line 2
    return recognise(P, X_test, X_labelled, y, X_training=X_labelled)  # line 3


def select(found: Recognition, t: int, T: int) -> list[int]:
    """Line 7 of Algorithm 2: of the instances labelled as each class, the likeliest share t / T."""
    selected = []
    for c in np.unique(found.labels):
        members = np.flatnonzero(found.labels == c)
        likeliest_first = members[np.argsort(-found.Q[members, c], kind="stable")]
        selected += likeliest_first[: math.ceil(len(members) * Fraction(t, T))].tolist()
    return sorted(selected)


def algorithm_2(
    X_source: np.ndarray, y_source: np.ndarray, X_target: np.ndarray, d: int, T: int
) -> list[Recognition]:
    """CAPLS. Gives the target's recognition at each of t = 0, …, T.

    The paper's loop, "while t ≤ T", would run once more, with a share above 1.
    """
    X_source, X_target = l2_normalise(X_source), l2_normalise(X_target)  # line 2
    X_all = np.hstack([X_source, X_target])
    P, _ = learn_projection(X_source, y_source, d)  # line 3
    steps = [recognise(P, X_target, X_source, y_source, X_all)]  # line 4
    for t in range(1, T + 1):  # lines 5 and 6
        selected = select(steps[-1], t, T)  # line 7
        X = np.hstack([X_source, X_target[:, selected]])
        y = np.concatenate([y_source, steps[-1].labels[selected]])
        P, _ = learn_projection(X, y, d)  # line 8
        steps.append(recognise(P, X_target, X_source, y_source, X_all))  # line 9
    return steps
