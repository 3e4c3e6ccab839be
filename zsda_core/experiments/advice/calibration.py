"""What predictions made out of domain say of a model's own: how far to trust each row's.

Every function takes ``weights`` for the rows, by which each held-out domain counts alike.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import optimize, stats
from scipy.special import log_softmax, softmax
from sklearn.metrics import roc_curve

COVERAGE = 0.8

LEAST_PROBABILITY = 1e-6
# A slope below zero would learn only that a fold's sources lack what its held-out domains have.
_SLOPES = 0.01, 10
_MOST_CELLS = 400_000  # rows × classes: ample for two parameters


class Calibration(NamedTuple):
    """For classes, a ``scaling`` and ``thresholds``. For numbers, ``margins``."""

    scaling: tuple[float, float] | None = None
    thresholds: np.ndarray | None = None
    margins: np.ndarray | None = None

    def apply(self, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's class number and its probabilities; or its number, and low and high."""
        if self.scaling is None or self.thresholds is None:
            return outputs[:, 0], outputs + self.margins
        probabilities = calibrated(outputs, *self.scaling)
        return decide(probabilities, self.thresholds), probabilities


def calibrated(probabilities: np.ndarray, slope: float, intercept: float) -> np.ndarray:
    """Platt's scaling for two classes. For more, the intercept is 0 and 1/slope a temperature."""
    return np.asarray(softmax(_scaled_logits(probabilities, slope, intercept), axis=1))


def _scaled_logits(probabilities: np.ndarray, slope: float, intercept: float) -> np.ndarray:
    logits = slope * np.log(np.maximum(probabilities, LEAST_PROBABILITY, dtype=float))
    logits[:, -1] += intercept
    return np.asarray(logits)


def fit_scaling(
    probabilities: np.ndarray, truth: np.ndarray, domains: np.ndarray, weights: np.ndarray
) -> tuple[float, float]:
    """The slope and the intercept with the least log loss. ``truth`` holds column numbers.

    An intercept moves the border between two classes. A few domains would move it to suit their own
    shares of the classes, so it stays 0 unless they agree that it helps, by a paired t-test.
    """
    n_rows, n_classes = probabilities.shape
    rows = np.random.default_rng(0).permutation(n_rows)[: _MOST_CELLS // n_classes]
    probabilities, truth, weights = probabilities[rows], truth[rows], weights[rows]

    def row_losses(scaling: np.ndarray) -> np.ndarray:
        logs = log_softmax(_scaled_logits(probabilities, *scaling), axis=1)
        return np.asarray(-logs[np.arange(len(rows)), truth])

    def loss(scaling: np.ndarray) -> float:
        # A row's worth of belief in no change: rows that are all right would ask for certainty.
        prior = np.sum((scaling - [1, 0]) ** 2) / (2 * len(rows))
        return float(prior + np.average(row_losses(scaling), weights=weights))

    best = optimize.minimize(loss, [1, 0], bounds=[_SLOPES, (0, 0)]).x
    if n_classes == 2:
        moved = optimize.minimize(loss, best, bounds=[_SLOPES, (None, None)]).x
        gains = pd.Series(row_losses(best) - row_losses(moved)).groupby(domains[rows]).mean()
        if gains.mean() > stats.t.ppf(0.95, len(gains) - 1) * gains.sem():
            best = moved
    return float(best[0]), float(best[1])


def balanced_thresholds(
    probabilities: np.ndarray, truth: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """A threshold for each class, for the best balanced accuracy. ``decide`` applies them.

    Of two classes, it is the best point of the ROC curve. Of more, it is each class's share, which
    is best by Bayes' rule.
    """
    n_classes = probabilities.shape[1]
    if n_classes != 2 or len(np.unique(truth)) < 2:
        shares = np.bincount(truth, weights, n_classes) / weights.sum()
        return np.where(shares > 0, shares, 1)
    false, true, cuts = roc_curve(
        truth, probabilities[:, 1], sample_weight=weights, drop_intermediate=False
    )
    best = np.argmax(true - false)
    # Halfway to the next row, so that the last row to pass does not lie on the border.
    threshold = np.append(np.minimum(cuts, 1), 0)[best : best + 2].mean()
    return np.array([1 - threshold, threshold]).clip(LEAST_PROBABILITY)


def decide(probabilities: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """For each row, the number of the class that most exceeds its threshold."""
    return np.asarray((probabilities / thresholds).argmax(axis=1))


def row_margins(residuals: np.ndarray, domains: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """What to add to a prediction, for the two ends between which four rows in five should lie.

    The part of the error that a whole domain shares has been seen only once for each domain, so
    that part is widened, from the Gaussian quantile to Student's.
    """
    tail = (1 + COVERAGE) / 2
    ends = np.quantile(residuals, [1 - tail, tail], weights=weights, method="inverted_cdf")
    _, domain, sizes = np.unique(domains, return_inverse=True, return_counts=True)
    total = np.average(residuals**2, weights=weights)
    if len(sizes) > 1 and total > 0:
        shared = min(np.mean((np.bincount(domain, residuals) / sizes) ** 2) / total, 1)
        widening = stats.t.ppf(tail, len(sizes)) / stats.norm.ppf(tail)
        ends = ends * np.sqrt(1 - shared + shared * widening**2)
    return np.array([min(ends[0], 0), max(ends[1], 0)])
