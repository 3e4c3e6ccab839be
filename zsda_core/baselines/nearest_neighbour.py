"""1-NN on all labelled rows, whatever their domain: no alignment."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from zsda_core.fitting import TrainingData
from zsda_core.subspace._solver.blas import chunks
from zsda_core.subspace.recognition import distances, normalise
from zsda_core.subspace.unit_rows import UnitRowClassifier


@dataclass(eq=False, repr=False, kw_only=True)
class NearestNeighbourClassifier(UnitRowClassifier):
    """The label of the nearest labelled row, after the ℓ2 normalisation of Eq. 1.

    The method is its rows, so a model file holds them all, normalised.

    Parameters
    ----------
    preprocessing : {"auto", "none", "l2", "standardise"}, default="auto"

    References
    ----------
    Wang, Bu and Breckon (2019), section V-C.
    """

    preprocessing: str = "auto"

    def _learn(self, data: TrainingData) -> None:
        rows, labels, _ = self._labelled_rows(data, np.float64)
        self.class_rows_ = [rows[labels == label] for label in range(len(self.classes_))]

    def _class_scores(self, X: np.ndarray) -> np.ndarray:
        rows = normalise(X, self.preprocessor_, np.float64)
        nearest = np.empty((len(rows), len(self.classes_)))
        for chunk in chunks(len(rows)):
            for label, members in enumerate(self.class_rows_):
                nearest[chunk, label] = distances(rows[chunk], members).min(axis=1)
        return np.exp(-nearest)

    def _state(self) -> dict[str, Any]:
        return {"class_rows": self.class_rows_}

    def _restore(self, state: dict[str, Any]) -> None:
        self.class_rows_ = state["class_rows"]
        if [rows.shape[1:] for rows in self.class_rows_] != [(self.n_features_in_,)] * len(
            self.classes_
        ):
            raise ValueError("its rows do not match its classes and features")
