"""What SLPP, CAPLS and their comparisons share: all work on rows of length 1 (Eq. 1)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.fitting import DomainEstimator, TrainingData
from zsda_core.predicting import Classifier
from zsda_core.raw_frames import takes_raw_frames
from zsda_core.subspace.recognition import normalise
from zsda_core.validation import class_indices, domain_codes, is_masked


class LabelledRows(NamedTuple):
    """Unit rows and their class indices: the sources' first, then the target's labelled ones."""

    rows: np.ndarray
    labels: np.ndarray
    n_source: int


class UnitRowEstimator(DomainEstimator):
    preprocessing: str

    def _labelled_rows(self, data: TrainingData, dtype: type[np.floating]) -> LabelledRows:
        """The rows that the zero-shot condition learns from. Fits the preprocessing on them."""
        shown = data.target[~is_masked(data.y[data.target], self.classes_)]
        labels = class_indices(data.y[shown], self.classes_)
        if (labels < 0).any():
            raise ValueError(
                f"A target row has the label {data.y[shown][labels < 0].tolist()[0]!r}, which no "
                "source row has. Mask it (NaN, None, an empty string or -1), or add source rows "
                "of that class."
            )
        index = np.concatenate([data.source, shown])
        used = data.X if len(index) == len(data.X) else data.X[index]
        labels = np.concatenate([data.labels, labels])
        self.preprocessor_ = self._balance(
            Preprocessor.fit(self.preprocessing, used), data.X, index, labels
        )
        rows = normalise(data.X, self.preprocessor_, dtype, index)
        return LabelledRows(rows, labels, len(data.source))

    def _balance(
        self, scaling: Preprocessor, X: np.ndarray, rows: np.ndarray, labels: np.ndarray
    ) -> Preprocessor:
        """``scaling``, adjusted for unequal classes among ``X[rows]`` if the method does that."""
        return scaling


class UnitRowClassifier(Classifier, UnitRowEstimator):
    """Labels each row on its own, so ``sample_domain`` is checked but changes no prediction."""

    @takes_raw_frames
    def predict_proba(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """Class scores that sum to 1, of shape (n_rows, n_classes), in the order of ``classes_``.

        They rank rows and classes, and are not calibrated.
        """
        scores = self._expectations(X, sample_domain)
        return scores / scores.sum(axis=1, keepdims=True)

    def _expectations(self, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        table = self._check_rows(X)
        domain_codes(sample_domain, len(table))
        return self._class_scores(table)

    def _class_scores(self, X: np.ndarray) -> np.ndarray:
        """A positive score for each row and class, highest for the predicted one."""
        raise NotImplementedError
