"""Each class's scatter of the source rows, kept so that later steps need not read those rows.

Eq. 5 weighs a class's scatter by the class's size, which grows with every selected target row.
So the sources' share of B changes at each step, but only as a weighted sum of fixed matrices.
"""

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from zsda_core.subspace._solver.blas import add_gram, chunks

_MOST_BYTES = 600e6
# Reading a stored matrix costs about as much as the scatter of this many rows.
_FEWEST_ROWS_A_CLASS = 16


class SourceScatter:
    """The packed triangles of the class scatters of ``rows``, with their means and sizes."""

    def __init__(self, rows: np.ndarray, labels: np.ndarray) -> None:
        self.n_rows, self._width = rows.shape
        self.counts = np.bincount(labels)
        self.means = np.empty((len(self.counts), self._width))
        self._packed = np.empty((len(self.counts), _triangle(self._width)), rows.dtype)
        square = np.empty((self._width, self._width), rows.dtype, order="F")
        pack = get_lapack_funcs("trttp", (square,))
        for label in range(len(self.counts)):
            members = np.flatnonzero(labels == label)
            parts = [members[chunk] for chunk in chunks(len(members))]
            total = sum(rows[part].sum(axis=0, dtype=np.float64) for part in parts)
            self.means[label] = total / len(members)
            square.fill(0)
            for part in parts:
                add_gram(square, rows[part] - self.means[label].astype(rows.dtype))
            self._packed[label] = pack(square, uplo="L")[0]

    @staticmethod
    def pays_off(rows: np.ndarray, n_classes: int) -> bool:
        size = n_classes * _triangle(rows.shape[1]) * rows.itemsize
        return size <= _MOST_BYTES and len(rows) >= _FEWEST_ROWS_A_CLASS * n_classes

    def weighted(self, weights: np.ndarray) -> np.ndarray:
        """The lower triangle of the weighted sum of the scatters, in Fortran order."""
        packed = get_blas_funcs("gemv", (self._packed,))(1.0, self._packed.T, weights)
        return np.asarray(get_lapack_funcs("tpttr", (packed,))(self._width, packed, uplo="L")[0])


def _triangle(width: int) -> int:
    return width * (width + 1) // 2
