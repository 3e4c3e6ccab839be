"""MR: manifold-regularised ridge regression, a zero-shot learner."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

import numpy as np
import scipy.linalg

from zsda_core.baselines.prototypes import KnownClasses
from zsda_core.encoding.scaling import unit_rows
from zsda_core.fitting import TrainingData
from zsda_core.learned import Array
from zsda_core.subspace._solver.problem import Problem
from zsda_core.subspace.recognition import distances, normalise
from zsda_core.subspace.unit_rows import UnitRowClassifier
from zsda_core.validation import check_number


@dataclass(eq=False, repr=False)
class ManifoldRidgeClassifier(UnitRowClassifier):
    """MR: ridge regression from target rows to their class's source mean, then the nearest mean.

    The class means are over the source rows. The paper's authors take the labelled target rows
    into them too.

    Parameters
    ----------
    ridge : float, default=0.01
        The weight of the squared coefficients.
    manifold : float, default=0.01
        The weight of the graph Laplacian that joins all labelled target rows of one class.
    preprocessing : {"auto", "none", "l2", "standardise"}, default="auto"

    Attributes
    ----------
    coef_ : array of shape (n_features, n_known)
        A row is mapped to ``row @ coef_ @ prototypes_[known_]``.
    prototypes_ : array of shape (n_classes, n_features)
        The ℓ2-normalised source class means.
    known_ : array of shape (n_known,)
        The indices into ``classes_`` of the classes with labelled target rows.

    References
    ----------
    Wang, Bu and Breckon (2019), section V-C.
    """

    ridge: float = 0.01
    manifold: float = 0.01
    _: KW_ONLY
    preprocessing: str = "auto"

    _learned: ClassVar = {
        "coef": Array("features known"),
        "prototypes": Array("classes features"),
        "known": Array("known", "i"),
    }

    def _learn(self, data: TrainingData) -> None:
        check_number("ridge", self.ridge, positive=True)
        check_number("manifold", self.manifold)
        rows, labels, self.known_, self.prototypes_ = KnownClasses.of(
            self._labelled_rows(data, np.float64), "MR"
        )
        # SLPP's matrices serve: B is X L Xᵀ + I, and the class sums are Xᵀ times one-hot labels.
        graph = Problem.of("slpp", rows, np.arange(len(rows)), labels)
        normal = rows.T @ rows + self.manifold * graph.within(np.float64)
        normal[np.diag_indices_from(normal)] += self.ridge - self.manifold
        factor = scipy.linalg.cho_factor(normal, lower=True, overwrite_a=True)
        self.coef_ = scipy.linalg.cho_solve(factor, graph.between)

    def _class_scores(self, X: np.ndarray) -> np.ndarray:
        shares = normalise(X, self.preprocessor_, np.float64) @ self.coef_
        mapped = unit_rows(shares @ self.prototypes_[self.known_])
        return np.exp(-distances(mapped, self.prototypes_))

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if len(self.known_) > len(self.classes_):
            raise ValueError("its prototypes do not match its classes")
