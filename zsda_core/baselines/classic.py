"""What the classic methods share. Libraries fit them, and all that they keep is arrays."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax
from sklearn.base import is_classifier

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.fitting import DomainEstimator, TrainingData
from zsda_core.validation import domain_codes


@dataclass(eq=False, repr=False, kw_only=True)
class ClassicEstimator(DomainEstimator):
    """Scales the rows, and leaves the rest to ``_fit`` and ``_expect``. Reads no target label."""

    preprocessing: str = "auto"

    _checks: ClassVar = {"dtype": np.float64}

    def predict_proba_in(self, domain: ArrayLike, X: ArrayLike) -> np.ndarray:
        """A classifier's probabilities for points ``X``, in the domain of the rows ``domain``."""
        return self._expect(self._scaled(X))

    def _learn(self, data: TrainingData) -> None:
        X = data.X[data.source]
        scaling = Preprocessor.fit(self.preprocessing, X)
        self._fit(scaling.transform(X), data.labels, data.codes[data.source])
        self.preprocessor_ = scaling

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> None:
        """Set the arrays of ``_learned``, from the sources' rows, labels and domains."""
        raise NotImplementedError

    def _expect(self, X: np.ndarray) -> np.ndarray:
        """Each class's probability, or one column of numbers."""
        raise NotImplementedError

    def _from_scores(self, scores: np.ndarray) -> np.ndarray:
        """Those, from a score for each output. Two classes have one: the second's log-odds."""
        if not is_classifier(self):
            return scores
        if scores.shape[1] == 1:
            return np.asarray(expit(np.hstack([-scores, scores])))
        return np.asarray(softmax(scores, axis=1))

    def _expectations(self, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        table = self._scaled(X)
        domain_codes(sample_domain, len(table))
        return self._expect(table)

    def _scaled(self, X: ArrayLike) -> np.ndarray:
        table = self._check_rows(X)
        return self.preprocessor_.transform(table)
