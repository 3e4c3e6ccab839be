"""What the classic methods share. Each method's own file says which library model it fits."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.linear_model import LogisticRegression, Ridge

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.fitting import DomainEstimator, TrainingData
from zsda_core.validation import check_sample_domain


@dataclass(eq=False, repr=False, kw_only=True)
class ClassicEstimator(DomainEstimator):
    """Scales the rows, and leaves the rest to ``_fit`` and ``_expect``. Reads no target label."""

    preprocessing: str = "auto"

    _checks: ClassVar = {"dtype": np.float64}

    def predict_proba_in(self, domain: ArrayLike, X: ArrayLike) -> np.ndarray:
        """A classifier's probabilities for points ``X``, in the domain of the rows ``domain``."""
        return self._expect(self._scaled(X), self._scaled(domain), 0)

    def _learn(self, data: TrainingData) -> None:
        scaling = Preprocessor.fit(self.preprocessing, data.X[data.source])
        self.model_ = self._fit(scaling.transform(data.X), data.labels, data.codes)
        self.preprocessor_ = scaling

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> Any:
        """The fitted model. ``y`` holds the labels of the rows whose code is 0 or more."""
        raise NotImplementedError

    def _expect(self, X: np.ndarray, domain: np.ndarray, code: int) -> np.ndarray:
        """The outputs for ``X``, in the domain that has the rows ``domain`` and that ``code``."""
        return self._outputs(self.model_, X)

    def _outputs(self, model: Any, X: np.ndarray) -> np.ndarray:
        return model.predict_proba(X) if is_classifier(self) else model.predict(X)[:, None]

    def _linear(self) -> Any:
        """The linear model that all the adapting methods end in, so that they can be compared."""
        return LogisticRegression(max_iter=1000) if is_classifier(self) else Ridge()

    def _expectations(self, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        table = self._scaled(X)
        codes = check_sample_domain(sample_domain, len(table))
        places, answers = [], []
        for code, rows in pd.Series(codes).groupby(codes).indices.items():
            places.append(rows)
            answers.append(self._expect(table[rows], table[rows], int(code)))
        return np.concatenate(answers)[np.argsort(np.concatenate(places))]

    def _scaled(self, X: ArrayLike) -> np.ndarray:
        table = self._check_rows(X)
        return self.preprocessor_.transform(table)


class PerTargetEstimator(ClassicEstimator):
    """A method that adapts to one target at a time, and so fits a model for each."""

    def _fit_one(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> Any:
        raise NotImplementedError

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> dict[int, Any]:
        targets, sizes = np.unique(codes[codes < 0], return_counts=True)
        if len(targets) == 0 or sizes.min() < 2:
            raise ValueError(
                "This method adapts to a target domain's rows, and needs at least two from each."
            )
        X_source = X[codes >= 0]
        return {int(code): self._fit_one(X_source, y, X[codes == code]) for code in targets}

    def _expect(self, X: np.ndarray, domain: np.ndarray, code: int) -> np.ndarray:
        if len(self.model_) == 1:
            (code,) = self.model_
        if code not in self.model_:
            raise ValueError(
                "This method has a model for each of the targets that it was fitted for, and for "
                "no other domain. Give those targets' sample_domain, or fit it for the new one."
            )
        return self._outputs(self.model_[code], X)
