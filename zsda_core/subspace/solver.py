"""Choosing how to solve for the projection, once for all the steps of a fit."""

from typing import NamedTuple

import numpy as np
import scipy.linalg

from zsda_core.subspace.blas import product
from zsda_core.subspace.problem import Eigenpairs, Problem, solve_dense, solve_low_rank

# Up to this many features, float64 and the dense solver cost next to nothing.
_NARROW = 512


class Solution(NamedTuple):
    """``components`` has an eigenvector in each row. ``solved_by`` names the path taken."""

    eigenvalues: np.ndarray
    components: np.ndarray
    solved_by: str


def working_dtype(solver: str, n_features: int) -> type[np.floating]:
    """The precision in which rows and components are held."""
    return np.float32 if solver == "auto" and n_features > _NARROW else np.float64


class Solver:
    """Finds the projection for one labelling after another of the same unit rows.

    Where there are clearly fewer rows than features, ``"auto"`` works in the span of the rows.
    That is exact: every eigenvector with a non-zero eigenvalue lies there.
    """

    def __init__(self, rows: np.ndarray, projection: str, solver: str, device: str) -> None:
        self._projection, self._fast = projection, solver == "auto"
        self._rows, self._dtype = rows, rows.dtype
        self._span: np.ndarray | None = None
        if self._fast and len(rows) < 0.75 * rows.shape[1]:
            self._span, triangle = scipy.linalg.qr(rows.T, mode="economic", check_finite=False)
            self._rows = np.ascontiguousarray(triangle.T)
        self._device_rows = None
        if device != "cpu":
            from zsda_core.subspace.cuda import to_device

            self._device_rows = to_device(self._rows, device)

    def solve(
        self,
        index: np.ndarray,
        labels: np.ndarray,
        n_components: int,
        start: np.ndarray | None = None,
    ) -> Solution:
        """The projection for ``rows[index]``, given the components of a similar one, if any.

        Directions with a zero eigenvalue are arbitrary, and are left out.
        """
        problem = Problem.of(self._projection, self._rows, index, labels)
        most = len(index) if self._projection == "slpp" else len(problem.means) - 1
        n_pairs = min(n_components, most, self._rows.shape[1])
        (values, vectors), solved_by = self._eigenpairs(problem, n_pairs, start)
        kept = max(1, np.count_nonzero(values > problem.negligible))
        vectors = vectors[:, :kept].astype(self._dtype)
        components = (vectors if self._span is None else product(self._span, vectors)).T
        signs = np.sign(components[np.arange(kept), np.abs(components).argmax(axis=1)])
        return Solution(values[:kept], np.ascontiguousarray(components * signs[:, None]), solved_by)

    def _eigenpairs(
        self, problem: Problem, n_pairs: int, start: np.ndarray | None
    ) -> tuple[Eigenpairs, str]:
        if self._device_rows is not None:
            from zsda_core.subspace.cuda import solve_on_device

            return solve_on_device(problem, self._device_rows, n_pairs), "cuda"
        if self._fast and self._projection == "lda":
            return solve_low_rank(problem, n_pairs), "low rank"
        return solve_dense(problem, n_pairs), "dense"
