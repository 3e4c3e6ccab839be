"""The rows that a network is trained on, and their validation split."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class TrainingRows:
    """The sources' preprocessed rows, encoded targets and domain indices from 0.

    ``held_back`` marks the validation rows. ``X_target`` holds the target's unlabelled rows, and
    only for a network that ``reads_target``.
    """

    X: np.ndarray
    y: np.ndarray
    domain: np.ndarray
    held_back: np.ndarray
    X_target: np.ndarray | None = None

    def by_domain(self, chosen: np.ndarray) -> list[np.ndarray]:
        """For each domain, the numbers of its rows that the mask ``chosen`` marks."""
        rows = np.flatnonzero(chosen)
        counts = np.bincount(self.domain[rows], minlength=self.domain.max() + 1)
        in_order = rows[np.argsort(self.domain[rows], kind="stable")]
        return np.split(in_order, np.cumsum(counts)[:-1])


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
