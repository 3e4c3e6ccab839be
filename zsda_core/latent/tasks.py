"""What makes a network estimator a classifier or a regressor."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score

from zsda_core.latent.base import NetworkEstimator
from zsda_core.latent.likelihoods import Categorical, Gaussian
from zsda_core.validation import encode_labels, is_blank


class NetworkClassifier(ClassifierMixin, NetworkEstimator):
    __metadata_request__predict_proba: ClassVar = {"sample_domain": True}
    __metadata_request__score: ClassVar = {"sample_domain": True}

    def predict_proba(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """Probabilities of shape (n_rows, n_classes), in the order of ``classes_``."""
        return self._expectations(X, sample_domain)

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        """The accuracy of ``predict(X, sample_domain)``."""
        return float(accuracy_score(y, self.predict(X, sample_domain), sample_weight=sample_weight))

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
class NetworkRegressor(RegressorMixin, NetworkEstimator):
    scale_targets: bool = True

    __metadata_request__score: ClassVar = {"sample_domain": True}

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        """The R² of ``predict(X, sample_domain)``."""
        return float(r2_score(y, self.predict(X, sample_domain), sample_weight=sample_weight))

    def _decide(self, expectations: np.ndarray) -> np.ndarray:
        return expectations[..., 0]

    def _encode_targets(self, y: np.ndarray, continuing: bool) -> np.ndarray:
        try:
            numbers = np.where(is_blank(y), np.nan, y).astype(np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"y must hold numbers to regress ({error}). For classes, use a classifier."
            ) from error
        if n_missing := np.count_nonzero(~np.isfinite(numbers)):
            raise ValueError(
                f"y is missing (NaN) or infinite in {n_missing} source rows. Drop those rows, or "
                "mark them as target rows with a negative sample_domain."
            )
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
