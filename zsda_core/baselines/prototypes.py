"""MR and BiDiLEL: zero-shot learners that know a class only by the mean of its source rows."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg

from zsda_core.preprocessing import unit_rows
from zsda_core.subspace._solver.problem import Problem, class_sums
from zsda_core.subspace._solver.solver import Solver, working_dtype
from zsda_core.subspace.base import (
    DomainClassifier,
    LabelledRows,
    TrainingData,
    check_solver_settings,
)
from zsda_core.subspace.recognition import distances, normalise
from zsda_core.subspace.slpp import SLPPClassifier, learn_subspace
from zsda_core.validation import check_number


class _KnownClasses(NamedTuple):
    """The labelled target rows, whose ``labels`` index ``known``, and every class's prototype."""

    rows: np.ndarray
    labels: np.ndarray
    known: np.ndarray
    prototypes: np.ndarray

    @classmethod
    def of(cls, labelled: LabelledRows, method: str) -> "_KnownClasses":
        rows, labels, n_source = labelled
        known, target_labels = np.unique(labels[n_source:], return_inverse=True)
        if len(known) < 2:
            raise ValueError(
                f"{method} learns from labelled target rows of at least two classes, and there "
                f"are such rows of {len(known)}. Make more classes known, or use SLPPClassifier."
            )
        sums = class_sums(rows[:n_source], labels[:n_source], labels.max() + 1)
        return cls(rows[n_source:], target_labels, known, unit_rows(sums))


class ManifoldRidgeClassifier(DomainClassifier):
    """MR: ridge regression from target rows to their class's source mean, then the nearest mean.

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
    """

    def __init__(
        self, ridge: float = 0.01, manifold: float = 0.01, *, preprocessing: str = "auto"
    ) -> None:
        self.ridge = ridge
        self.manifold = manifold
        self.preprocessing = preprocessing

    def _learn(self, data: TrainingData) -> None:
        check_number("ridge", self.ridge, positive=True)
        check_number("manifold", self.manifold)
        rows, labels, self.known_, self.prototypes_ = _KnownClasses.of(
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

    def _state(self) -> dict[str, Any]:
        return {"coef": self.coef_, "prototypes": self.prototypes_, "known": self.known_}

    def _restore(self, state: dict[str, Any]) -> None:
        self.coef_, self.prototypes_ = state["coef"], state["prototypes"]
        self.known_ = state["known"]
        n_classes = len(self.classes_)
        if self.prototypes_.shape != (n_classes, self.n_features_in_) or (
            self.known_.size > n_classes
        ):
            raise ValueError("its prototypes do not match its classes and features")


class BiDiLELClassifier(SLPPClassifier):
    """BiDiLEL, as Wang, Bu and Breckon ran it. It has the parameters of ``SLPP``.

    SLPP on the labelled target rows alone places the known classes. A least-squares linear map
    from their source means to those places then puts the unseen classes among them.
    """

    def _learn(self, data: TrainingData) -> None:
        check_solver_settings(self.n_components, self.solver, self.device)
        labelled = self._labelled_rows(data, working_dtype(self.solver, data.X.shape[1]))
        rows, labels, known, prototypes = _KnownClasses.of(labelled, "BiDiLEL")
        solver = Solver(rows, "slpp", self.solver, self.device)
        subspace = learn_subspace(rows, labels, solver, self.n_components, self.preprocessor_)
        places = prototypes @ scipy.linalg.lstsq(prototypes[known], subspace.class_means)[0]
        places[known] = subspace.class_means
        self.subspace_ = replace(subspace, class_means=unit_rows(places))
