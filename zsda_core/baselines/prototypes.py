"""What MR and BiDiLEL start from: they know a class only by the mean of its source rows."""

from typing import NamedTuple

import numpy as np

from zsda_core.encoding.scaling import unit_rows
from zsda_core.subspace._solver.problem import class_sums
from zsda_core.subspace.unit_rows import LabelledRows


class KnownClasses(NamedTuple):
    """The labelled target rows, whose ``labels`` index ``known``, and every class's prototype."""

    rows: np.ndarray
    labels: np.ndarray
    known: np.ndarray
    prototypes: np.ndarray

    @classmethod
    def of(cls, labelled: LabelledRows, method: str) -> "KnownClasses":
        rows, labels, n_source = labelled
        known, target_labels = np.unique(labels[n_source:], return_inverse=True)
        if len(known) < 2:
            raise ValueError(
                f"{method} learns from labelled target rows of at least two classes, and there "
                f"are such rows of {len(known)}. Make more classes known, or use SLPP."
            )
        sums = class_sums(rows[:n_source], labels[:n_source], labels.max() + 1)
        return cls(rows[n_source:], target_labels, known, unit_rows(sums))
