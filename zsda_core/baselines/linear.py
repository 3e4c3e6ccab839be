"""Logistic or ridge regression on the pooled sources, as they are or with each domain centred."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from zsda_core.baselines.classic import ClassicEstimator
from zsda_core.predicting import Classifier, Regressor


class Linear(ClassicEstimator):
    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> Any:
        return self._linear().fit(X[codes >= 0], y)

    def _state(self) -> dict[str, Any]:
        return {"weights": self.model_.coef_, "biases": np.atleast_1d(self.model_.intercept_)}

    def _restore(self, state: dict[str, Any]) -> None:
        model, weights, biases = self._linear(), state["weights"], state["biases"]
        expected: tuple[int, ...] = (self.n_features_in_,)
        if is_classifier(self):
            model.classes_ = np.arange(len(self.classes_))
            expected = (1 if len(self.classes_) == 2 else len(self.classes_), *expected)
        if weights.shape != expected or not np.isfinite([weights.sum(), biases.sum()]).all():
            raise ValueError("the weights have the wrong shape, or are not finite")
        model.coef_, model.intercept_ = weights, biases
        self.model_ = model


class Centred(Linear):
    """A prediction depends on the whole set of a domain's rows: never predict in batches."""

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> Any:
        means = pd.DataFrame(X).groupby(codes).transform("mean").to_numpy()
        return super()._fit(X - means, y, codes)

    def _expect(self, X: np.ndarray, domain: np.ndarray, code: int) -> np.ndarray:
        return super()._expect(X - domain.mean(axis=0), domain, code)


class LinearClassifier(Classifier, Linear):
    pass


class LinearRegressor(Regressor, Linear):
    pass


class CentredClassifier(Classifier, Centred):
    pass


class CentredRegressor(Regressor, Centred):
    pass
