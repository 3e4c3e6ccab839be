"""The zero-shot condition: target labels for some classes, and a test on all of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.experiments.evaluation import Evaluation, groups_of
from zsda_core.metrics import class_scores
from zsda_core.nn.rows import group_numbers

# The paper makes 35 of Office-Home's 65 classes known.
_KNOWN_SHARE = 35 / 65


@dataclass(frozen=True, eq=False)
class ZeroShotResult(Evaluation):
    """One method on one choice of known classes, scored on the target's test half.

    Attributes
    ----------
    known : array
        The classes that had labels in the target.
    labelled_rows, test_rows : array of int
        The target rows that were learned from, and those that are scored.
    per_class : DataFrame
        ``rows``, ``accuracy`` and ``known`` for each class of the test half.
    known_accuracy, unseen_accuracy, harmonic_mean : float
        Means over classes, from 0 to 1, and NaN where there is no class of that kind.

    References
    ----------
    Wang, Bu and Breckon (2019), section V-C.
    """

    known: np.ndarray
    labelled_rows: np.ndarray

    @property
    def test_rows(self) -> np.ndarray:
        return self.rows

    @cached_property
    def per_class(self) -> pd.DataFrame:
        table = class_scores(self.data.y[self.rows], self.predicted)
        return table.assign(known=table.index.isin(self.known))

    @property
    def known_accuracy(self) -> float:
        return float(self.per_class["accuracy"][self.per_class["known"]].mean())

    @property
    def unseen_accuracy(self) -> float:
        return float(self.per_class["accuracy"][~self.per_class["known"]].mean())

    @property
    def harmonic_mean(self) -> float:
        total = self.known_accuracy + self.unseen_accuracy
        return 2 * self.known_accuracy * self.unseen_accuracy / total if total else 0.0

    @property
    def scores(self) -> dict[str, float | None]:
        return super().scores | {
            "known_accuracy": self.known_accuracy,
            "unseen_accuracy": self.unseen_accuracy,
            "harmonic_mean": self.harmonic_mean,
        }


def random_known_classes(
    data: DomainDataset, n_known: int | None = None, seed: int = 0, sources: Names = None
) -> np.ndarray:
    """A sorted random choice of the sources' classes; by default the paper's share, 35 of 65."""
    classes = _classes(data)
    if sources is not None:
        classes = np.unique(data.y[data.labelled_rows(sources)])
    if n_known is None:
        n_known = round(_KNOWN_SHARE * len(classes))
    if not 0 <= n_known <= len(classes):
        raise ValueError(f"n_known must lie between 0 and {len(classes)}; got {n_known}.")
    return classes[np.sort(np.random.default_rng(seed).permutation(len(classes))[:n_known])]


def split_target(
    data: DomainDataset, target: Names, sources: Names = None
) -> tuple[np.ndarray, np.ndarray]:
    """The training half and the test half of each target class that the sources have too.

    The halves are the same for every method, seed and class split. An odd row is a test row.
    A group stays in one half, unless it is the whole target.
    """
    _classes(data)
    targets, chosen = data.roles(target, sources)
    rows, source = data.labelled_rows(targets), data.labelled_rows(chosen)
    rows = np.random.default_rng(0).permutation(rows)
    rows = rows[pd.Series(data.y[rows]).isin(data.y[source]).to_numpy()]
    if len(rows) == 0:
        raise ValueError(
            "The zero-shot condition needs a target domain with labels of the sources' classes, "
            "both to learn from and to score. Choose such a target, or use CAPLS."
        )
    groups = group_numbers(groups_of(data, rows), len(rows))
    if len(np.unique(groups)) == 1:
        groups = np.arange(len(rows))
    is_test = _deal(groups, data.y[rows])
    return np.sort(rows[~is_test]), np.sort(rows[is_test])


def _deal(groups: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Which rows are for testing. Each group in turn joins the half with less of its classes."""
    classes = defaultdict(list)
    for group, label in zip(groups.tolist(), y.tolist(), strict=True):
        classes[group].append(label)
    surplus: Counter[Any] = Counter()  # of each class: its test rows, less its training rows
    tested = []
    for group, labels in classes.items():
        if sum(surplus[label] for label in labels) > 0:
            surplus.subtract(labels)
        else:
            surplus.update(labels)
            tested.append(group)
    return np.isin(groups, tested)


def _classes(data: DomainDataset) -> np.ndarray:
    if data.classes is None:
        raise ValueError("The zero-shot condition needs classes, and these labels are numbers.")
    return data.classes


def named_classes(data: DomainDataset, labels: Iterable[Any]) -> np.ndarray:
    """The data set's classes that ``labels`` names, by value or by its text."""
    classes = _classes(data)
    places = {key: i for i, value in enumerate(classes.tolist()) for key in (value, str(value))}
    try:
        return classes[sorted({places[label] for label in labels})]
    except KeyError as error:
        raise ValueError(
            f"There is no class {error}, so it cannot be known. Choose from the data's classes."
        ) from None
