"""Several fitted models as one, for when the sources cannot tell their methods apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zsda_core.baselines.adapters import call
from zsda_core.methods.protocols import (
    Model,
    has_probabilities,
)


def average(models: Sequence[Model]) -> Any:
    """A model that averages these, which were all fitted on the same rows.

    scikit-learn's voting estimators would fit them again, and cannot pass on ``sample_domain``.
    """
    if len(models) == 1:
        return models[0]
    classes = getattr(models[0], "classes_", None)
    return AverageRegressor(models) if classes is None else AverageClassifier(models, classes)


def outputs(model: Model, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
    """What is averaged: numbers, or class probabilities. A classifier with none casts a vote."""
    if has_probabilities(model):
        return np.asarray(call(model, "predict_proba", X, sample_domain=sample_domain))
    predicted = np.asarray(call(model, "predict", X, sample_domain=sample_domain))
    return predicted[:, None] == model.classes_ if hasattr(model, "classes_") else predicted


class _Average:
    def __init__(self, models: Sequence[Model]) -> None:
        self.models = list(models)
        self.feature_names_in_ = getattr(models[0], "feature_names_in_", None)

    def __repr__(self) -> str:
        return f"average({self.models})"

    def _mean(self, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        return np.mean([outputs(model, X, sample_domain) for model in self.models], axis=0)


class AverageRegressor(_Average):
    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        return self._mean(X, sample_domain)


class AverageClassifier(_Average):
    def __init__(self, models: Sequence[Model], classes: np.ndarray) -> None:
        super().__init__(models)
        self.classes_ = np.asarray(classes)

    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        return self.classes_[self.predict_proba(X, sample_domain).argmax(axis=1)]

    def predict_proba(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        return self._mean(X, sample_domain)
