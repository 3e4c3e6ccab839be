"""SKADA's methods that map the source rows onto the target's, each followed by a linear model."""

from typing import Any

import numpy as np
from skada import CORALAdapter, OTMappingAdapter, SubspaceAlignmentAdapter
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from zsda_core.baselines.classic import PerTargetEstimator
from zsda_core.predicting import Classifier, Regressor

# Optimal transport compares every source row with every target row, so it takes a sample.
TRANSPORTED_ROWS = 1000


def fit_mapped(
    adapter: Any, model: Any, X: np.ndarray, y: np.ndarray, X_target: np.ndarray
) -> Pipeline:
    """A model for target rows: ``model``, fitted on the source rows as ``adapter`` maps them."""
    codes = np.repeat([1, -1], [len(X), len(X_target)])
    labels = np.concatenate([y, np.full(len(X_target), -1)])
    mapped = adapter.fit_transform(np.vstack([X, X_target]), labels, sample_domain=codes)
    model.fit(mapped[codes > 0], y)
    return make_pipeline(FunctionTransformer(_as_target, kw_args={"adapter": adapter}), model)


def _as_target(X: np.ndarray, adapter: Any) -> np.ndarray:
    return adapter.transform(X, sample_domain=np.full(len(X), -1))


class Coral(PerTargetEstimator):
    """Sun, Feng and Saenko (2016): give the source rows the target's mean and covariance."""

    def _fit_one(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> Pipeline:
        return fit_mapped(CORALAdapter(), self._linear(), X, y, X_target)


class Alignment(PerTargetEstimator):
    """Fernando et al. (2013): turn the source's principal directions onto the target's.

    It keeps half of the directions, but at least 2 and at most 64.
    """

    def _fit_one(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> Pipeline:
        n_features = X.shape[1]
        n_components = min(max(n_features // 2, 2), 64, n_features, len(X), len(X_target))
        adapter = SubspaceAlignmentAdapter(n_components, random_state=0)
        return fit_mapped(adapter, self._linear(), X, y, X_target)


class Transport(PerTargetEstimator):
    """Courty et al. (2017): move the source rows onto the target's by the cheapest plan."""

    def _fit_one(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> Pipeline:
        rng = np.random.default_rng(0)
        rows = rng.permutation(len(X))[:TRANSPORTED_ROWS]
        if is_classifier(self):
            one_of_each_class = np.unique(y, return_index=True)[1]
            rows = np.union1d(rows, one_of_each_class)
        target_rows = rng.permutation(len(X_target))[:TRANSPORTED_ROWS]
        adapter = OTMappingAdapter(max_iter=10**7)
        return fit_mapped(adapter, self._linear(), X[rows], y[rows], X_target[target_rows])


class CoralClassifier(Classifier, Coral):
    pass


class CoralRegressor(Regressor, Coral):
    pass


class AlignmentClassifier(Classifier, Alignment):
    pass


class AlignmentRegressor(Regressor, Alignment):
    pass


class TransportClassifier(Classifier, Transport):
    pass


class TransportRegressor(Regressor, Transport):
    pass
