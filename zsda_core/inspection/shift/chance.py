"""Whether columns differ between domains by more than chance: one permutation test for them all.

The units are dealt to the domains again and again at random. A column differs if hardly any deal
puts as much of *any* column's variance between the domains. That holds however few the units, rare
the values or many the columns, where the χ² approximation does not.
"""

import numpy as np
import pandas as pd
from scipy import sparse, special, stats

from zsda_core.inspection.shift.sample import Sample

# How often a test finds something among domains of one distribution. Together they stay under 1%.
FEATURE_LEVEL, LABEL_LEVEL, LEVEL = 0.003, 0.002, 0.001

TOO_FEW_GROUPS = "the domains have too few groups to tell any difference from chance"

_FEWEST_DEALS, _MOST_DEALS, _MOST_ADDITIONS, _CELLS_AT_ONCE = 499, 2999, 500_000_000, 500_000
# Spreads are asked for more evidence, so that looking at them costs the levels little power.
_SPREAD_WEIGHT = 0.75
_LEAST_SHARE = 0.01


def can_tell(sample: Sample) -> bool:
    """Whether there are so many ways to deal the units that even the most extreme one is rare."""
    alike = np.unique(sample.sizes, return_counts=True)[1]  # domains of one size can swap places
    same_ways = special.gammaln(sample.sizes + 1).sum() + special.gammaln(alike + 1).sum()
    return bool(same_ways - special.gammaln(sample.sizes.sum() + 1) < np.log(LEVEL))


def beyond_chance(
    sample: Sample, values: np.ndarray, level: float, weights: np.ndarray | float = 1
) -> np.ndarray:
    """Which columns of ``values``, which has a line for each of the sample's rows, differ."""
    means = _standardised(pd.DataFrame(values).groupby(sample.unit).mean().to_numpy())
    in_order = np.argsort(sample.domain[sample.firsts], kind="stable")
    rng = np.random.default_rng(0)

    def deals(size: tuple[int, int]) -> np.ndarray:
        return rng.permuted(np.broadcast_to(in_order, size), axis=1)

    def largest(orders: np.ndarray, axis: int) -> np.ndarray:
        shares = weights * _shares(means, orders.reshape(-1, len(means)), sample.sizes)
        return np.asarray(shares.max(axis=1).reshape(orders.shape[:-1]))

    # Making a deal costs about as much as adding up fifty columns.
    n_deals = _MOST_ADDITIONS // (len(means) * (means.shape[1] + 50))
    by_chance = stats.monte_carlo_test(
        in_order,
        deals,
        largest,
        vectorized=True,
        n_resamples=int(np.clip(n_deals, _FEWEST_DEALS, _MOST_DEALS)),
        batch=max(1, _CELLS_AT_ONCE // max(len(means), len(sample.sizes) * means.shape[1])),
    ).null_distribution
    seen = weights * _shares(means, in_order[None], sample.sizes)[0]
    as_large = (by_chance[:, None] >= seen - 1e-5).sum(axis=0)  # a tie may be rounded either way
    return np.asarray((as_large + 1) / (len(by_chance) + 1) <= level)


def differing_shares(sample: Sample, X: np.ndarray, level: float) -> np.ndarray:
    """The share of each column's variance that lies between domains, and below it, its spread's.

    It is 0 where it may be chance, or where it is tiny.
    """
    values = np.hstack([_standardised(X), _standardised(np.abs(X - np.median(X, axis=0)))])
    differs = beyond_chance(sample, values, level, np.repeat([1, _SPREAD_WEIGHT], X.shape[1]))
    in_order = np.argsort(sample.domain, kind="stable")
    shares = _shares(values, in_order[None], np.bincount(sample.domain))[0]
    return np.where(differs & (shares >= _LEAST_SHARE), shares, 0).reshape(2, -1)


def _shares(values: np.ndarray, orders: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """η² of standardised columns, less what chance gives, with a line for each of ``orders``.

    An order lists the lines of ``values``: the first domain's, then the second's, and so on.
    """
    ends = np.r_[0, np.tile(sizes, len(orders)).cumsum()]
    members = sparse.csr_array((np.ones(orders.size, np.float32), orders.ravel(), ends))
    sums = (members @ values).reshape(len(orders), len(sizes), -1)
    between = (1 / sizes) @ sums**2
    return np.asarray((between - len(sizes) + 1) / max(len(values) - len(sizes) + 1, 1))


def _standardised(values: np.ndarray) -> np.ndarray:
    """A column that is constant, but for rounding, becomes 0."""
    centred = values - values.mean(axis=0, dtype=np.float64)
    spread = centred.std(axis=0)
    varies = spread > 1e-12 * np.abs(values).max(axis=0)
    return np.ascontiguousarray(centred / np.where(varies, spread, np.inf), np.float32)
