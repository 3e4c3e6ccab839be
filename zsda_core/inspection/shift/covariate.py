"""Covariate shift: whether the rows themselves, p(x), differ between domains."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from zsda_core.inspection.shift.chance import LEVEL
from zsda_core.inspection.shift.sample import Sample

# A smaller departure from 0.5 is of no consequence, however many rows make it certain.
_LEAST_AUC = 0.56


@dataclass(frozen=True, eq=False)
class Separation:
    """How well a classifier tells the domains apart, on groups that it was not fitted on.

    ``auc`` holds each pair's area under the ROC curve, from 0.5 (alike) to 1 (always told apart),
    with like domains side by side.
    """

    auc: pd.DataFrame
    found: bool

    @property
    def pairs(self) -> pd.Series:
        """Each pair's AUC once, largest first."""
        upper = np.triu(np.ones(self.auc.shape, dtype=bool), 1)
        return self.auc.where(upper).stack().dropna().sort_values(ascending=False)


def separation(sample: Sample) -> Separation:
    """One ridge classifier of all the domains serves every pair: its two scores are subtracted."""
    domain, sizes, scores = sample.domain, sample.sizes, sample.domain_scores
    by_domain = [scores[domain == index] for index in range(len(sizes))]

    pairs = np.array(list(combinations(range(len(sizes)), 2)))
    aucs = np.array([_auc(by_domain[a], by_domain[b], a, b) for a, b in pairs])
    first, second = sizes[pairs].T
    errors = np.sqrt((first + second + 1) / (12 * first * second))
    is_apart = (aucs >= _LEAST_AUC) & _beyond_chance(aucs - 0.5, errors, len(pairs))

    # Many small domains can differ although no one pair proves it: rank each row in its own column.
    ranks = [_ahead(rows[:, index], scores[:, index]) for index, rows in enumerate(by_domain)]
    excess = np.average(ranks, weights=sizes) - 0.5
    overall = _beyond_chance(excess, np.sqrt(1 / (12 * sizes.sum())), 1)
    found = is_apart.any() or (overall and aucs.mean() >= _LEAST_AUC)

    order = leaves_list(linkage(np.maximum(aucs - 0.5, 0), "average", optimal_ordering=True))
    table = pd.DataFrame(squareform(aucs) + np.eye(len(sizes)) / 2, sample.names, sample.names)
    return Separation(table.iloc[order, order], bool(found))


def _auc(of_a: np.ndarray, of_b: np.ndarray, a: int, b: int) -> float:
    """The chance that a row of domain a leans further towards a than a row of domain b does."""
    return _ahead(of_a[:, a] - of_a[:, b], of_b[:, a] - of_b[:, b])


def _ahead(first: np.ndarray, second: np.ndarray) -> float:
    """The share of pairs in which ``first`` is larger, with a tie as half. SciPy's Mann–Whitney
    test gives the same, but takes too long for 20,000 pairs of domains."""
    second = np.sort(second)
    below = second.searchsorted(first, "left").sum() + second.searchsorted(first, "right").sum()
    return float(below / (2 * len(first) * len(second)))


def _beyond_chance(excess: np.ndarray, error: np.ndarray, n_tests: int) -> np.ndarray:
    # In cross-validation each row both trains and tests, which about doubles a score's variance.
    return np.asarray(excess > stats.norm.isf(LEVEL / n_tests) * np.sqrt(2) * error)
