"""What a few labels of a new domain say about its z, with no training.

By Bayes' rule, p(z | X, y) ∝ q(z | X) Π_n p(y_n | x_n, z). Draws of z are weighted by that product.
Labels can move z far from where q put it, and then one draw would take all the weight. So the draws
are made afresh around the weighted ones, until enough of them count (adaptive importance sampling).
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from scipy.special import logsumexp, softmax

from zsda_core.latent.posterior import Posterior
from zsda_core.validation import class_indices, is_blank, is_masked

N_WEIGHTED = 256
N_KEPT = 64
MAX_ROUNDS = 12

# The weights are good enough when they are worth this share of as many equal ones.
_EFFECTIVE_SHARE = 0.2

# The chance that a label is one that no z explains. Without it, one such label would decide z.
_STRAY_SHARE = 0.02
_DEGREES_OF_FREEDOM = 5


def known(
    y: ArrayLike | None, n_rows: int, classes: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that have a label, and those labels as indices into ``classes``, or as numbers."""
    if y is None:
        return np.arange(0), np.arange(0)
    # As objects, since NumPy would spell out a NaN or a -1 in a list of texts.
    given = np.asarray(y, dtype=object)
    if given.shape != (n_rows,):
        raise ValueError(
            f"y has shape {given.shape}, but X has {n_rows} rows. Give one label per row, and "
            "None where there is none."
        )
    if classes is None:
        rows = np.flatnonzero(~is_blank(given))
        numbers = np.asarray(pd.to_numeric(given[rows], errors="coerce"), dtype=np.float64)
        if not np.isfinite(numbers).all():
            raise ValueError("y must hold finite numbers, and NaN where a row has no label.")
        return rows, numbers
    rows = np.flatnonzero(~is_masked(given, classes))
    indices = class_indices(given[rows], classes)
    if (indices < 0).any():
        raise ValueError(
            f"y holds {given[rows][indices < 0][0]!r}, a class that the sources lack. Mask it."
        )
    return rows, indices


def class_log_likelihood(probabilities: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """ln p(y | z) for each z, from probabilities of shape (n_points, n_rows, n_classes)."""
    of_truth = probabilities[:, np.arange(len(indices)), indices]
    stray = _STRAY_SHARE / probabilities.shape[-1]
    return np.asarray(np.log((1 - _STRAY_SHARE) * of_truth + stray).sum(axis=1))


def number_log_likelihood(predicted: np.ndarray, y: np.ndarray, noise: float) -> np.ndarray:
    """The same from predictions of shape (n_points, n_rows). Student's t allows for outliers."""
    return np.asarray(stats.t.logpdf(y, _DEGREES_OF_FREEDOM, predicted, noise).sum(axis=1))


def with_labels(
    prior: Posterior, log_likelihood: Callable[[np.ndarray], np.ndarray]
) -> tuple[Posterior, np.ndarray, float]:
    """The posterior given the labels, ``N_KEPT`` equally weighted draws from it, and ln p(y)."""
    n_latent = len(prior.mean)
    # The same evenly spread ε every time, so that the same labels give the same answer.
    epsilon = stats.qmc.MultivariateNormalQMC(np.zeros(n_latent), seed=0).random(N_WEIGHTED)
    mean, root = prior.mean, np.diag(prior.std)
    for _ in range(MAX_ROUNDS):
        z = mean + epsilon @ root.T
        log_prior = stats.norm.logpdf(z, prior.mean, prior.std).sum(axis=1)
        log_drawn = stats.norm.logpdf(epsilon).sum(axis=1) - np.log(np.diag(root)).sum()
        log_weights = log_prior + log_likelihood(z) - log_drawn
        weights, was_softened = _usable_weights(log_weights)
        mean = weights @ z
        covariance = np.atleast_2d(np.cov(z.T, aweights=weights))
        if not was_softened:
            break
        # Wider than the weighted draws, so that the next ones reach beyond them.
        root = 1.3 * np.linalg.cholesky(covariance + np.diag(1e-12 * prior.std**2))
    # Sorted first, since every fourth point of a Sobol sequence is no longer evenly spread.
    order = np.argsort(z[:, 0])
    kept = order[np.searchsorted(np.cumsum(weights[order]), (np.arange(N_KEPT) + 0.5) / N_KEPT)]
    log_evidence = float(logsumexp(log_weights) - np.log(N_WEIGHTED))
    return Posterior(mean, np.sqrt(np.diag(covariance))), z[kept], log_evidence


def _usable_weights(log_weights: np.ndarray) -> tuple[np.ndarray, bool]:
    """Weights that sum to 1, evened out until enough draws count, and whether they had to be."""
    power, weights = 1.0, softmax(log_weights)
    while 1 / (weights @ weights) < _EFFECTIVE_SHARE * len(weights):
        power *= 0.7
        weights = softmax(power * log_weights)
    return weights, power < 1
