"""Covariate shift: whether the rows themselves, p(x), differ between domains."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import cross_val_predict

from zsda_core.inspection.shift.sample import LEVEL, Sample, folds, with_kernels

# A smaller departure from 0.5 is of no consequence, however many rows make it certain.
_LEAST_AUC = 0.56


@dataclass(frozen=True, eq=False)
class Separation:
    """How well a classifier tells the domains apart, on rows that it was not fitted on.

    ``auc`` holds each pair's area under the ROC curve, from 0.5 (alike) to 1 (always told apart),
    with like domains side by side. ``guessed`` is its choice of domain for each row of the sample.
    """

    auc: pd.DataFrame
    guessed: np.ndarray
    found: bool

    @property
    def pairs(self) -> pd.Series:
        """Each pair's AUC once, largest first."""
        upper = np.triu(np.ones(self.auc.shape, dtype=bool), 1)
        return self.auc.where(upper).stack().dropna().sort_values(ascending=False)


def separation(sample: Sample) -> Separation:
    """One ridge classifier of all the domains serves every pair: its two scores are subtracted."""
    domain, sizes = sample.domain, np.bincount(sample.domain)
    # Dividing by a domain's size makes large and small ones count alike.
    membership = np.eye(len(sizes))[domain] / sizes
    ridge = RidgeCV(alphas=np.logspace(-2, 3, 6))
    scores = cross_val_predict(ridge, with_kernels(sample.directions), membership, cv=folds(domain))
    by_domain = [scores[domain == index] for index in range(len(sizes))]

    pairs = np.array(list(combinations(range(len(sizes)), 2)))
    aucs = np.array([_auc(by_domain[a], by_domain[b], a, b) for a, b in pairs])
    first, second = sizes[pairs].T
    errors = np.sqrt((first + second + 1) / (12 * first * second))
    is_apart = (aucs >= _LEAST_AUC) & _beyond_chance(aucs - 0.5, errors, len(pairs))

    # Many small domains can differ although no one pair proves it: rank each row in its own column.
    ranks = (stats.rankdata(scores, axis=0)[np.arange(len(domain)), domain] - 0.5) / len(domain)
    overall = _beyond_chance(ranks.mean() - 0.5, np.sqrt(1 / (12 * len(domain))), 1)
    found = is_apart.any() or (overall and aucs.mean() >= _LEAST_AUC)

    order = leaves_list(linkage(np.maximum(aucs - 0.5, 0), "average", optimal_ordering=True))
    table = pd.DataFrame(squareform(aucs) + np.eye(len(sizes)) / 2, sample.names, sample.names)
    return Separation(table.iloc[order, order], scores.argmax(axis=1), bool(found))


def _auc(of_a: np.ndarray, of_b: np.ndarray, a: int, b: int) -> float:
    """The chance that a row of domain a leans further towards a than a row of domain b does."""
    leans_a, leans_b = of_a[:, a] - of_a[:, b], of_b[:, a] - of_b[:, b]
    return float((np.sign(leans_a[:, None] - leans_b).mean() + 1) / 2)


def _beyond_chance(excess: np.ndarray, error: np.ndarray, n_tests: int) -> np.ndarray:
    # In cross-validation each row both trains and tests, which about doubles a score's variance.
    return np.asarray(excess > stats.norm.isf(LEVEL / n_tests) * np.sqrt(2) * error)
