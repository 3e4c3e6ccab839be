"""``score`` for every estimator: over the labelled rows only."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import check_consistent_length, column_or_1d

from zsda_core.validation import is_blank, is_masked


class ScoredClassifier(ClassifierMixin):
    __metadata_request__score: ClassVar = {"sample_domain": True}
    classes_: np.ndarray
    predict: Callable[..., np.ndarray]

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        """The accuracy of ``predict(X, sample_domain)`` on the rows that have a label.

        Returns
        -------
        float
            From 0 to 1. A masked label (NaN, None, an empty string or -1) counts neither way.
        """
        predicted, labels = self.predict(X, sample_domain), column_or_1d(y)
        known = ~is_masked(labels, self.classes_)
        return _score_where(known, accuracy_score, labels, predicted, sample_weight)


class ScoredRegressor(RegressorMixin):
    __metadata_request__score: ClassVar = {"sample_domain": True}
    predict: Callable[..., np.ndarray]

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        """The R² of ``predict(X, sample_domain)`` on the rows that have a label.

        Returns
        -------
        float
            At most 1. A masked label (NaN or None) counts neither way.
        """
        predicted, labels = self.predict(X, sample_domain), column_or_1d(y)
        return _score_where(~is_blank(labels), r2_score, labels, predicted, sample_weight)


def _score_where(
    known: np.ndarray, metric: Callable[..., float], y: np.ndarray, predicted: Any, weights: Any
) -> float:
    check_consistent_length(y, predicted, weights)
    if not known.any():
        raise ValueError(
            "Every label in y is masked, so there is nothing to score. Give the true labels."
        )
    weights = None if weights is None else np.asarray(weights)[known]
    # Through a list, since numbers that stood beside a None are still Python objects.
    return float(metric(y[known].tolist(), predicted[known], sample_weight=weights))
