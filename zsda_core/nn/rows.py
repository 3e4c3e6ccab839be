"""The rows that a network is trained on, and their validation split."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import assert_all_finite

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.fitting import TrainingData
from zsda_core.validation import is_blank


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


def finite_rows(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """``X[rows]``. Only the rows that a method reads must be free of gaps."""
    chosen = X if len(rows) == len(X) else X[rows]
    assert_all_finite(chosen, input_name="X")
    return chosen


def for_training(X: np.ndarray, preprocessor: Preprocessor) -> np.ndarray:
    return np.require(preprocessor.transform(X), np.float32, ["C", "W"])


def split_sources(
    data: TrainingData, groups: ArrayLike | None, fraction: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each source row's domain index, and the mask of the validation rows among them."""
    if groups is not None:
        groups = np.asarray(groups)
        if groups.shape != data.y.shape:
            raise ValueError(
                f"groups has shape {groups.shape}, but X has {len(data.y)} rows: give one per row."
            )
        groups = groups[data.source]
    domain = np.unique(data.codes[data.source], return_inverse=True)[1]
    labels = None if data.classes is None else data.labels
    rng = np.random.default_rng([seed, 0])
    return domain, validation_mask(domain, labels, groups, fraction, rng)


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
    unit = group_numbers(groups, len(domain))
    first_rows = np.unique(unit, return_index=True)[1]
    order = np.argsort(domain[first_rows] + rng.random(len(first_rows)))
    quota = np.floor(np.arange(len(order) + 1) * fraction + 1e-9)
    is_held = np.zeros(len(order), dtype=bool)
    is_held[order] = np.diff(quota) > 0
    for kind in (domain,) if labels is None else (domain, labels):
        is_held[unit[~np.isin(kind, kind[~is_held[unit]])]] = False
    return is_held[unit]


def group_numbers(groups: np.ndarray | None, n_rows: int) -> np.ndarray:
    """Group numbers from 0. A row without a group is a group of its own."""
    if groups is None:
        return np.arange(n_rows)
    alone, unit = is_blank(groups), np.empty(n_rows, dtype=np.intp)
    unit[~alone], names = pd.factorize(groups[~alone])
    unit[alone] = len(names) + np.arange(alone.sum())
    return unit
