"""``fit`` for every estimator: stacked rows, with a negative ``sample_domain`` for a target's."""

from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_regressor
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.learned import Array, arrays_of, restore_arrays
from zsda_core.raw_frames import as_features
from zsda_core.validation import (
    DomainNames,
    check_sample_domain,
    encode_labels,
    encode_numbers,
    forget_fit,
    name_domains,
    name_targets,
    rows_by_domain,
    warn_of_unmarked_targets,
)

FLOATS = (np.float64, np.float32)


class TrainingData(NamedTuple):
    """The checked arguments of ``fit``.

    ``codes`` is ``sample_domain``, and ``source`` and ``target`` are row numbers. ``labels`` holds
    the source rows' indices into ``classes``, or their numbers if ``classes`` is None.
    """

    X: np.ndarray
    y: np.ndarray
    codes: np.ndarray
    source: np.ndarray
    target: np.ndarray
    labels: np.ndarray
    classes: np.ndarray | None
    source_domains: list[str]
    target_domains: list[str]

    @property
    def names(self) -> dict[int, str]:
        """Each code's domain."""
        codes = np.unique(self.codes).tolist()
        return dict(zip(codes, self.target_domains + self.source_domains, strict=True))

    def rows_by_name(self) -> dict[str, np.ndarray]:
        names, domains = self.names, rows_by_domain(self.codes, len(self.X))
        return {names[int(code)]: rows for code, rows in domains.items()}


def read_training_data(
    estimator: BaseEstimator,
    X: ArrayLike,
    y: ArrayLike,
    sample_domain: ArrayLike | None,
    domain_names: DomainNames,
    **checks: Any,
) -> TrainingData:
    """``checks`` go to scikit-learn's ``validate_data``, which records the features."""
    if y is None:
        raise ValueError(
            f"{type(estimator).__name__} requires y to be passed, but the target y is None."
        )
    table, column = validate_data(estimator, X, **checks), column_or_1d(y, warn=True)
    if len(column) != len(table):
        raise ValueError(
            f"y has {len(column)} labels, but X has {len(table)} rows: give one per row, with "
            "any placeholder for an unlabelled target row."
        )
    codes = check_sample_domain(sample_domain, len(table))
    source, target = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
    if len(source) == 0:
        raise ValueError("There is no source row: every value of sample_domain is negative.")
    if is_regressor(estimator):
        classes, labels = None, encode_numbers(column[source])
    else:
        warn_of_unmarked_targets(column, sample_domain)
        classes, labels = encode_labels(column[source])
    names = name_domains(np.unique(codes[source]), domain_names)
    targets = name_targets(np.unique(codes[target]), domain_names)
    return TrainingData(table, column, codes, source, target, labels, classes, names, targets)


class DomainEstimator(BaseEstimator):
    """The base of all estimators but the networks. Each has its own ``_learn``."""

    n_features_in_: int
    preprocessor_: Preprocessor

    __metadata_request__fit: ClassVar = {"sample_domain": True}
    # What ``validate_data`` asks of the rows.
    _checks: ClassVar[dict[str, Any]] = {"dtype": FLOATS}
    # The fitted attributes that a model file keeps, named without their last underscore.
    _learned: ClassVar[dict[str, Array]] = {}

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
        """Fit the method, and set ``preprocessor_``."""
        raise NotImplementedError

    def _read(
        self, X: ArrayLike, y: ArrayLike, sample_domain: ArrayLike | None, names: DomainNames
    ) -> TrainingData:
        """Check the input, and record its features, classes and source domains."""
        forget_fit(self)
        data = read_training_data(self, X, y, sample_domain, names, **self._checks)
        self.source_domains_ = data.source_domains
        if data.classes is not None:
            self.classes_ = data.classes
        return data

    def _check_rows(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "preprocessor_")
        return validate_data(self, as_features(self, X), reset=False, **self._checks)

    def _state(self) -> dict[str, Any]:
        return arrays_of(self, self._learned)

    def _restore(self, state: dict[str, Any]) -> None:
        restore_arrays(self, self._learned, state)
