"""The source rows: their validation split, and each epoch's batches."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from zsda_core.latent.backend import Array

# The fewest rows that a posterior is inferred from in training, where domains have that many.
MIN_SET_SIZE = 32


@dataclass(frozen=True)
class Sources:
    """Preprocessed rows, encoded targets, domain indices from 0, and the validation mask."""

    X: np.ndarray
    y: np.ndarray
    domain: np.ndarray
    held_back: np.ndarray


@dataclass(frozen=True)
class Batch:
    """Equally large sets of rows, each from one domain, laid side by side.

    ``x`` has shape (n_features, n_rows) and ``y`` (n_rows,). ``domain`` and ``domain_size``, the
    number of that domain's training rows, have an entry per set.
    """

    x: Array
    y: Array
    domain: Array
    domain_size: Array


def validation_mask(
    domain: np.ndarray,
    labels: np.ndarray | None,
    groups: np.ndarray | None,
    fraction: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """``fraction`` of each domain's rows, or of its groups, which stay whole.

    A domain or a class that would be left with no training row is not split.
    """
    unit = np.arange(len(domain)) if groups is None else _number_groups(groups)
    first_rows = np.unique(unit, return_index=True)[1]
    order = np.argsort(domain[first_rows] + rng.random(len(first_rows)))
    quota = np.floor(np.arange(len(order) + 1) * fraction + 1e-9)
    is_held = np.zeros(len(order), dtype=bool)
    is_held[order] = np.diff(quota) > 0
    for kind in (domain,) if labels is None else (domain, labels):
        is_held[unit[~np.isin(kind, kind[~is_held[unit]])]] = False
    return is_held[unit]


def _number_groups(groups: np.ndarray) -> np.ndarray:
    """Group numbers from 0. A row without a group is a group of its own."""
    unit, names = pd.factorize(groups)
    alone = unit < 0
    unit[alone] = len(names) + np.arange(alone.sum())
    return unit


class Sampler:
    """Deals the training rows into batches, about once each per epoch.

    Domains get sets in proportion to their size, so every row weighs the same, as in Eq. 6. With
    few domains a batch holds a set of each; with many, sets of ``MIN_SET_SIZE`` rows from some.
    Without ``in_sets`` a set is one row, which makes plain shuffled batches.
    """

    def __init__(self, sources: Sources, batch_size: int, min_updates: int, in_sets: bool) -> None:
        rows = np.flatnonzero(~sources.held_back)
        self.rows = rows[np.argsort(sources.domain[rows], kind="stable")]
        self.domain = sources.domain[self.rows]
        self.sizes = np.bincount(self.domain)
        batch_size = min(batch_size, len(rows))
        wanted = max(batch_size // len(self.sizes), MIN_SET_SIZE) if in_sets else 1
        self.set_size = int(min(wanted, batch_size, self.sizes.max()))
        self.n_sets = batch_size // self.set_size
        self.n_batches = max(math.ceil(len(rows) / batch_size), min_updates)

    def epoch(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Row indices of shape (n_batches, n_sets * set_size), and each set's domain."""
        n_rows, n_sets = len(self.rows), self.n_batches * self.n_sets
        shuffled = self.rows[np.argsort(self.domain + rng.random(n_rows))]
        domain = self.domain[(np.arange(n_sets) * n_rows + rng.integers(n_rows)) // n_sets]
        turn = np.arange(n_sets) - np.searchsorted(domain, domain)
        within = turn[:, None] * self.set_size + np.arange(self.set_size)
        starts = np.cumsum(self.sizes) - self.sizes
        sets = shuffled[starts[domain, None] + within % self.sizes[domain, None]]
        # Every n_batches-th set goes to one batch, which so spans the domains evenly.
        dealt = rng.permuted(np.arange(n_sets).reshape(self.n_sets, -1).T, axis=1)
        return sets[dealt].reshape(self.n_batches, -1), domain[dealt]
