"""What makes a network estimator a classifier or a regressor."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from zsda_core.nn.estimator import NetworkEstimator
from zsda_core.nn.likelihoods import Categorical, Gaussian
from zsda_core.scoring import ScoredClassifier, ScoredRegressor
from zsda_core.validation import encode_labels, encode_numbers


class NetworkClassifier(ScoredClassifier, NetworkEstimator):
    __metadata_request__predict_proba: ClassVar = {"sample_domain": True}

    def predict_proba(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """Each row's class probabilities. ``X`` is one domain, unless ``sample_domain`` groups it.

        Returns
        -------
        array of shape (n_rows, n_classes)
            In the order of ``classes_``.
        """
        return self._apply(self._expect, X, sample_domain)

    def _decide(self, expectations: np.ndarray) -> np.ndarray:
        return self.classes_[expectations.argmax(axis=-1)]

    def _encode_targets(self, y: np.ndarray, continuing: bool) -> np.ndarray:
        classes, indices = encode_labels(y)
        if continuing and classes.tolist() != self.classes_.tolist():
            raise ValueError(
                "warm_start cannot continue with other classes than the model has. Give the same "
                "ones, or set warm_start=False."
            )
        self.classes_: np.ndarray = classes
        self._likelihood = Categorical(len(classes))
        return indices

    def _restore_likelihood(self, stored: dict[str, Any]) -> Categorical:
        return Categorical(len(self.classes_))


@dataclass(eq=False, repr=False, kw_only=True)
class NetworkRegressor(ScoredRegressor, NetworkEstimator):
    scale_targets: bool = True

    def _decide(self, expectations: np.ndarray) -> np.ndarray:
        return expectations[..., 0]

    def _encode_targets(self, y: np.ndarray, continuing: bool) -> np.ndarray:
        numbers = encode_numbers(y)
        if not continuing:
            mean, spread = float(numbers.mean()), float(numbers.std()) or 1.0
            scaling = (mean, spread, 1.0) if self.scale_targets else (0.0, 1.0, spread)
            self._likelihood: Gaussian = Gaussian(*scaling)
        return ((numbers - self._likelihood.centre) / self._likelihood.scale).astype(np.float32)

    def _restore_likelihood(self, stored: dict[str, Any]) -> Gaussian:
        centre, *scales = (float(stored[name]) for name in ("centre", "scale", "spread"))
        if not (np.isfinite([centre, *scales]).all() and min(scales) > 0):
            raise ValueError("the targets' centre and scale are not usable")
        return Gaussian(centre, *scales)
