"""Linear discriminant analysis as Wang, Bu and Breckon's code has it, with no ridge."""

import numpy as np
import scipy.linalg

# With fewer rows than features the total scatter is singular, and many directions separate the
# classes perfectly. This share of its mean diagonal entry settles which of them are taken, and
# is far too small to change any other solution.
_TIE_BREAKER = 1e-9


def discriminants(X: np.ndarray, y: np.ndarray, d: int) -> tuple[np.ndarray, np.ndarray]:
    """The ``d`` leading solutions of S_b p = λ S_t p, for rows ``X`` and class indices ``y``.

    S_b is the scatter between the classes' means, and S_t the total scatter. Gives λ, largest
    first, and the directions p as columns of length 1.
    """
    centred = X - X.mean(axis=0, dtype=np.float64)
    total = centred.T @ centred
    total[np.diag_indices_from(total)] += _TIE_BREAKER * (total.diagonal().mean() or 1)
    # S_b = M Mᵀ, with a column of M for each class. So every p with λ > 0 is S_t⁻¹ M v, where v
    # solves the small problem Mᵀ S_t⁻¹ M v = λ v.
    M = np.column_stack(
        [centred[y == c].sum(axis=0) / np.sqrt(size) for c, size in enumerate(np.bincount(y))]
    )
    solved = scipy.linalg.cho_solve(scipy.linalg.cho_factor(total, overwrite_a=True), M)
    values, vectors = scipy.linalg.eigh(M.T @ solved)
    directions = solved @ vectors[:, ::-1][:, :d]
    lengths = np.linalg.norm(directions, axis=0)
    return values[::-1][:d], directions / np.where(lengths > 0, lengths, 1)
