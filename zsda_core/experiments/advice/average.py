"""Several fitted models as one, for when the sources cannot tell their methods apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from zsda_core.baselines.adapters import call
from zsda_core.learned import Array, arrays_of, restore_arrays
from zsda_core.methods.protocols import Model, has_probabilities
from zsda_core.predicting import Classifier, Regressor
from zsda_core.raw_frames import copy_recipe

_OF_THE_FIRST = (
    "n_features_in_",
    "feature_names_in_",
    "classes_",
    "source_domains_",
    "preprocessor_",
)


def average(models: Sequence[Model]) -> Any:
    """A model that averages these, which were all fitted on the same rows.

    scikit-learn's voting estimators would fit them again, and cannot pass on ``sample_domain``.
    """
    if len(models) == 1:
        return models[0]
    return (AverageClassifier if hasattr(models[0], "classes_") else AverageRegressor)(list(models))


def outputs(model: Model, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
    """What is averaged: numbers, or class probabilities. A classifier with none casts a vote."""
    if has_probabilities(model):
        return np.asarray(call(model, "predict_proba", X, sample_domain=sample_domain))
    predicted = np.asarray(call(model, "predict", X, sample_domain=sample_domain))
    return predicted[:, None] == model.classes_ if hasattr(model, "classes_") else predicted


@dataclass(eq=False, repr=False)
class Average(BaseEstimator):
    """The mean of fitted ``models``. It takes the same rows as they do, and has the first's recipe.

    A model file keeps its fields, and any arrays that a subclass declares in ``_learned``.
    """

    models: Sequence[Any] = ()

    _learned: ClassVar[dict[str, Array]] = {}

    def __post_init__(self) -> None:
        if not self.models:  # a model file fills it in
            return
        first = self.models[0]
        for name in filter(lambda name: hasattr(first, name), _OF_THE_FIRST):
            setattr(self, name, getattr(first, name))
        copy_recipe(first, to=self)
        if card := getattr(first, "card_", None):
            methods = [(getattr(each, "card_", None) or {}).get("method") for each in self.models]
            self.card_: Any = card | {"method": " + ".join(map(str, methods))}

    def __repr__(self, N_CHAR_MAX: int = 0) -> str:
        return f"average({list(self.models)})"

    def __sklearn_is_fitted__(self) -> bool:
        return bool(self.models)

    def domain_warnings(self, sizes: Mapping[str, int]) -> list[str]:
        ours = (each for each in self.models if hasattr(each, "domain_warnings"))
        return list(dict.fromkeys(line for each in ours for line in each.domain_warnings(sizes)))

    def _expectations(self, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        mean = np.mean([outputs(model, X, sample_domain) for model in self.models], axis=0)
        return np.asarray(mean.reshape(len(mean), -1))

    def _state(self) -> dict[str, Any]:
        return arrays_of(self, self._learned)

    def _restore(self, state: dict[str, Any]) -> None:
        if len({_takes_and_gives(each) for each in (self, *self.models)}) > 1 or not self.models:
            raise ValueError("its models differ in their features or classes")
        restore_arrays(self, self._learned, state)


def _takes_and_gives(model: Any) -> tuple[Any, ...]:
    names, classes = (tuple(getattr(model, each, ())) for each in ("feature_names_in_", "classes_"))
    return model.n_features_in_, names, classes


class AverageClassifier(Classifier, Average):
    pass


class AverageRegressor(Regressor, Average):
    pass
