"""Label-free preparation of frozen features for CAPLS: join them, shorten them, smooth them."""

from collections.abc import Sequence

import numpy as np
import scipy.linalg

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.encoding.scaling import unit_rows
from zsda_core.subspace._solver.blas import chunks
from zsda_core.validation import check_count

# For "capls-sp" on the result of ``join_features``. Like that function's defaults, it was chosen
# on Office-Caltech and the digits.
JOINED_SETTING = {"n_components": 64, "n_iter": 20, "preprocessing": "none"}


def join_features(
    datasets: Sequence[DomainDataset], n_features: int = 128, n_neighbours: int = 10
) -> DomainDataset:
    """One data set from one or several feature sets of the same rows. No label shapes it.

    Parameters
    ----------
    datasets : sequence of DomainDataset
        The same rows in the same order. Each set's rows are ℓ2-normalised and put side by side.
    n_features : int, default=128
        How many leading singular directions, of all domains' rows together, are kept.
    n_neighbours : int, default=10
        Each row then moves halfway to the mean of this many nearest rows of its own domain. The
        search takes time quadratic in a domain's rows; 0 leaves it out.
    """
    check_count("n_features", n_features, 1)
    check_count("n_neighbours", n_neighbours, 0)
    _check_same_rows(datasets)
    first = datasets[0]
    X = np.hstack([unit_rows(data.X) for data in datasets])
    X = unit_rows(_leading_directions(X, n_features))
    for rows in map(first.rows, first.domain_names):
        X[rows] = _smooth(X[rows], n_neighbours)
    names = " + ".join(data.name for data in datasets)
    details = ("row_ids", "ids_are_row_numbers", "groups", "attributes", "thumbnails", "sentences")
    kept = {name: getattr(first, name) for name in details}
    return DomainDataset(
        X, first.y, first.domain, first.labelled, first.task, name=f"{names}, joined", **kept
    )


def _check_same_rows(datasets: Sequence[DomainDataset]) -> None:
    if len(datasets) == 0:
        raise ValueError("Give at least one data set to join.")
    first = datasets[0]
    for data in datasets:
        if not (
            np.array_equal(data.domain, first.domain)
            and np.array_equal(data.y[data.labelled], first.y[first.labelled])
        ):
            raise ValueError(
                f"{first.name} and {data.name} differ in their rows' domains or labels. Only "
                "features of the same rows, in the same order, can be joined."
            )
        if not np.isfinite(data.X).all():
            raise ValueError(f"{data.name} holds NaN or infinity. Fill or drop those values.")


def _leading_directions(X: np.ndarray, n_features: int) -> np.ndarray:
    """The rows in the basis of their leading right singular vectors."""
    width = X.shape[1]
    if n_features >= width:
        return X
    _, vectors = scipy.linalg.eigh(X.T @ X, subset_by_index=(width - n_features, width - 1))
    return np.asarray(X @ vectors[:, ::-1])


def _smooth(X: np.ndarray, n_neighbours: int) -> np.ndarray:
    """Each unit row plus the mean of its nearest others, normalised again."""
    k = min(n_neighbours, len(X) - 1)
    if k == 0:
        return X
    smoothed = X.copy()
    for chunk in chunks(len(X)):
        similarity = X[chunk] @ X.T
        np.fill_diagonal(similarity[:, chunk], -np.inf)
        for neighbour in np.argpartition(similarity, -k, axis=1)[:, -k:].T:
            smoothed[chunk] += X[neighbour] / k
    return unit_rows(smoothed)
