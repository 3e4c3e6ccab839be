"""What became of the target rows' pseudo-labels in a CAPLS run, step by step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from zsda_core import metrics
from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.methods.protocols import SteppedModel

UNLABELLED = -1
VERDICTS = ("better", "worse", "still wrong", "unscored")


@dataclass(frozen=True, eq=False)
class History:
    """A run as arrays of shape (n_steps, n_target_rows). Labels are places in ``classes``.

    Attributes
    ----------
    classes : array
        All of the data set's classes, those that the sources lack included.
    rows, truth : arrays of shape (n_target_rows,)
        The target's rows in the data set, and their held-out labels or ``UNLABELLED``.
    labels, confidence, selected, fitted, corrected, banned
        As in a ``Step``, where ``labels`` and ``fitted`` are the pseudo- and the fitted labels.
    """

    classes: np.ndarray
    rows: np.ndarray
    truth: np.ndarray
    labels: np.ndarray
    confidence: np.ndarray
    selected: np.ndarray
    fitted: np.ndarray
    corrected: np.ndarray
    banned: np.ndarray

    @classmethod
    def of(cls, capls: SteppedModel, data: DomainDataset, targets: Names) -> "History":
        assert data.classes is not None
        rows = data.rows(targets)
        known, truth = data.labelled[rows], np.full(len(rows), UNLABELLED)
        truth[known] = np.searchsorted(data.classes, data.y[rows[known]])
        codes = np.searchsorted(data.classes, capls.classes_).astype(np.int32)

        def stack(name: str) -> np.ndarray:
            return np.stack([getattr(step, name) for step in capls.steps_])

        return cls(
            data.classes,
            rows,
            truth,
            labels=codes[stack("pseudo_indices")],
            fitted=codes[stack("fitted_indices")],
            **{name: stack(name) for name in ("confidence", "selected", "corrected", "banned")},
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def known(self) -> np.ndarray:
        mask: np.ndarray = self.truth != UNLABELLED
        return mask

    @property
    def scored(self) -> bool:
        return bool(self.known.any())

    @cached_property
    def earlier(self) -> np.ndarray:
        """For each step, the number of the one before. Step 0 stands in for its own."""
        return np.arange(-1, len(self) - 1).clip(0)

    @cached_property
    def flipped(self) -> np.ndarray:
        """Where a step's pseudo-label differs from that of the step before."""
        mask: np.ndarray = self.labels != self.labels[self.earlier]
        return mask

    @cached_property
    def verdicts(self) -> np.ndarray:
        """For each flip, its place in ``VERDICTS``."""
        is_right = self.labels == self.truth
        was_right = is_right[self.earlier]
        # The first of these that holds decides, in the order of VERDICTS.
        return np.select([is_right, was_right, self.known], [0, 1, 2], default=3).astype(np.int8)

    @cached_property
    def progress(self) -> pd.DataFrame:
        """A row for each step. Accuracies are NaN where there is no row to score.

        ``selected_accuracy`` and ``unselected_accuracy`` judge the labels that the step chose
        from. ``selected`` and ``departed`` are shares of the target: the rows fitted on, and those
        whose label is not step 0's. ``flipped`` and the ``VERDICTS`` count rows.
        """
        known, offered_right = self.known, self.fitted == self.truth
        scores = [
            metrics.scores("classification", self.truth[known], y[known]) for y in self.labels
        ]
        return pd.DataFrame(scores, dtype=float).assign(
            selected_accuracy=_share(offered_right, self.selected & known),
            unselected_accuracy=_share(offered_right, ~self.selected & known),
            selected=self.selected.mean(axis=1),
            departed=(self.labels != self.labels[0]).mean(axis=1),
            flipped=self.flipped.sum(axis=1),
            **{
                name: (self.flipped & (self.verdicts == code)).sum(axis=1)
                for code, name in enumerate(VERDICTS)
            },
        )

    def cut_offs(self, step: int) -> np.ndarray:
        """For each class, the least confidence that ``step`` selected; NaN if it took no row."""
        ranked = self.selected[step] & ~self.corrected[step]
        least = np.full(len(self.classes), np.nan)
        np.fmin.at(least, self.fitted[step, ranked], self.confidence[self.earlier[step], ranked])
        return least

    def flips(self, step: int) -> pd.DataFrame:
        """Counts of the ``VERDICTS`` for each (old, new) label of ``step``, commonest first."""
        flipped = self.flipped[step]
        old, new = self.labels[self.earlier[step], flipped], self.labels[step, flipped]
        pairs, pair_of_row = np.unique([old, new], axis=1, return_inverse=True)
        counts = np.zeros((pairs.shape[1], len(VERDICTS)), dtype=int)
        np.add.at(counts, (pair_of_row.ravel(), self.verdicts[step, flipped]), 1)
        index = pd.MultiIndex.from_arrays(list(self.classes[pairs]))
        order = np.argsort(-counts.sum(axis=1), kind="stable")
        return pd.DataFrame(counts, index, VERDICTS).iloc[order]

    def confusion(self, step: int) -> pd.DataFrame:
        """True class against pseudo-label. With no labels, step 0's stands in for the truth."""
        rows = self.known if self.scored else slice(None)
        reference = self.truth if self.scored else self.labels[0]
        counts = confusion(np.arange(len(self.classes)), reference[rows], self.labels[step, rows])
        return counts.set_axis(self.classes).set_axis(self.classes, axis="columns")

    def class_scores(self, step: int) -> pd.DataFrame:
        """``rows`` and ``accuracy`` for each class that the labelled target rows have."""
        truth = self.classes[self.truth[self.known]]
        return metrics.class_scores(truth, self.names(step)[self.known])

    def names(self, step: int) -> np.ndarray:
        names: np.ndarray = self.classes[self.labels[step]]
        return names

    def most_restless(self, among: np.ndarray, count: int) -> np.ndarray:
        """Those of the data set's rows ``among`` whose label flipped most often."""
        flips = self.flipped[:, self.places(among)].sum(axis=0)
        rows: np.ndarray = among[np.argsort(-flips, kind="stable")[:count]]
        return rows

    def places(self, rows: np.ndarray) -> np.ndarray:
        """Where these rows of the data set stand in the arrays."""
        return np.searchsorted(self.rows, rows)


def confusion(classes: np.ndarray, truth: np.ndarray, predicted: np.ndarray) -> pd.DataFrame:
    """Row counts, with a line for each true class and a column for each predicted one."""
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    np.add.at(counts, (np.searchsorted(classes, truth), np.searchsorted(classes, predicted)), 1)
    return pd.DataFrame(counts, classes, classes)


def _share(hits: np.ndarray, among: np.ndarray) -> np.ndarray:
    totals = among.sum(axis=1)
    shares: np.ndarray = (hits & among).sum(axis=1) / np.where(totals, totals, np.nan)
    return shares
