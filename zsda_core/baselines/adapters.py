"""Any scikit-learn or SKADA estimator, behind the interface that zsda's own estimators have."""

import inspect
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, column_or_1d, get_tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.scoring import ScoredClassifier, ScoredRegressor
from zsda_core.validation import (
    DomainNames,
    check_sample_domain,
    encode_labels,
    forget_fit,
    is_masked,
    name_domains,
    source_rows,
    warn_of_unmarked_targets,
)

_REQUEST = {"sample_domain": True}


def takes_domains(estimator: Any, method: str) -> bool:
    """Whether this method of the estimator takes ``sample_domain``, or routes it to a part."""
    if "sample_domain" in inspect.signature(getattr(estimator, method)).parameters:
        return True
    with config_context(enable_metadata_routing=True):
        return bool(get_routing_for_object(estimator).consumes(method, ["sample_domain"]))


def call(estimator: Any, method: str, *arguments: Any, sample_domain: Any) -> Any:
    """Call a method of any estimator, with ``sample_domain`` if there is one and it takes one."""
    if sample_domain is None or not takes_domains(estimator, method):
        return getattr(estimator, method)(*arguments)
    # Importing SKADA turns routing on, but only in the thread that imports it.
    with config_context(enable_metadata_routing=True):
        return getattr(estimator, method)(*arguments, sample_domain=sample_domain)


def estimator_type(estimator: Any) -> str | None:
    """Such as "classifier", where it is stated. SKADA leaves that to the estimator inside."""
    if isinstance(estimator, Pipeline):
        return estimator_type(estimator.steps[-1][1])
    stated: str | None = get_tags(estimator).estimator_type
    inner = estimator.get_params(deep=False).get("base_estimator")
    return stated or (estimator_type(inner) if isinstance(inner, BaseEstimator) else None)


class Adapter(BaseEstimator):
    """Gives ``estimator`` as much of the target as ``sees`` allows, in the form that it takes."""

    __metadata_request__fit: ClassVar = _REQUEST
    __metadata_request__predict: ClassVar = _REQUEST

    def __init__(self, estimator: Any, sees: str = "nothing") -> None:
        self.estimator = estimator
        self.sees = sees

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        domain_names: DomainNames = None,
    ) -> Self:
        """Fit a clone of ``estimator``. Rows with a negative ``sample_domain`` are the target's.

        Returns
        -------
        self
        """
        forget_fit(self)
        table = validate_data(self, X, ensure_all_finite=False)
        labels, codes = column_or_1d(y), check_sample_domain(sample_domain, len(table))
        is_source = source_rows(codes)
        self.source_domains_ = name_domains(np.unique(codes[is_source]), domain_names)
        self.preprocessor_ = Preprocessor("none")
        # SKADA takes arrays only, and -1 or NaN for a row without a label.
        self._masks = self.sees == "unlabelled rows" or takes_domains(self.estimator, "fit")
        numbers, shown = self._as_numbers(labels, is_source, sample_domain)
        wanted = self._masks and self.sees != "nothing"
        rows = np.arange(len(table)) if wanted else np.flatnonzero(shown)
        given = (table[rows], numbers[rows]) if self._masks else self._plain(X, labels, rows)
        estimator = clone(self.estimator)
        call(estimator, "fit", *given, sample_domain=codes[rows])
        self.estimator_ = estimator
        return self

    def _as_numbers(
        self, y: np.ndarray, is_source: np.ndarray, sample_domain: ArrayLike | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The labels as SKADA takes them, and the mask of those that the estimator may see."""
        raise NotImplementedError

    @staticmethod
    def _plain(X: Any, y: np.ndarray, rows: np.ndarray) -> tuple[Any, np.ndarray]:
        # Through a list, since numbers that stood beside a None are still Python objects.
        return _safe_indexing(X, rows), np.array(y[rows].tolist())

    def _call(self, method: str, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        check_is_fitted(self, "estimator_")
        table = validate_data(self, X, ensure_all_finite=False, reset=False)
        # Without a sample_domain, the rows are of one target.
        codes = np.full(len(table), -1) if sample_domain is None else np.asarray(sample_domain)
        rows = table if self._masks else X
        return np.asarray(call(self.estimator_, method, rows, sample_domain=codes))

    def __getattr__(self, name: str) -> Any:
        """What the estimator has learned, such as ``coef_``."""
        learned = name.endswith("_") and not name.startswith("_")
        if learned and "estimator_" in vars(self):
            return getattr(self.estimator_, name)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")


class AdaptedClassifier(ScoredClassifier, Adapter):
    """A scikit-learn or SKADA classifier that takes what ``DomainDataset.pack`` gives.

    Parameters
    ----------
    estimator : estimator
    sees : {"nothing", "unlabelled rows", "some labels"}, default="nothing"
        What it is shown of the target.

    Attributes
    ----------
    estimator_ : estimator
        The fitted clone. One that takes ``sample_domain`` or unlabelled rows knows each class by
        its index in ``classes_``.
    classes_ : array of shape (n_classes,)
    source_domains_ : list of str

    References
    ----------
    Gnassounou et al., SKADA: Scikit Adaptation, for the convention of ``sample_domain``.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> model = AdaptedClassifier(LogisticRegression())
    >>> model.fit([[0.0], [1.0], [0.9]], ["a", "b", ""], [0, 0, -1]).predict([[0.9]]).tolist()
    ['b']
    """

    __metadata_request__predict_proba: ClassVar = _REQUEST

    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """One of ``classes_`` for each row."""
        predicted = self._call("predict", X, sample_domain)
        return self.classes_[predicted.astype(int)] if self._masks else predicted

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """Probabilities of shape (n_rows, n_classes), in the order of ``classes_``."""
        return self._call("predict_proba", X, sample_domain)

    def _as_numbers(
        self, y: np.ndarray, is_source: np.ndarray, sample_domain: ArrayLike | None
    ) -> tuple[np.ndarray, np.ndarray]:
        warn_of_unmarked_targets(y, sample_domain)
        self.classes_, _ = encode_labels(y[is_source])
        indices = pd.Index(self.classes_, dtype=object).get_indexer(y.astype(object))
        shown = is_source
        if self.sees == "some labels":
            shown = ~is_masked(y, self.classes_) & (indices >= 0)
        return np.where(shown, indices, -1), shown


class AdaptedRegressor(ScoredRegressor, Adapter):
    """``AdaptedClassifier`` for a regressor.

    References
    ----------
    Gnassounou et al., SKADA: Scikit Adaptation, for the convention of ``sample_domain``.

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> model = AdaptedRegressor(LinearRegression())
    >>> model.fit([[0.0], [1.0], [2.0]], [1.0, 3.0, np.nan], [0, 0, -1]).coef_.round().tolist()
    [2.0]
    """

    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """A number for each row."""
        return self._call("predict", X, sample_domain)

    def _as_numbers(
        self, y: np.ndarray, is_source: np.ndarray, sample_domain: ArrayLike | None
    ) -> tuple[np.ndarray, np.ndarray]:
        numbers = y.astype(np.float64)
        shown = ~np.isnan(numbers) if self.sees == "some labels" else is_source
        return np.where(shown, numbers, np.nan), shown
