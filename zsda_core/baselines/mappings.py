"""SKADA's methods that map the source rows onto the target's, each followed by a linear model."""

from typing import Any

import numpy as np
from skada import CORALAdapter, OTMappingAdapter, SubspaceAlignmentAdapter
from sklearn.base import is_classifier

from zsda_core.baselines.classic import ClassicClassifier, ClassicRegressor, PerTargetEstimator

# Optimal transport compares every source row with every target row, so it takes a sample.
TRANSPORTED_ROWS = 1000


class Mapped:
    """A SKADA adapter, and a model of the source rows as it maps them."""

    def __init__(self, adapter: Any, model: Any) -> None:
        self.adapter, self.model = adapter, model

    def fit(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> "Mapped":
        codes = np.repeat([1, -1], [len(X), len(X_target)])
        labels = np.concatenate([y, np.full(len(X_target), -1)])
        mapped = self.adapter.fit_transform(np.vstack([X, X_target]), labels, sample_domain=codes)
        self.model.fit(mapped[codes > 0], y)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(self.model.predict(self._as_target(X)))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(self.model.predict_proba(self._as_target(X)))

    def _as_target(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(self.adapter.transform(X, sample_domain=np.full(len(X), -1)))


class Coral(PerTargetEstimator):
    """Sun, Feng and Saenko (2016): give the source rows the target's mean and covariance."""

    def _fit_one(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> Mapped:
        return Mapped(CORALAdapter(), self._linear()).fit(X, y, X_target)


class Alignment(PerTargetEstimator):
    """Fernando et al. (2013): turn the source's principal directions onto the target's.

    It keeps half of the directions, but at least 2 and at most 64.
    """

    def _fit_one(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> Mapped:
        n_features = X.shape[1]
        n_components = min(max(n_features // 2, 2), 64, n_features, len(X), len(X_target))
        adapter = SubspaceAlignmentAdapter(n_components, random_state=0)
        return Mapped(adapter, self._linear()).fit(X, y, X_target)


class Transport(PerTargetEstimator):
    """Courty et al. (2017): move the source rows onto the target's by the cheapest plan."""

    def _fit_one(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> Mapped:
        rng = np.random.default_rng(0)
        rows = rng.permutation(len(X))[:TRANSPORTED_ROWS]
        if is_classifier(self):
            one_of_each_class = np.unique(y, return_index=True)[1]
            rows = np.union1d(rows, one_of_each_class)
        target_rows = rng.permutation(len(X_target))[:TRANSPORTED_ROWS]
        mapped = Mapped(OTMappingAdapter(max_iter=10**7), self._linear())
        return mapped.fit(X[rows], y[rows], X_target[target_rows])


class CoralClassifier(Coral, ClassicClassifier):
    pass


class CoralRegressor(Coral, ClassicRegressor):
    pass


class AlignmentClassifier(Alignment, ClassicClassifier):
    pass


class AlignmentRegressor(Alignment, ClassicRegressor):
    pass


class TransportClassifier(Transport, ClassicClassifier):
    pass


class TransportRegressor(Transport, ClassicRegressor):
    pass
