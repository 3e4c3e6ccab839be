"""``predict`` and ``score`` for every estimator, as a mixin for each task.

An estimator gives them ``_expectations(X, sample_domain)``, of shape (n_rows, n_outputs): each
class's probability, or one column of predicted numbers.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import check_consistent_length, column_or_1d

from zsda_core.raw_frames import takes_raw_frames
from zsda_core.validation import is_blank, is_masked

if TYPE_CHECKING:
    from zsda_core.encoding.encoder import Encoder
    from zsda_core.encoding.summaries import SourceSummaries

_REQUEST = {"sample_domain": True}


class Predictor:
    """What our classifiers and regressors share. To them, a domain may be given by its name.

    Attributes
    ----------
    data_encoder_ : Encoder or None
        How the training table was read, if the model was fitted on a data set that has an encoder.
    source_summaries_ : SourceSummaries or None
    card_ : dict or None
        By which method, when and on which domains it was trained.
    """

    data_encoder_: "Encoder | None" = None
    source_summaries_: "SourceSummaries | None" = None
    card_: dict[str, Any] | None = None


class Classifier(Predictor, ClassifierMixin):
    __metadata_request__predict: ClassVar = _REQUEST
    __metadata_request__predict_proba: ClassVar = _REQUEST
    __metadata_request__score: ClassVar = _REQUEST
    classes_: np.ndarray
    _expectations: Callable[..., np.ndarray]

    @takes_raw_frames
    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """The likeliest of ``classes_`` for each row, of shape (n_rows,).

        ``X`` is one domain, unless ``sample_domain`` groups it. With a ``data_encoder_``, it may be
        a DataFrame of the training table's own columns, which its domain column then groups.
        """
        return self._decide(self._expectations(X, sample_domain))

    @takes_raw_frames
    def predict_proba(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """Probabilities of shape (n_rows, n_classes), in the order of ``classes_``."""
        return self._expectations(X, sample_domain)

    def score(  # type: ignore[override]  # SKADA's order of arguments
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        """The accuracy of ``predict(X, sample_domain)`` on the rows that have a label, from 0 to 1.

        A masked label (NaN, None, an empty string or -1) counts neither way.
        """
        predicted, labels = self.predict(X, sample_domain), column_or_1d(y)
        known = ~is_masked(labels, self.classes_)
        return _score_where(known, accuracy_score, labels, predicted, sample_weight)

    def _decide(self, expectations: np.ndarray) -> np.ndarray:
        return self.classes_[expectations.argmax(axis=-1)]


class Regressor(Predictor, RegressorMixin):
    __metadata_request__predict: ClassVar = _REQUEST
    __metadata_request__score: ClassVar = _REQUEST
    _expectations: Callable[..., np.ndarray]

    @takes_raw_frames
    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """A number in the targets' own unit for each row, of shape (n_rows,).

        ``X`` is one domain, unless ``sample_domain`` groups it. With a ``data_encoder_``, it may be
        a DataFrame of the training table's own columns, which its domain column then groups.
        """
        return self._decide(self._expectations(X, sample_domain))

    def score(  # type: ignore[override]  # SKADA's order of arguments
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        """The R² of ``predict(X, sample_domain)`` on the rows that have a label: at most 1.

        A masked label (NaN or None) counts neither way.
        """
        predicted, labels = self.predict(X, sample_domain), column_or_1d(y)
        return _score_where(~is_blank(labels), r2_score, labels, predicted, sample_weight)

    def _decide(self, expectations: np.ndarray) -> np.ndarray:
        return expectations[..., 0]


def _score_where(
    known: np.ndarray, metric: Callable[..., float], y: np.ndarray, predicted: Any, weights: Any
) -> float:
    check_consistent_length(y, predicted, weights)
    known = known & ~is_blank(predicted)
    if not known.any():
        raise ValueError(
            "Every label in y is masked, so there is nothing to score. Give the true labels."
        )
    weights = None if weights is None else np.asarray(weights)[known]
    # Through a list, since numbers that stood beside a None are still Python objects.
    return float(metric(y[known].tolist(), predicted[known].tolist(), sample_weight=weights))
