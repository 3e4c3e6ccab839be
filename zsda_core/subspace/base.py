"""What the subspace estimators and the methods they are compared with have in common."""

import re
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.scoring import ScoredClassifier
from zsda_core.subspace.recognition import FLOATS, normalise
from zsda_core.validation import (
    DomainNames,
    check_choice,
    check_count,
    check_sample_domain,
    encode_labels,
    forget_fit,
    is_masked,
    name_domains,
    source_rows,
    warn_of_unmarked_targets,
)

_REQUEST = {"sample_domain": True}


class TrainingData(NamedTuple):
    """Checked input. ``source`` and ``target`` index its rows; ``labels`` encodes ``y[source]``."""

    X: np.ndarray
    y: np.ndarray
    source: np.ndarray
    target: np.ndarray
    labels: np.ndarray


class LabelledRows(NamedTuple):
    """Unit rows and their class indices: the sources' first, then the target's labelled ones."""

    rows: np.ndarray
    labels: np.ndarray
    n_source: int


def check_solver_settings(n_components: Any, solver: Any, device: Any) -> None:
    check_count("n_components", n_components, 1)
    check_choice("solver", solver, ("auto", "dense"))
    if not isinstance(device, str) or not re.fullmatch(r"cpu|cuda(:\d+)?", device):
        raise ValueError(f'device must be "cpu", "cuda" or such as "cuda:1"; got {device!r}.')


class DomainEstimator(BaseEstimator):
    """Reads stacked rows, of which a negative ``sample_domain`` marks the target's."""

    __metadata_request__fit: ClassVar = _REQUEST
    preprocessing: str

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        domain_names: DomainNames = None,
    ) -> Self:
        """Learn from the source rows, and from as much of the target as the method may see.

        Parameters
        ----------
        X : array or DataFrame of shape (n_rows, n_features)
        y : array of shape (n_rows,)
            A target row's label may be masked: NaN, None, an empty string, or -1.
        sample_domain : array of int of shape (n_rows,), optional
            Negative for a target row. By default all rows are of one source.
        domain_names : dict or list, optional
            The sources' names, by their value in ``sample_domain``.

        Returns
        -------
        self
        """
        self._learn(self._read(X, y, sample_domain, domain_names))
        return self

    def _learn(self, data: TrainingData) -> None:
        raise NotImplementedError

    def _read(
        self, X: ArrayLike, y: ArrayLike, sample_domain: ArrayLike | None, names: DomainNames
    ) -> TrainingData:
        """Check the input, and record its features, classes and source domains."""
        forget_fit(self)
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        table = validate_data(self, X, dtype=FLOATS)
        column = column_or_1d(y, warn=True)
        if len(column) != len(table):
            raise ValueError(
                f"y has {len(column)} labels, but X has {len(table)} rows: give one per row, with "
                "any placeholder for an unlabelled target row."
            )
        codes = check_sample_domain(sample_domain, len(table))
        is_source = source_rows(codes)
        warn_of_unmarked_targets(column, sample_domain)
        self.classes_, labels = encode_labels(column[is_source])
        self.source_domains_ = name_domains(np.unique(codes[is_source]), names)
        return TrainingData(
            table, column, np.flatnonzero(is_source), np.flatnonzero(~is_source), labels
        )

    def _labelled_rows(self, data: TrainingData, dtype: type[np.floating]) -> LabelledRows:
        """The rows that the zero-shot condition learns from. Fits the preprocessing on them."""
        shown = data.target[~is_masked(data.y[data.target], self.classes_)]
        labels = pd.Index(self.classes_, dtype=object).get_indexer(data.y[shown].astype(object))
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

    def _check_rows(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        check_is_fitted(self, "preprocessor_")
        table: np.ndarray = validate_data(self, X, dtype=FLOATS, reset=False)
        check_sample_domain(sample_domain, len(table))
        return table


class DomainClassifier(ScoredClassifier, DomainEstimator):
    """Labels each row on its own, so ``sample_domain`` is checked but changes no prediction."""

    __metadata_request__predict: ClassVar = _REQUEST
    __metadata_request__predict_proba: ClassVar = _REQUEST

    def _class_scores(self, X: np.ndarray) -> np.ndarray:
        """A positive score for each row and class, highest for the predicted one."""
        raise NotImplementedError

    def predict_proba(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """Class scores that sum to 1. They rank rows and classes, and are not calibrated.

        Returns
        -------
        array of shape (n_rows, n_classes)
            In the order of ``classes_``.
        """
        scores = self._class_scores(self._check_rows(X, sample_domain))
        shares: np.ndarray = scores / scores.sum(axis=1, keepdims=True)
        return shares

    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """The class with the highest score.

        Returns
        -------
        array of shape (n_rows,)
        """
        best = self._class_scores(self._check_rows(X, sample_domain)).argmax(axis=1)
        predicted: np.ndarray = self.classes_[best]
        return predicted
