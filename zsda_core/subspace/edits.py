"""A person's changes to the pseudo-labels: rows that are corrected, and rows that are banned."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from zsda_core.subspace.steps import Step

UNCORRECTED = -1


class Edits(NamedTuple):
    """For each target row, its corrected class index or ``UNCORRECTED``, and if it is banned."""

    corrections: np.ndarray
    banned: np.ndarray

    @classmethod
    def none(cls, n_target: int) -> "Edits":
        return cls(np.full(n_target, UNCORRECTED, dtype=np.int32), np.zeros(n_target, dtype=bool))

    @classmethod
    def after(cls, step: Step, corrections: Mapping[int, Any], banned: Iterable[int]) -> "Edits":
        """Those in force at ``step``, with new ones on top."""
        n_target, classes = len(step.selected), step.classes.tolist()
        corrected_rows, banned_rows = _rows(corrections, n_target), _rows(banned, n_target)
        if both := set(corrected_rows) & set(banned_rows):
            raise ValueError(f"Target row {min(both)} is both corrected and banned: choose one.")
        edits = cls(np.where(step.corrected, step.fitted_indices, UNCORRECTED), step.banned.copy())
        for row, label in corrections.items():
            if label not in classes:
                raise ValueError(
                    f"Target row {row} cannot be corrected to {label!r}: no source row has that "
                    "label. Choose one of classes_."
                )
            edits.corrections[row], edits.banned[row] = classes.index(label), False
        edits.banned[banned_rows] = True
        return edits

    @property
    def corrected(self) -> np.ndarray:
        return self.corrections != UNCORRECTED

    @property
    def free(self) -> np.ndarray:
        """The rows that are left to the selection rule."""
        return ~self.corrected & ~self.banned


def _rows(given: Iterable[Any], n_target: int) -> list[int]:
    rows = list(given)
    for row in rows:
        if isinstance(row, bool) or not isinstance(row, Integral) or not 0 <= int(row) < n_target:
            raise ValueError(
                f"{row!r} is not a target row. Number them from 0 to {n_target - 1}, as in a "
                "step's arrays."
            )
    return rows
