"""Which features differ between domains, and which are dead in one."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.inspection.shift.chance import FEATURE_LEVEL, LEVEL, differing_shares
from zsda_core.inspection.shift.sample import Sample


class DeadColumn(NamedTuple):
    """A feature with one ``value`` in all ``rows`` of a domain, though it varies in most others."""

    feature: str
    domain: str
    value: float
    rows: int


def feature_names(data: DomainDataset) -> list[str]:
    return data.feature_names or [f"feature {number + 1}" for number in range(data.X.shape[1])]


def differing_features(sample: Sample) -> pd.DataFrame:
    """``column``, ``feature`` and ``share`` of those that differ in level or spread, most first."""
    X = sample.data.X[sample.rows]
    X = X.clip(*np.quantile(X, [0.01, 0.99], axis=0))  # so that no wild value drowns the rest
    shares = differing_shares(sample, X, FEATURE_LEVEL).max(axis=0)
    table = pd.DataFrame({"feature": feature_names(sample.data), "share": shares})
    table = table[shares > 0].sort_values("share", ascending=False)
    return table.reset_index(names="column")


def dead_columns(sample: Sample) -> list[DeadColumn]:
    """Judged on all rows. A rare category that a small domain lacks by chance is not listed."""
    data, names, found = sample.data, feature_names(sample.data), []
    by_domain = pd.DataFrame(data.X, copy=False).groupby(data.domain)
    lowest, highest = (
        ends.loc[sample.names].to_numpy() for ends in (by_domain.min(), by_domain.max())
    )
    n_rows, is_constant = by_domain.size().to_dict(), lowest == highest
    # A column that is constant in most domains describes them, as a school's type does.
    for column in np.flatnonzero(is_constant.any(axis=0) & (is_constant.mean(axis=0) <= 0.5)):
        suspects = np.flatnonzero(is_constant[:, column])
        values, sizes = lowest[suspects, column], sample.sizes[suspects]
        counts = pd.Series(data.X[sample.rows[sample.firsts], column]).value_counts()
        # Fisher's exact test: the chance that all of a domain's units would have that value.
        chances = stats.hypergeom.logpmf(sizes, counts.sum(), counts.loc[values].to_numpy(), sizes)
        for index in suspects[chances < np.log(LEVEL / is_constant.size)]:
            domain, value = sample.names[index], float(lowest[index, column])
            found.append(DeadColumn(names[column], domain, value, n_rows[domain]))
    return sorted(found, key=lambda dead: -dead.rows)
