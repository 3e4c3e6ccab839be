"""Matrix products through SciPy's BLAS.

NumPy and SciPy each ship a BLAS with a thread pool of its own, and a pool keeps spinning for a
while after every call. A fit needs SciPy's factorisations, so it takes its products there too.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import get_blas_funcs

_CHUNK_ROWS = 1024


def chunks(n_rows: int) -> Iterator[slice]:
    """Slices that keep a temporary copy of the rows small."""
    return (slice(start, start + _CHUNK_ROWS) for start in range(0, n_rows, _CHUNK_ROWS))


def product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """``left @ right`` in Fortran order, without a copy of an operand in either order."""
    gemm = get_blas_funcs("gemm", (left, right))
    flip_left, flip_right = not left.flags.f_contiguous, not right.flags.f_contiguous
    return gemm(
        1.0,
        left.T if flip_left else left,
        right.T if flip_right else right,
        trans_a=flip_left,
        trans_b=flip_right,
    )


def add_gram(total: np.ndarray, rows: np.ndarray) -> None:
    """Add ``rows.T @ rows`` to the lower triangle of ``total``, which is in Fortran order."""
    syrk = get_blas_funcs("syrk", (total,))
    syrk(1.0, rows.T, beta=1.0, c=total, lower=True, overwrite_c=True)
