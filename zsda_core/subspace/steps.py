"""The record of one CAPLS step."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from zsda_core.subspace._solver.solver import Solution
from zsda_core.subspace.recognition import Subspace


@dataclass(frozen=True, eq=False, repr=False)
class Step(Subspace):
    """The subspace after one fit of CAPLS, and the target rows' labels in it.

    The arrays below have one entry per target row, in the order of the input.

    Attributes
    ----------
    number : int
        0 for the fit on the sources alone.
    pseudo_labels, confidence
        The prediction after this step's fit, and its score (Eq. 11).
    selected, fitted_labels
        The rows that this step was fitted on, and the labels that it took them to have: the
        pseudo-labels of the step before, with any corrections. Step 0 selects no row, and its
        ``fitted_labels`` repeat its pseudo-labels.
    corrected, banned
        Masks of the rows that a branch had corrected or banned by this step.
    spare
        A few further eigenvectors, as rows, from which the next step's solver starts.
    """

    number: int
    classes: np.ndarray
    pseudo_indices: np.ndarray
    confidence: np.ndarray
    selected: np.ndarray
    fitted_indices: np.ndarray
    corrected: np.ndarray
    banned: np.ndarray
    spare: np.ndarray

    def __repr__(self) -> str:
        return f"<Step {self.number}: {self.selected.sum()} of {len(self.selected)} rows selected>"

    @property
    def pseudo_labels(self) -> np.ndarray:
        return self.classes[self.pseudo_indices]

    @property
    def fitted_labels(self) -> np.ndarray:
        return self.classes[self.fitted_indices]

    @property
    def solution(self) -> Solution:
        return Solution(self.eigenvalues, self.components, self.solved_by, self.spare)

    def state(self) -> dict[str, Any]:
        return {name: value for name, value in super().state().items() if name != "classes"}

    def check_rows(self, n_target: int) -> None:
        """Refuse arrays from a model file that do not describe ``n_target`` rows."""
        indices = (self.pseudo_indices, self.fitted_indices)
        masks = (self.selected, self.corrected, self.banned)
        if any(array.shape != (n_target,) for array in (self.confidence, *indices, *masks)):
            raise ValueError("its steps differ in their number of rows")
        if self.spare.shape[1:] != self.components.shape[1:]:
            raise ValueError("a step's eigenvectors differ in length")
        if any(mask.dtype != bool for mask in masks) or not all(
            array.dtype.kind == "i" and array.min() >= 0 and array.max() < len(self.classes)
            for array in indices
        ):
            raise ValueError("a step's labels or selections are out of range")
