"""Which features differ between domains, and which are dead in one."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.inspection.shift.sample import LEVEL, Sample

_LEAST_SHARE = 0.01


class DeadColumn(NamedTuple):
    """A feature with one ``value`` in all ``rows`` of a domain, though it varies in most others."""

    feature: str
    domain: str
    value: float
    rows: int


def feature_names(data: DomainDataset) -> list[str]:
    return data.feature_names or [f"feature {number + 1}" for number in range(data.X.shape[1])]


def rank_shares(values: np.ndarray, domain: np.ndarray, n_tests: int) -> np.ndarray:
    """For each column, the share of its ranks' variance that lies between domains (η²).

    It is 0 where the Kruskal–Wallis test says that it may be chance, or where it is tiny.
    """
    by_domain = [values[domain == index] for index in np.unique(domain)]
    with np.errstate(invalid="ignore", divide="ignore"):  # a constant column gives NaN
        test = stats.kruskal(*by_domain)
    shares = (test.statistic - len(by_domain) + 1) / (len(values) - len(by_domain))
    return np.where((test.pvalue < LEVEL / n_tests) & (shares >= _LEAST_SHARE), shares, 0)


def differing_features(sample: Sample) -> pd.DataFrame:
    """``column``, ``feature`` and ``share`` of those that differ in level or spread, most first."""
    X = sample.data.X[sample.rows]
    columns = np.flatnonzero(np.ptp(X, axis=0) > 0)
    shares = np.zeros(len(columns))
    if len(columns):
        X = X[:, columns]
        for values in (X, np.abs(X - np.median(X, axis=0))):
            shares = np.maximum(shares, rank_shares(values, sample.domain, 2 * len(columns)))
    names = np.array(feature_names(sample.data))[columns]
    table = pd.DataFrame({"column": columns, "feature": names, "share": shares})
    return table[shares > 0].sort_values("share", ascending=False).reset_index(drop=True)


def dead_columns(sample: Sample) -> list[DeadColumn]:
    """Judged on all rows. A rare category that a small domain lacks by chance is not listed."""
    data, names, found = sample.data, feature_names(sample.data), []
    by_domain = [data.rows(name) for name in sample.names]
    is_constant = np.array([np.ptp(data.X[rows], axis=0) == 0 for rows in by_domain])
    # A column that is constant in most domains describes them, as a school's type does.
    suspects = is_constant & (is_constant.mean(axis=0) <= 0.5)
    for index, column in zip(*np.nonzero(suspects), strict=True):
        rows = by_domain[index]
        value, others = data.X[rows[0], column], sample.rows[sample.domain != index]
        usual_share = (np.sum(data.X[others, column] == value) + 1) / (len(others) + 1)
        if usual_share ** len(rows) < LEVEL / is_constant.size:
            found.append(DeadColumn(names[column], sample.names[index], float(value), len(rows)))
    return sorted(found, key=lambda dead: -dead.rows)
