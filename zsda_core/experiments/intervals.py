"""95% intervals for any score. Rows of one group, such as a patient's, count as one observation.

The standard error is the jackknife's: the score is taken again without each group in turn.
"""

import numpy as np
import pandas as pd
from scipy import stats

from zsda_core.metrics import Interval, Metric
from zsda_core.nn.rows import group_numbers

# A score that is no mean over rows is computed afresh each time, so groups are left out in blocks.
_MOST_BLOCKS = 40


def score_interval(
    metric: Metric,
    truth: np.ndarray,
    predicted: np.ndarray,
    probabilities: pd.DataFrame | None = None,
    groups: np.ndarray | None = None,
) -> Interval | None:
    """How well these rows measure the score in their own domains, not how another would do.

    None without a score, with a single group, or if one group's absence leaves no score.
    """
    unit = group_numbers(groups, len(truth))
    n_units = len(np.unique(unit))
    score = metric.score(truth, predicted, probabilities)
    if score is None or not np.isfinite(score) or n_units < 2:
        return None
    if metric.name == "accuracy" and n_units == len(truth):
        wilson = stats.binomtest(round(score * n_units), n_units).proportion_ci(method="wilson")
        return float(wilson.low), float(wilson.high)
    others = _left_out_scores(metric, truth, predicted, probabilities, unit)
    if not np.isfinite(others).all():
        return None
    if metric.limits == (0, 1):
        size = len(truth) if metric.row_losses else _balanced_size(truth)
        return _share_interval(score, others, n_units, size)
    # An error is skewed, and its logarithm far less so.
    loss, losses = metric.loss(score), np.vectorize(metric.loss)(others)
    factor = np.exp(min(margin(np.log(losses + 0.01 * loss + 1e-300)), 100))
    low, high = sorted(metric.from_loss(end) for end in (loss / factor, loss * factor))
    return low, high


def left_out_means(values: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """The mean of ``values`` without each unit in turn. Units are numbered from 0."""
    sums, counts = np.bincount(unit, values), np.bincount(unit)
    return np.asarray((sums.sum() - sums) / (counts.sum() - counts))


def margin(left_out: np.ndarray, level: float = 0.025) -> float:
    """Student's t times the jackknife's standard error. ``level`` lies beyond it on each side."""
    freedom = len(left_out) - 1
    return float(stats.t.isf(level, freedom) * np.sqrt(freedom * left_out.var()))


def _left_out_scores(
    metric: Metric,
    truth: np.ndarray,
    predicted: np.ndarray,
    probabilities: pd.DataFrame | None,
    unit: np.ndarray,
) -> np.ndarray:
    if metric.row_losses is not None:
        losses = left_out_means(metric.row_losses(truth, predicted), unit).clip(min=0)
        errors = np.sqrt(losses) if metric.is_root else losses
        return 1 - errors if metric.higher_is_better else errors
    block = np.random.default_rng(0).permutation(unit.max() + 1)[unit] % _MOST_BLOCKS
    scores = []
    for kept in (block != each for each in np.unique(block)):
        table = None if probabilities is None else probabilities[kept]
        scores.append(metric.score(truth[kept], predicted[kept], table))
    return np.array(scores, dtype=float)


def _share_interval(share: float, left_out: np.ndarray, n_units: int, most: float) -> Interval:
    """Korn and Graubard's: Clopper–Pearson's, for as many independent rows as these are worth."""
    # A few groups can all look alike by chance: allow for one more, a quarter of the scale away.
    variance = (margin(left_out) / stats.norm.isf(0.025)) ** 2 + (0.25 / n_units) ** 2
    # A perfect score does not show what a row is worth.
    worth = min(share * (1 - share) / variance or n_units, most)
    hits, misses = share * worth, (1 - share) * worth
    low = stats.beta.ppf(0.025, hits, misses + 1) if hits > 0 else 0
    high = stats.beta.isf(0.025, hits + 1, misses) if misses > 0 else 1
    return float(low), float(high)


def _balanced_size(truth: np.ndarray) -> float:
    """A score that weighs the classes alike rests mostly on the rows of the rare ones."""
    counts = pd.Series(truth).value_counts()
    return float(len(counts) * stats.hmean(counts))
