"""The score to beat: the sources' commonest class, or their mean."""

from typing import ClassVar

import numpy as np

from zsda_core.baselines.classic import ClassicEstimator
from zsda_core.learned import Array
from zsda_core.predicting import Classifier, Regressor


class Constant(ClassicEstimator):
    answer_: np.ndarray

    def _expect(self, X: np.ndarray) -> np.ndarray:
        return np.tile(self.answer_, (len(X), 1))


class ConstantClassifier(Classifier, Constant):
    _learned: ClassVar = {"answer": Array("classes")}

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> None:
        self.answer_ = np.bincount(y) / len(y)


class ConstantRegressor(Regressor, Constant):
    _learned: ClassVar = {"answer": Array("outputs")}

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> None:
        self.answer_ = y.mean(keepdims=True)
