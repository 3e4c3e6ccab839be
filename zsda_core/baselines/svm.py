"""A linear SVM on all labelled rows, whatever their domain: no alignment."""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np
from scipy.special import softmax
from sklearn.svm import LinearSVC

from zsda_core.fitting import TrainingData
from zsda_core.learned import Array
from zsda_core.subspace.recognition import normalise
from zsda_core.subspace.unit_rows import UnitRowClassifier
from zsda_core.validation import check_number


@dataclass(eq=False, repr=False)
class SVMClassifier(UnitRowClassifier):
    """A linear one-against-the-rest support vector machine on the ℓ2-normalised labelled rows.

    Parameters
    ----------
    C : float, default=1.0
        The weight of the squared hinge loss against the ridge.
    preprocessing : {"auto", "none", "l2", "standardise"}, default="auto"

    References
    ----------
    Wang, Bu and Breckon (2019), section V-C.
    """

    C: float = 1.0
    _: KW_ONLY
    preprocessing: str = "auto"

    _learned: ClassVar = {"coef": Array("classes features"), "intercept": Array("classes")}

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
