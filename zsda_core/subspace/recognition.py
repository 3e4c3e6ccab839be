"""Recognition in a learned subspace: Eqs. 1 and 6 to 11, and structured prediction."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from scipy.special import softmax
from sklearn.utils.validation import check_array

from zsda_core.encoding.scaling import Preprocessor, unit_rows
from zsda_core.fitting import FLOATS
from zsda_core.subspace._solver.blas import chunks, product
from zsda_core.subspace._solver.problem import class_sums
from zsda_core.subspace._solver.solver import Solution
from zsda_core.subspace.centring import balancing_offset

_MOST_KMEANS_ROUNDS = 100


def normalise(
    X: np.ndarray, preprocessor: Preprocessor, dtype: DTypeLike, index: np.ndarray | None = None
) -> np.ndarray:
    """``X[index]``, preprocessed and then ℓ2-normalised (Eq. 1), with no other full-size copy."""
    index = np.arange(len(X)) if index is None else index
    rows = np.empty((len(index), X.shape[1]), dtype)
    for chunk in chunks(len(index)):
        block = X[index[chunk]].astype(np.result_type(X.dtype, dtype), copy=False)
        rows[chunk] = unit_rows(preprocessor.transform(block))
    return rows


def project(rows: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Eq. 6, in float64."""
    return product(components, rows.T).T.astype(np.float64, copy=False)


def distances(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Euclidean distances, of shape (n_points, n_centres)."""
    squares = -2 * product(centres, points.T).T
    squares += np.einsum("ij,ij->i", points, points)[:, None]
    squares += np.einsum("ij,ij->i", centres, centres)
    return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)


def cluster_means(points: np.ndarray, class_means: np.ndarray) -> np.ndarray:
    """The unit centres that k-means reaches from the class means. An empty cluster stays put."""
    centres, members = class_means.copy(), None
    for _ in range(_MOST_KMEANS_ROUNDS):
        nearest = distances(points, centres).argmin(axis=1)
        if members is not None and (nearest == members).all():
            break
        members, sizes = nearest, np.bincount(nearest, minlength=len(centres))[:, None]
        np.divide(class_sums(points, members, len(centres)), sizes, out=centres, where=sizes > 0)
    return unit_rows(centres)


@dataclass(frozen=True, eq=False, repr=False)
class Subspace:
    """A projection, and the places of the classes in it.

    Attributes
    ----------
    components : array of shape (d, n_features)
        The transpose of P.
    eigenvalues : array of shape (d,)
        λ of Eq. 5, largest first.
    centre : array of shape (d,)
        The mean that Eq. 7 subtracts.
    class_means : array of shape (n_classes, d)
        Eq. 10, ℓ2-normalised.
    cluster_means : array of shape (n_classes, d) or None
        The target's k-means centres, under structured prediction.
    solved_by : {"iterative", "dense", "dense fall-back", "low rank", "cuda"}
    """

    preprocessor: Preprocessor
    eigenvalues: np.ndarray
    components: np.ndarray
    solved_by: str
    centre: np.ndarray
    class_means: np.ndarray
    cluster_means: np.ndarray | None

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The centred, ℓ2-normalised projection (Eqs. 6 to 8), of shape (n_rows, d)."""
        table = check_array(X, dtype=FLOATS, input_name="X")
        if table.shape[1] != self.components.shape[1]:
            raise ValueError(
                f"X has {table.shape[1]} features, but the projection takes "
                f"{self.components.shape[1]}."
            )
        rows = normalise(table, self.preprocessor, self.components.dtype)
        return unit_rows(project(rows, self.components) - self.centre)

    def class_scores(self, points: np.ndarray) -> np.ndarray:
        """Eq. 11 for projected rows; with clusters, the larger of that and the same for them."""
        scores: np.ndarray = softmax(-distances(points, self.class_means), axis=1)
        if self.cluster_means is not None:
            scores = np.maximum(scores, softmax(-distances(points, self.cluster_means), axis=1))
        return scores

    def check_shapes(self, n_features: int, n_classes: int) -> None:
        """Refuse arrays from a model file that do not belong together."""
        d = len(self.eigenvalues)
        clusters = self.class_means if self.cluster_means is None else self.cluster_means
        arrays = (self.eigenvalues, self.centre, self.components, self.class_means, clusters)
        shapes = [(d,), (d,), (d, n_features), (n_classes, d), (n_classes, d)]
        if [array.shape for array in arrays] != shapes:
            raise ValueError("the arrays of its subspace differ in size")

    def state(self) -> dict[str, Any]:
        """The fields for a model file, which holds the preprocessor once, elsewhere."""
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name != "preprocessor"}


def place_classes(
    rows: np.ndarray,
    labels: np.ndarray,
    solution: Solution,
    preprocessor: Preprocessor,
    structured: bool = False,
    balanced: bool = False,
) -> tuple[Subspace, np.ndarray]:
    """The subspace centred on all unit ``rows``, of which the first carry ``labels``.

    Also returns the projections of the remaining rows, which ``structured`` clusters. With
    ``balanced``, the centre is moved as if the classes were equally large.
    """
    points = project(rows, solution.components)
    centre = points.mean(axis=0)
    if balanced:
        centre += balancing_offset(points[: len(labels)], labels)
    points = unit_rows(np.subtract(points, centre, out=points))
    labelled, others = points[: len(labels)], points[len(labels) :]
    means = unit_rows(class_sums(labelled, labels, labels.max() + 1))
    clusters = cluster_means(others, means) if structured else None
    eigenvalues, components, solved_by, _ = solution
    subspace = Subspace(preprocessor, eigenvalues, components, solved_by, centre, means, clusters)
    return subspace, others
