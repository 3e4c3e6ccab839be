"""What the classic methods share. Each method's own file says which library model it fits."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_classifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.scoring import ScoredClassifier, ScoredRegressor
from zsda_core.validation import (
    DomainNames,
    check_sample_domain,
    encode_labels,
    encode_numbers,
    forget_fit,
    name_domains,
    source_rows,
    warn_of_unmarked_targets,
)

_REQUEST = {"sample_domain": True}


@dataclass(eq=False, repr=False, kw_only=True)
class ClassicEstimator(BaseEstimator):
    """Scales the rows, numbers the classes, and leaves the rest to ``_fit`` and ``_call``."""

    preprocessing: str = "auto"

    __metadata_request__fit: ClassVar = _REQUEST
    __metadata_request__predict: ClassVar = _REQUEST

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        domain_names: DomainNames = None,
    ) -> Self:
        """Rows with a negative ``sample_domain`` are the target's, whose labels are never read.

        Returns
        -------
        self
        """
        forget_fit(self)
        table, labels = validate_data(self, X, dtype=np.float64), column_or_1d(y)
        check_consistent_length(table, labels)
        codes = check_sample_domain(sample_domain, len(table))
        is_source = source_rows(codes)
        if is_classifier(self):
            warn_of_unmarked_targets(labels, sample_domain)
            self.classes_, numbers = encode_labels(labels[is_source])
        else:
            numbers = encode_numbers(labels[is_source])
        self.source_domains_ = name_domains(np.unique(codes[is_source]), domain_names)
        self.preprocessor_ = Preprocessor.fit(self.preprocessing, table[is_source])
        self.model_ = self._fit(self.preprocessor_.transform(table), numbers, codes)
        return self

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> Any:
        """The fitted model. ``y`` holds the labels of the rows whose code is 0 or more."""
        raise NotImplementedError

    def _call(self, method: str, X: np.ndarray, domain: np.ndarray, code: int) -> np.ndarray:
        """``predict`` or ``predict_proba`` for ``X``, in the domain of those rows and that code."""
        return np.asarray(getattr(self.model_, method)(X))

    def _linear(self) -> Any:
        """The linear model that all the adapting methods end in, so that they can be compared."""
        return LogisticRegression(max_iter=1000) if is_classifier(self) else Ridge()

    def _apply(self, method: str, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        table = self._read(X)
        codes = check_sample_domain(sample_domain, len(table))
        places, answers = [], []
        for code, rows in pd.Series(codes).groupby(codes).indices.items():
            places.append(rows)
            answers.append(self._call(method, table[rows], table[rows], int(code)))
        return np.concatenate(answers)[np.argsort(np.concatenate(places))]

    def _read(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "model_")
        return self.preprocessor_.transform(validate_data(self, X, dtype=np.float64, reset=False))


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

    def _call(self, method: str, X: np.ndarray, domain: np.ndarray, code: int) -> np.ndarray:
        if len(self.model_) == 1:
            (code,) = self.model_
        if code not in self.model_:
            raise ValueError(
                "This method has a model for each of the targets that it was fitted for, and for "
                "no other domain. Give those targets' sample_domain, or fit it for the new one."
            )
        return np.asarray(getattr(self.model_[code], method)(X))


class ClassicClassifier(ScoredClassifier, ClassicEstimator):
    __metadata_request__predict_proba: ClassVar = _REQUEST

    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """One of ``classes_`` for each row."""
        best = self.predict_proba(X, sample_domain).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """Probabilities of shape (n_rows, n_classes), in the order of ``classes_``."""
        return self._apply("predict_proba", X, sample_domain)

    def predict_proba_in(self, domain: ArrayLike, X: ArrayLike) -> np.ndarray:
        """The probabilities of any points ``X``, in the domain that has the rows ``domain``."""
        return self._call("predict_proba", self._read(X), self._read(domain), 0)


class ClassicRegressor(ScoredRegressor, ClassicEstimator):
    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """A number for each row."""
        return self._apply("predict", X, sample_domain)
