"""Methods that map the source rows onto the target's, each followed by a linear model.

SKADA has all three, but importing it switches on scikit-learn's metadata routing for the caller.
"""

import numpy as np
from scipy.linalg import polar
from sklearn.base import is_classifier
from sklearn.covariance import ledoit_wolf
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from zsda_core.baselines.per_target import PerTargetEstimator
from zsda_core.predicting import Classifier, Regressor

# Optimal transport compares every source row with every target row, so it takes a sample.
TRANSPORTED_ROWS = 1000


def covariance_power(X: np.ndarray, power: float) -> np.ndarray:
    """A power of the rows' covariance, whose correlations are shrunk as Ledoit and Wolf do."""
    scaler = StandardScaler()
    correlations = ledoit_wolf(scaler.fit_transform(X))[0]
    values, vectors = np.linalg.eigh(correlations * np.outer(scaler.scale_, scaler.scale_))
    varies = values > 1e-12 * values.max()
    return np.asarray(vectors[:, varies] * values[varies] ** power @ vectors[:, varies].T)


def for_uncentred_rows(weights: np.ndarray, biases: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """The rule that subtracts ``mean`` from a row, and then applies these weights and biases."""
    return np.column_stack([weights, biases - weights @ mean])


class Coral(PerTargetEstimator):
    """Sun, Feng and Saenko (2016): give the source rows the target's mean and covariance."""

    def _fit_for(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> np.ndarray:
        whitened = (X - X.mean(axis=0)) @ covariance_power(X, -0.5)
        rule = self._fit_rule(whitened @ covariance_power(X_target, 0.5), y)
        return for_uncentred_rows(rule[:, :-1], rule[:, -1], X_target.mean(axis=0))


class Alignment(PerTargetEstimator):
    """Fernando et al. (2013): turn the source's principal directions onto the target's.

    It keeps half of the directions, but at least 2 and at most 64. The paper's matrix also shrinks
    the source's rows where the two subspaces differ. A linear model undoes that with large weights,
    which then meet target rows that were not shrunk. So the nearest rotation takes its place.
    """

    def _fit_for(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> np.ndarray:
        n_features = X.shape[1]
        n_components = min(max(n_features // 2, 2), 64, n_features, len(X), len(X_target))
        with np.errstate(invalid="ignore"):  # equal rows have no variance to explain
            source, target = (PCA(n_components, random_state=0).fit(each) for each in (X, X_target))
        rotation = polar(source.components_ @ target.components_.T)[0]
        rule = self._fit_rule(source.transform(X) @ rotation, y)
        return for_uncentred_rows(rule[:, :-1] @ target.components_, rule[:, -1], target.mean_)


class Transport(PerTargetEstimator):
    """Courty et al. (2017): move the source rows onto the target's by the cheapest plan."""

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> None:
        super()._fit(X, y, codes)
        rows = _sample(len(X))
        if is_classifier(self):
            one_of_each_class = np.unique(y, return_index=True)[1]
            rows = np.union1d(rows, one_of_each_class)
        self.rows_, self.labels_ = X[rows], y[rows]

    def _fit_for(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> np.ndarray:
        from ot.da import EMDTransport  # it takes seconds to import

        transport = EMDTransport(max_iter=10**7)
        return self._fit_rule(transport.fit_transform(Xs=X, Xt=X_target[_sample(len(X_target))]), y)


def _sample(n_rows: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(n_rows)[:TRANSPORTED_ROWS]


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
