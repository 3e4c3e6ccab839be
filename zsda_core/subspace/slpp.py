"""Supervised locality preserving projection, as a transformer and as Algorithm 1."""

import re
import warnings
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.fitting import TrainingData
from zsda_core.subspace._solver.solver import Solver, working_dtype
from zsda_core.subspace.centring import balancing_offset, resolve_centring
from zsda_core.subspace.recognition import Subspace, place_classes
from zsda_core.subspace.self_check import PoorFitWarning, poor_fit
from zsda_core.subspace.unit_rows import UnitRowClassifier, UnitRowEstimator
from zsda_core.validation import DomainNames, check_choice, check_count


@dataclass(eq=False, repr=False)
class SubspaceTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, UnitRowEstimator):
    """An estimator whose fitted state is a ``Subspace``. ``SLPP`` describes its parameters."""

    n_components: int = 128
    _: KW_ONLY
    solver: str = "auto"
    preprocessing: str = "auto"
    centring: str = "auto"
    device: str = "cpu"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "subspace_")

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The centred, ℓ2-normalised projection (Eqs. 6 to 8): (n_rows, n_components_)."""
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

    def _read(
        self, X: ArrayLike, y: ArrayLike, sample_domain: ArrayLike | None, names: DomainNames
    ) -> TrainingData:
        data = super()._read(X, y, sample_domain, names)
        check_count("n_components", self.n_components)
        check_choice("solver", self.solver, ("auto", "dense"))
        if not isinstance(self.device, str) or not re.fullmatch(r"cpu|cuda(:\d+)?", self.device):
            raise ValueError(
                f'device must be "cpu", "cuda" or such as "cuda:1"; got {self.device!r}.'
            )
        self.centring_ = resolve_centring(self.centring, data.labels)
        return data

    def _balance(
        self, scaling: Preprocessor, X: np.ndarray, rows: np.ndarray, labels: np.ndarray
    ) -> Preprocessor:
        if self.centring_ == "paper":
            return scaling
        return scaling.moved(balancing_offset(X, labels, rows))

    def _warn_of_poor_fit(self, data: TrainingData) -> None:
        if message := poor_fit(self.subspace_, data.X, data.source, data.labels):
            warnings.warn(message, PoorFitWarning, stacklevel=2)

    def _state(self) -> dict[str, Any]:
        return self.subspace_.state() | {"centring": self.centring_}

    def _restore(self, state: dict[str, Any]) -> None:
        self._restore_centring(state)
        self.subspace_: Subspace = Subspace(self.preprocessor_, **state)
        self.subspace_.check_shapes(self.n_features_in_, len(self.classes_))

    def _restore_centring(self, state: dict[str, Any]) -> None:
        if "centring" not in state:  # a file from before there was a choice
            self.centring = "paper"
        self.centring_ = state.pop("centring", "paper")
        check_choice("centring", self.centring_, ("paper", "balanced"))


class SubspaceClassifier(UnitRowClassifier, SubspaceTransformer):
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
    centring : {"auto", "paper", "balanced"}, default="auto"
        The paper centres on the mean of all rows, which scatters a class that holds most of them.
        ``"balanced"`` centres as if the classes were equally large, and ``"auto"`` does so where
        one source class is much larger than the others.
    device : str, default="cpu"
        ``"cuda"`` solves on a GPU.

    Attributes
    ----------
    components_ : array of shape (n_components_, n_features)
        The transpose of P, scaled so that ``Pᵀ (X L Xᵀ + I) P = I``.
    eigenvalues_ : array of shape (n_components_,)
    class_means_ : array of shape (n_classes, n_components_)
    n_components_ : int
    centring_ : {"paper", "balanced"}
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

    def _learn(self, data: TrainingData) -> None:
        rows, labels, _ = self._labelled_rows(data, working_dtype(self.solver, data.X.shape[1]))
        self.subspace_ = self._learn_subspace(rows, labels)
        self._warn_of_poor_fit(data)

    def _learn_subspace(self, rows: np.ndarray, labels: np.ndarray) -> Subspace:
        """Algorithm 1's subspace of unit rows that are all labelled."""
        solver = Solver(rows, self._projection, self.solver, self.device)
        solution = solver.solve(np.arange(len(rows)), labels, self.n_components)
        balanced = self.centring_ == "balanced"
        return place_classes(rows, labels, solution, self.preprocessor_, balanced=balanced)[0]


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
