"""Methods that fit the sources' rows anew for each target, and so must keep those rows."""

import hashlib
from typing import Any, ClassVar

import numpy as np
from sklearn.base import is_classifier

from zsda_core.baselines.linear import AdaptedLinear
from zsda_core.fitting import TrainingData
from zsda_core.learned import Array

_MOST_REMEMBERED = 1000


class PerTargetEstimator(AdaptedLinear):
    """A domain's adaptation is a linear rule of its own, from ``_fit_for``."""

    _learned: ClassVar = AdaptedLinear._learned | {
        "rows": Array("rows features"),
        "labels": Array("rows", "if"),
        "adaptations": Array("domains outputs terms"),
    }

    def _fit_for(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> np.ndarray:
        """The rule for the target's rows, from the sources' rows and labels."""
        raise NotImplementedError

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> None:
        super()._fit(X, y, codes)
        self.rows_, self.labels_ = X, y
        self._rules: dict[bytes, np.ndarray] = {}

    def _domains_to_store(self, data: TrainingData) -> dict[str, np.ndarray]:
        domains = data.rows_by_name().items()
        return {name: rows for name, rows in domains if data.codes[rows[0]] < 0}

    def _adapt(self, rows: np.ndarray) -> np.ndarray:
        """The same rule for the same rows in any order. It is remembered, since a fit is slow."""
        in_order = rows[np.lexsort(rows.T)]
        key = hashlib.sha256(in_order.tobytes()).digest()
        if (rule := self._rules.get(key)) is None:
            if len(self._rules) >= _MOST_REMEMBERED:
                self._rules.clear()
            rule = self._rules[key] = self._fit_for(self.rows_, self.labels_, in_order)
        return rule

    def _expect_adapted(self, X: np.ndarray, adaptation: np.ndarray) -> np.ndarray:
        return self._follow(adaptation, X)

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self._rules = {}
        present = np.unique(self.labels_)
        if is_classifier(self) and not np.array_equal(present, range(len(self.classes_))):
            raise ValueError("its rows' labels are not its classes")
