"""The eigenproblems of SLPP and LDA, built from class sums, and their exact solutions."""

from dataclasses import dataclass

import numpy as np
import scipy.linalg
import scipy.sparse
from numpy.typing import DTypeLike

from zsda_core.subspace._solver.blas import add_gram, chunks, product
from zsda_core.subspace._solver.scatter import SourceScatter

Eigenpairs = tuple[np.ndarray, np.ndarray]
"""Eigenvalues, largest first, and their vectors as columns."""


def class_sums(
    rows: np.ndarray, labels: np.ndarray, n_classes: int, index: np.ndarray | None = None
) -> np.ndarray:
    """The sum of ``rows[index]`` in each class, of shape (n_classes, n_features)."""
    index = np.arange(len(rows)) if index is None else index
    members = scipy.sparse.csr_array(
        (np.ones(len(index), rows.dtype), (labels, index)), shape=(n_classes, len(rows))
    )
    return np.asarray(members @ rows, dtype=np.float64)


@dataclass(frozen=True)
class Problem:
    """``(N Nᵀ − shift · I) p = (λ − shift) B p``, on the rows ``rows[index]``.

    ``B`` is the identity plus each class's scatter about its mean times that class's weight, and
    ``between`` is ``N``. With the class sizes as weights, the class sums as ``N`` and a shift of
    1, this is Eq. 5, whose n × n matrices are thus never formed. With unit weights and no shift
    it is LDA under the same ridge. ``stored`` may hold the scatters of the first of the rows.
    """

    rows: np.ndarray
    index: np.ndarray
    labels: np.ndarray
    means: np.ndarray
    weights: np.ndarray
    between: np.ndarray
    shift: float
    stored: SourceScatter | None

    @classmethod
    def of(
        cls,
        projection: str,
        rows: np.ndarray,
        index: np.ndarray,
        labels: np.ndarray,
        stored: SourceScatter | None = None,
    ) -> "Problem":
        counts = np.bincount(labels).astype(np.float64)
        sums = class_sums(rows, labels, len(counts), index)
        means = sums / counts[:, None]
        if projection == "slpp":
            return cls(rows, index, labels, means, counts, sums.T, 1.0, stored)
        spread = np.sqrt(counts)[:, None] * (means - sums.sum(axis=0) / len(index))
        return cls(rows, index, labels, means, np.ones_like(counts), spread.T, 0.0, stored)

    def within(self, dtype: DTypeLike) -> np.ndarray:
        """The lower triangle of ``B``. Rows are centred first, so nothing large cancels."""
        width, index, labels = self.rows.shape[1], self.index, self.labels
        if self.stored is None or dtype != self.rows.dtype:
            total = np.zeros((width, width), dtype, order="F")
        else:
            total = self.stored.weighted(self.weights)
            # The stored scatters are about the sources' own class means.
            sizes = np.sqrt(self.weights * self.stored.counts)[:, None]
            add_gram(total, (sizes * (self.stored.means - self.means)).astype(dtype))
            index, labels = index[self.stored.n_rows :], labels[self.stored.n_rows :]
        total[np.diag_indices(width)] += 1
        means, scales = self.means.astype(dtype), np.sqrt(self.weights).astype(dtype)
        for chunk in chunks(len(index)):
            block = self.rows[index[chunk]].astype(dtype, copy=False)
            block -= means[labels[chunk]]
            block *= scales[labels[chunk], None]
            add_gram(total, block)
        return total

    @property
    def negligible(self) -> float:
        """The size of an eigenvalue that is zero but for rounding, given rows of unit length."""
        return 1e-13 * float(self.weights[self.labels].sum())


def solve_dense(problem: Problem, n_pairs: int) -> Eigenpairs:
    """The leading pairs from LAPACK in float64, scaled so that ``Pᵀ B P = I``."""
    width = problem.rows.shape[1]
    left = product(problem.between, problem.between.T)
    left[np.diag_indices(width)] -= problem.shift
    # For a large share of the pairs, it is quicker to find them all.
    wanted = (width - n_pairs, width - 1) if 8 * n_pairs < width else None
    values, vectors = scipy.linalg.eigh(
        left,
        problem.within(np.float64),
        subset_by_index=wanted,
        overwrite_a=True,
        overwrite_b=True,
        check_finite=False,
    )
    return values[::-1][:n_pairs] + problem.shift, vectors[:, ::-1][:, :n_pairs]


def solve_low_rank(problem: Problem, n_pairs: int) -> Eigenpairs:
    """The leading pairs where there is no shift: they lie in the span of ``B⁻¹ N``."""
    within = problem.within(problem.rows.dtype)
    factor = scipy.linalg.cholesky(within, lower=True, overwrite_a=True, check_finite=False)
    whitened = scipy.linalg.solve_triangular(factor, problem.between, lower=True)
    directions, spreads, _ = scipy.linalg.svd(whitened, full_matrices=False)
    vectors = scipy.linalg.solve_triangular(factor, directions[:, :n_pairs], lower=True, trans="T")
    return spreads[:n_pairs] ** 2, vectors
