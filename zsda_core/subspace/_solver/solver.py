"""Choosing how to solve for the projection, once for all the steps of a fit."""

from typing import NamedTuple

import numpy as np
import scipy.linalg

from zsda_core.subspace._solver.blas import product
from zsda_core.subspace._solver.iterative import pays_off, solve_iterative
from zsda_core.subspace._solver.problem import Eigenpairs, Problem, solve_dense, solve_low_rank
from zsda_core.subspace._solver.scatter import SourceScatter
from zsda_core.subspace.discriminants import discriminants

PROJECTIONS = ("slpp", "lda-paper", "lda")

# Up to this many features, float64 and the dense solver cost next to nothing.
_NARROW = 512


class Solution(NamedTuple):
    """Eigenvectors as rows: the wanted ones, and any further ones that were found on the way."""

    eigenvalues: np.ndarray
    components: np.ndarray
    solved_by: str
    spare: np.ndarray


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
        self._rows = rows
        self._stored: SourceScatter | None = None
        self._span: np.ndarray | None = None
        if self._fast and len(rows) < 0.75 * rows.shape[1]:
            self._span, triangle = scipy.linalg.qr(rows.T, mode="economic", check_finite=False)
            self._rows = np.ascontiguousarray(triangle.T)
        self._device_rows = None
        if device != "cpu":
            from zsda_core.subspace._solver.cuda import to_device

            self._device_rows = to_device(self._rows, device)

    def remember(self, labels: np.ndarray) -> None:
        """Prepare for many labellings that all begin with the first rows, under ``labels``."""
        rows = self._rows[: len(labels)]
        wanted = self._fast and self._device_rows is None and rows.dtype == np.float32
        if (
            wanted
            and self._projection != "lda-paper"
            and SourceScatter.pays_off(rows, labels.max() + 1)
        ):
            self._stored = SourceScatter(rows, labels)

    def solve(
        self,
        index: np.ndarray,
        labels: np.ndarray,
        n_components: int,
        previous: Solution | None = None,
    ) -> Solution:
        """The projection for ``rows[index]``, given that for a similar labelling, if any.

        Directions with a zero eigenvalue are arbitrary, and are left out.
        """
        problem = Problem.of(self._projection, self._rows, index, labels, self._stored)
        most = len(index) if self._projection == "slpp" else len(problem.means) - 1
        n_pairs = min(n_components, most, self._rows.shape[1])
        (values, vectors), solved_by = self._eigenpairs(problem, n_pairs, previous)
        kept = max(1, int(np.count_nonzero(values[:n_pairs] > problem.negligible)))
        vectors = vectors.astype(self._rows.dtype, copy=False)
        found = (vectors if self._span is None else product(self._span, vectors)).T
        signs = np.sign(found[np.arange(len(found)), np.abs(found).argmax(axis=1)])
        found = np.multiply(found, signs[:, None], order="C")
        return Solution(values[:kept], found[:kept], solved_by, found[n_pairs:])

    def _eigenpairs(
        self, problem: Problem, n_pairs: int, previous: Solution | None
    ) -> tuple[Eigenpairs, str]:
        if self._projection == "lda-paper":
            return discriminants(self._rows[problem.index], problem.labels, n_pairs), "low rank"
        if self._device_rows is not None:
            from zsda_core.subspace._solver.cuda import solve_on_device

            return solve_on_device(problem, self._device_rows, n_pairs), "cuda"
        if self._fast and self._projection == "lda":
            return solve_low_rank(problem, n_pairs), "low rank"
        width = self._rows.shape[1]
        if not (self._fast and width > _NARROW and pays_off(width, n_pairs, len(problem.means))):
            return solve_dense(problem, n_pairs), "dense"
        if pairs := solve_iterative(problem, n_pairs, self._start(previous)):
            return pairs, "iterative"
        return solve_dense(problem, n_pairs), "dense fall-back"

    def _start(self, previous: Solution | None) -> np.ndarray | None:
        if previous is None:
            return None
        columns = np.vstack([previous.components, previous.spare], dtype=np.float32).T
        return columns if self._span is None else product(self._span.T, columns)
