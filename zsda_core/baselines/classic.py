"""1-NN, SVM and LDA on all labelled rows, whatever their domain: no alignment of their own."""

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.svm import LinearSVC

from zsda_core.subspace._solver.blas import chunks
from zsda_core.subspace.base import DomainClassifier, TrainingData
from zsda_core.subspace.recognition import distances, normalise
from zsda_core.subspace.slpp import SLPPClassifier
from zsda_core.validation import check_number


class NearestNeighbourClassifier(DomainClassifier):
    """The label of the nearest labelled row, after the ℓ2 normalisation of Eq. 1.

    The method is its rows, so a model file holds them all, normalised.

    Parameters
    ----------
    preprocessing : {"auto", "none", "l2", "standardise"}, default="auto"
    """

    def __init__(self, *, preprocessing: str = "auto") -> None:
        self.preprocessing = preprocessing

    def _learn(self, data: TrainingData) -> None:
        rows, labels, _ = self._labelled_rows(data, np.float64)
        self.class_rows_ = [rows[labels == label] for label in range(len(self.classes_))]

    def _class_scores(self, X: np.ndarray) -> np.ndarray:
        rows = normalise(X, self.preprocessor_, np.float64)
        nearest = np.empty((len(rows), len(self.classes_)))
        for chunk in chunks(len(rows)):
            for label, members in enumerate(self.class_rows_):
                nearest[chunk, label] = distances(rows[chunk], members).min(axis=1)
        return np.exp(-nearest)

    def _state(self) -> dict[str, Any]:
        return {"class_rows": self.class_rows_}

    def _restore(self, state: dict[str, Any]) -> None:
        self.class_rows_ = state["class_rows"]
        if [rows.shape[1:] for rows in self.class_rows_] != [(self.n_features_in_,)] * len(
            self.classes_
        ):
            raise ValueError("its rows do not match its classes and features")


class SVMClassifier(DomainClassifier):
    """A linear one-against-the-rest support vector machine on the ℓ2-normalised labelled rows.

    Parameters
    ----------
    C : float, default=1.0
        The weight of the squared hinge loss against the ridge.
    preprocessing : {"auto", "none", "l2", "standardise"}, default="auto"
    """

    def __init__(self, C: float = 1.0, *, preprocessing: str = "auto") -> None:
        self.C = C
        self.preprocessing = preprocessing

    def _learn(self, data: TrainingData) -> None:
        check_number("C", self.C, positive=True)
        rows, labels, _ = self._labelled_rows(data, np.float64)
        # The dual solver draws from a generator that all threads share; the primal draws nothing.
        svm = LinearSVC(C=self.C, dual=False, random_state=0).fit(rows, labels)
        self.coef_, self.intercept_ = svm.coef_, svm.intercept_
        if len(self.classes_) == 2:
            self.coef_ = np.vstack([-svm.coef_, svm.coef_])
            self.intercept_ = np.hstack([-svm.intercept_, svm.intercept_])

    def _class_scores(self, X: np.ndarray) -> np.ndarray:
        margins = normalise(X, self.preprocessor_, np.float64) @ self.coef_.T + self.intercept_
        return np.asarray(softmax(margins, axis=1))

    def _state(self) -> dict[str, Any]:
        return {"coef": self.coef_, "intercept": self.intercept_}

    def _restore(self, state: dict[str, Any]) -> None:
        self.coef_, self.intercept_ = state["coef"], state["intercept"]
        if not self.coef_.shape[:-1] == self.intercept_.shape == self.classes_.shape:
            raise ValueError("its weights do not match its classes")


class LDAClassifier(SLPPClassifier):
    """Algorithm 1 with regularised LDA in the place of SLPP, and the same parameters.

    The ridge is that of Eq. 4, the identity. There is at most one component fewer than classes.
    """

    _projection = "lda"
