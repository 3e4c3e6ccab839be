"""Label shift: whether the mix of labels, p(y), differs between domains."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from zsda_core.inspection.shift.columns import rank_shares
from zsda_core.inspection.shift.sample import FEWEST_ROWS, LEVEL, Sample

# Rarer classes than these are counted as one.
_MOST_CLASSES = 20
_LEAST_SHARE_GAP = 0.05


@dataclass(frozen=True, eq=False)
class LabelShift:
    """``by_domain`` has a row for each domain: its class shares, or one column, its mean label."""

    by_domain: pd.DataFrame
    found: bool


def labelled_part(sample: Sample) -> np.ndarray:
    """The mask of the sample's labelled rows, in the domains that have enough of them."""
    labelled = sample.data.labelled[sample.rows]
    counts = np.bincount(sample.domain[labelled], minlength=len(sample.names))
    return np.asarray(labelled & (counts[sample.domain] >= FEWEST_ROWS))


def label_shift(sample: Sample, part: np.ndarray) -> LabelShift:
    data, indices = sample.data, np.unique(sample.domain[part])
    rows = data.labelled_rows([sample.names[index] for index in indices])
    y, domain = data.y[sample.rows[part]], sample.domain[part]
    if data.task == "regression":
        means = pd.Series(data.y[rows].astype(float)).groupby(data.domain[rows]).mean()
        return LabelShift(means.to_frame("mean"), bool(rank_shares(y.astype(float), domain, 1)))
    shares = pd.crosstab(data.domain[rows], data.y[rows], normalize="index")
    test = stats.chi2_contingency(pd.crosstab(domain, common_classes(y)))
    largest_gap = (shares.max() - shares.min()).max()
    return LabelShift(shares, bool(test.pvalue < LEVEL and largest_gap >= _LEAST_SHARE_GAP))


def common_classes(y: np.ndarray) -> np.ndarray:
    """Each label's rank by frequency."""
    ranks = pd.Series(y).value_counts().index.get_indexer(y)
    return np.asarray(np.minimum(ranks, _MOST_CLASSES))
