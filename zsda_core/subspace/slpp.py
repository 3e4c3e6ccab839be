"""Supervised locality preserving projection, as a transformer and as Algorithm 1."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from zsda_core.preprocessing import Preprocessor
from zsda_core.subspace._solver.solver import Solver, working_dtype
from zsda_core.subspace.base import (
    DomainClassifier,
    DomainEstimator,
    TrainingData,
    check_solver_settings,
)
from zsda_core.subspace.recognition import Subspace, place_classes


def learn_subspace(
    rows: np.ndarray, labels: np.ndarray, solver: Solver, n_components: int, scaling: Preprocessor
) -> Subspace:
    """The subspace of unit rows that are all labelled, as in Algorithm 1."""
    solution = solver.solve(np.arange(len(rows)), labels, n_components)
    return place_classes(rows, labels, solution, scaling)[0]


class SubspaceTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, DomainEstimator):
    """An estimator whose fitted state is a ``Subspace``."""

    subspace_: Subspace

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "subspace_")

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The centred, ℓ2-normalised projection (Eqs. 6 to 8).

        Returns
        -------
        array of shape (n_rows, n_components_)
        """
        table = self._check_rows(X)
        return self.subspace_.transform(table)

    @property
    def components_(self) -> np.ndarray:
        return self.subspace_.components

    @property
    def eigenvalues_(self) -> np.ndarray:
        return self.subspace_.eigenvalues

    @property
    def class_means_(self) -> np.ndarray:
        return self.subspace_.class_means

    @property
    def n_components_(self) -> int:
        return len(self.subspace_.components)

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def _state(self) -> dict[str, Any]:
        return self.subspace_.state()

    def _restore(self, state: dict[str, Any]) -> None:
        self.subspace_ = Subspace(self.preprocessor_, **state)
        self.subspace_.check_shapes(self.n_features_in_, len(self.classes_))


class SubspaceClassifier(DomainClassifier, SubspaceTransformer):
    """Predicts the nearest class mean in its subspace (Eq. 9)."""

    def _class_scores(self, X: np.ndarray) -> np.ndarray:
        return self.subspace_.class_scores(self.subspace_.transform(X))


class SLPP(SubspaceTransformer):
    """The projection that draws rows of one class together, whatever their domain (Eq. 5).

    Parameters
    ----------
    n_components : int, default=128
        The dimension d. It is clipped to the rank of the labelled rows.
    solver : {"auto", "dense"}, default="auto"
        ``"auto"`` picks the fastest way and checks its result. ``"dense"`` is LAPACK in float64.
    preprocessing : {"auto", "none", "l2", "standardise"}, default="auto"
        Applied before the ℓ2 normalisation of Eq. 1, which always takes place.
    device : str, default="cpu"
        ``"cuda"`` solves on a GPU.

    Attributes
    ----------
    components_ : array of shape (n_components_, n_features)
        The transpose of P, scaled so that ``Pᵀ (X L Xᵀ + I) P = I``.
    eigenvalues_ : array of shape (n_components_,)
    class_means_ : array of shape (n_classes, n_components_)
    n_components_ : int
    classes_ : array of shape (n_classes,)
        The labels of the source rows.

    References
    ----------
    Wang, Bu and Breckon (2019), "Unifying Unsupervised Domain Adaptation and Zero-Shot Visual
    Recognition", section IV-B.

    Examples
    --------
    >>> X = [[1.0, 0.1, 0.0], [1.0, 0.0, 0.2], [0.1, 1.0, 0.0], [0.0, 1.0, 0.3]]
    >>> SLPP(n_components=2).fit(X, ["a", "a", "b", "b"]).transform(X).shape
    (4, 2)
    """

    _projection = "slpp"

    def __init__(
        self,
        n_components: int = 128,
        *,
        solver: str = "auto",
        preprocessing: str = "auto",
        device: str = "cpu",
    ) -> None:
        self.n_components = n_components
        self.solver = solver
        self.preprocessing = preprocessing
        self.device = device

    def _learn(self, data: TrainingData) -> None:
        check_solver_settings(self.n_components, self.solver, self.device)
        rows, labels, _ = self._labelled_rows(data, working_dtype(self.solver, data.X.shape[1]))
        solver = Solver(rows, self._projection, self.solver, self.device)
        self.subspace_ = learn_subspace(rows, labels, solver, self.n_components, self.preprocessor_)


class SLPPClassifier(SubspaceClassifier, SLPP):
    """Algorithm 1: the nearest class mean in the SLPP subspace of all labelled rows.

    Target labels count, unless they are masked (NaN, None, an empty string or -1). Parameters and
    attributes are those of ``SLPP``.

    References
    ----------
    Wang, Bu and Breckon (2019), "Unifying Unsupervised Domain Adaptation and Zero-Shot Visual
    Recognition", Algorithm 1.

    Examples
    --------
    >>> X = [[1.0, 0.1], [0.1, 1.0], [1.0, 0.4], [0.5, 1.0]]
    >>> model = SLPPClassifier().fit(X, ["a", "b", "a", ""], sample_domain=[0, 0, -1, -1])
    >>> model.predict([[0.5, 1.0]]).tolist()
    ['b']
    """
