"""The score to beat: the sources' commonest class, or their mean."""

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor

from zsda_core.baselines.classic import ClassicEstimator
from zsda_core.predicting import Classifier, Regressor


class ConstantClassifier(Classifier, ClassicEstimator):
    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> DummyClassifier:
        return DummyClassifier().fit(X[codes >= 0], y)


class ConstantRegressor(Regressor, ClassicEstimator):
    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> DummyRegressor:
        return DummyRegressor().fit(X[codes >= 0], y)
