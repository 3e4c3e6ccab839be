"""Any scikit-learn or SKADA estimator, behind the interface that zsda's own estimators have."""

import inspect
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.metaestimators import available_if

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.fitting import DomainEstimator, TrainingData
from zsda_core.predicting import Classifier, Regressor
from zsda_core.raw_frames import takes_raw_frames
from zsda_core.validation import DomainNames, are_names, class_indices, is_masked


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


@dataclass(eq=False, repr=False)
class Adapter(DomainEstimator):
    """Gives ``estimator`` as much of the target as ``sees`` allows, in the form that it takes."""

    estimator: Any
    sees: str = "nothing"

    _checks: ClassVar = {"ensure_all_finite": False}

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        domain_names: DomainNames = None,
    ) -> Self:
        """Fit a clone of ``estimator``. Rows with a negative ``sample_domain`` are the target's."""
        data = self._read(X, y, sample_domain, domain_names)
        # SKADA takes arrays only, and -1 or NaN for a row without a label.
        self._masks = self.sees == "unlabelled rows" or takes_domains(self.estimator, "fit")
        numbers, shown = self._as_numbers(data)
        takes_all_rows = self._masks and self.sees != "nothing"
        rows = np.arange(len(data.X)) if takes_all_rows else np.flatnonzero(shown)
        if self._masks:
            given = data.X[rows], numbers[rows]
        else:
            # Through a list, since numbers that stood beside a None are still Python objects.
            given = _safe_indexing(X, rows), np.array(data.y[rows].tolist())
        estimator = clone(self.estimator)
        call(estimator, "fit", *given, sample_domain=data.codes[rows])
        self._codes = {name: min(code, -code - 1) for code, name in data.names.items()}
        self.estimator_, self.preprocessor_ = estimator, Preprocessor("none")
        return self

    def _as_numbers(self, data: TrainingData) -> tuple[np.ndarray, np.ndarray]:
        """The labels as SKADA takes them, and the mask of those that the estimator may see."""
        if data.classes is None:
            numbers, mask = data.y.astype(np.float64), np.nan
            has_label = ~np.isnan(numbers)
        else:
            numbers, mask = class_indices(data.y, data.classes), -1
            has_label = ~is_masked(data.y, data.classes) & (numbers >= 0)
        shown = has_label if self.sees == "some labels" else data.codes >= 0
        return np.where(shown, numbers, mask), shown

    def _call(self, method: str, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        table = self._check_rows(X)
        # Without a sample_domain, the rows are of one target.
        codes = np.full(len(table), -1) if sample_domain is None else np.asarray(sample_domain)
        if are_names(codes):
            codes = self._as_targets(codes)
        rows = table if self._masks else X
        return np.asarray(call(self.estimator_, method, rows, sample_domain=codes))

    def _as_targets(self, names: np.ndarray) -> np.ndarray:
        """A negative code for each name: that of ``pack``, or for a new domain an unused one."""
        unused = min(self._codes.values()) - 1 - pd.factorize(names)[0]
        return np.array(list(map(self._codes.get, names, unused)))

    def __getattr__(self, name: str) -> Any:
        """What the estimator has learned, such as ``coef_``."""
        learned = name.endswith("_") and not name.startswith("_")
        if learned and "estimator_" in vars(self):
            return getattr(self.estimator_, name)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")


class AdaptedClassifier(Classifier, Adapter):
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

    @takes_raw_frames
    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """One of ``classes_`` for each row."""
        predicted = self._call("predict", X, sample_domain)
        return self.classes_[predicted.astype(int)] if self._masks else predicted

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    @takes_raw_frames
    def predict_proba(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """Probabilities of shape (n_rows, n_classes), in the order of ``classes_``."""
        return self._call("predict_proba", X, sample_domain)


class AdaptedRegressor(Regressor, Adapter):
    """``AdaptedClassifier`` for a regressor.

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> model = AdaptedRegressor(LinearRegression())
    >>> model.fit([[0.0], [1.0], [2.0]], [1.0, 3.0, np.nan], [0, 0, -1]).coef_.round().tolist()
    [2.0]
    """

    @takes_raw_frames
    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """A number for each row."""
        return self._call("predict", X, sample_domain)
