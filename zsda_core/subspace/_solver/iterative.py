"""Eq. 5 in float32, by iteration from the previous step's solution.

With M the class sums and ``K = I − M Mᵀ``, Eq. 5 reads ``K p = (1 − λ) B p``, and its wanted
vectors are of two kinds. At most one a class has λ > 1: these *leading* vectors lie near
``B⁻¹ M``, and come from a short Krylov sequence. The *trailing* ones are the dominant vectors of
``K⁻¹ B``, and come from a Chebyshev filter. Rayleigh-Ritz joins the two, and the residuals decide
whether the result may be used.
"""

from typing import NamedTuple

import numpy as np
import scipy.linalg
from scipy.linalg.blas import dsyrk, dtrsm, snrm2, ssymm, ssyrk, strsm
from scipy.linalg.lapack import dpstrf

from zsda_core.subspace._solver.blas import product
from zsda_core.subspace._solver.problem import Eigenpairs, Problem

# The largest relative residuals that pass. The leading vectors tell the classes apart; the
# trailing ones add little but length to a projected row.
LEADING_TOLERANCE = 1e-3
TRAILING_TOLERANCE = 1e-2

_MOST_ROUNDS = 6
_KRYLOV_DEPTH = 3
_FILTER_DEGREE = 4
# Vectors beyond the wanted ones speed up the last of those. Some are random in every round, so
# that a direction which the start lacks altogether is still found.
_SPARE, _RANDOM = 20, 4
# In float32, an eigenvalue this near to 0 cannot be told from it, nor K from a singular matrix.
_NEAR_ZERO = 1e-2


def pays_off(n_features: int, n_pairs: int, n_classes: int) -> bool:
    """Whether the search space is a small enough part of the whole."""
    trailing = max(n_pairs - n_classes, 0) + _SPARE + _RANDOM
    return 2 * (trailing + _KRYLOV_DEPTH * n_classes) < n_features


def solve_iterative(problem: Problem, n_pairs: int, start: np.ndarray | None) -> Eigenpairs | None:
    """The ``n_pairs`` largest pairs and some spare ones, or None if they fail the checks.

    ``start`` is the columns that this function gave for a similar problem.
    """
    try:
        return _iterate(_Pencil(problem), n_pairs, start)
    except np.linalg.LinAlgError:
        return None


class _Pencil:
    """Products and solves with B and K."""

    def __init__(self, problem: Problem) -> None:
        directions, sizes, _ = scipy.linalg.svd(problem.between, full_matrices=False)
        self.directions, self.squares = directions.astype(np.float32), sizes**2
        # By Sylvester's law of inertia, exactly this many eigenvalues exceed 1.
        self.n_leading = int(np.count_nonzero(sizes > 1))
        if self.n_leading == 0 or np.abs(1 - self.squares).min() < _NEAR_ZERO:
            raise np.linalg.LinAlgError("The two kinds of eigenvector are not distinct.")
        self.within = problem.within(np.float32)
        self.factor, _ = scipy.linalg.cho_factor(self.within, lower=True, check_finite=False)
        self.rounding = np.finfo(np.float32).eps * snrm2(self.within.ravel("K"))

    def times_b(self, block: np.ndarray) -> np.ndarray:
        return np.asarray(ssymm(1.0, self.within, block, lower=True))

    def solve_b(self, block: np.ndarray) -> np.ndarray:
        return np.asarray(scipy.linalg.cho_solve((self.factor, True), block, check_finite=False))

    def times_k(self, block: np.ndarray) -> np.ndarray:
        return self._add_along_classes(block, -self.squares)

    def solve_k(self, block: np.ndarray) -> np.ndarray:
        return self._add_along_classes(block, self.squares / (1 - self.squares))

    def _add_along_classes(self, block: np.ndarray, weights: np.ndarray) -> np.ndarray:
        along = product(self.directions.T, block) * weights.astype(np.float32)[:, None]
        return np.asarray(block + product(self.directions, along))


class _Ritz(NamedTuple):
    """Approximate pairs, largest first, with ``images = B vectors``."""

    values: np.ndarray
    vectors: np.ndarray
    images: np.ndarray

    def part(self, first: int, stop: int) -> "_Ritz":
        return _Ritz(*(array[..., first:stop] for array in self))

    def scaled_images(self) -> np.ndarray:
        """The right-hand side of ``K p = (1 − λ) B p``."""
        return np.asarray(self.images * (1 - self.values).astype(np.float32))


def _iterate(pencil: _Pencil, n_pairs: int, start: np.ndarray | None) -> Eigenpairs | None:
    n_leading, n_kept = min(pencil.n_leading, n_pairs), n_pairs + _SPARE
    random = np.random.default_rng(0)
    seeds, leading = pencil.directions, pencil.directions[:, :0]
    trailing = leading if start is None else start[:, n_leading:n_kept]
    leading_done, trailing_done = False, n_leading == n_pairs
    for _ in range(_MOST_ROUNDS):
        blocks = [leading] if leading_done else [leading, *_krylov(pencil, seeds)]
        if not trailing_done:
            trailing = _pad(trailing, n_kept - n_leading + _RANDOM, random)
            trailing = _filter(pencil, trailing, n_pairs - n_leading)
        ritz = _rayleigh_ritz(pencil, np.hstack([*blocks, trailing]), n_kept)
        if len(ritz.values) < n_pairs or _too_rough(pencil, ritz.part(0, n_pairs)):
            return None
        seeds, leading_done = _check_leading(pencil, ritz.part(0, n_leading))
        trailing_done = _check_trailing(pencil, ritz.part(n_leading, n_pairs))
        if leading_done and trailing_done:
            return (ritz.values, ritz.vectors) if ritz.values[n_pairs - 1] > _NEAR_ZERO else None
        leading, trailing = ritz.vectors[:, :n_leading], ritz.vectors[:, n_leading:]
    return None


def _pad(block: np.ndarray, width: int, random: np.random.Generator) -> np.ndarray:
    extra = random.standard_normal((width - block.shape[1], len(block)), dtype=np.float32)
    return np.vstack([block.T, extra]).T


def _krylov(pencil: _Pencil, seeds: np.ndarray) -> list[np.ndarray]:
    blocks = [seeds]
    for _ in range(_KRYLOV_DEPTH):
        blocks.append(pencil.solve_b(_independent(blocks[-1])))
    return blocks[1:]


def _filter(pencil: _Pencil, block: np.ndarray, n_wanted: int) -> np.ndarray:
    """A Chebyshev polynomial of ``K⁻¹ B``, root by root, that damps what lies below the wanted."""
    image = pencil.solve_k(pencil.times_b(block))
    quotients = np.einsum("ij,ij->j", block, image) / np.einsum("ij,ij->j", block, block)
    cut = 0.8 * max(float(quotients[:n_wanted].min()), 0.0)
    roots = cut / 2 * (1 + np.polynomial.chebyshev.chebpts1(_FILTER_DEGREE))
    *others, first = roots.tolist()
    block = image - first * block
    for root in reversed(others):
        block = _orthonormal(block)
        block = pencil.solve_k(pencil.times_b(block)) - root * block
    return block


def _orthonormal(block: np.ndarray) -> np.ndarray:
    """Nearly orthonormal columns in the same order, so that the strongest do not swamp the rest."""
    gram = ssyrk(1.0, block, trans=True)
    gram[np.diag_indices_from(gram)] *= 1 + 1e-5  # keeps it definite through the rounding
    factor = scipy.linalg.cholesky(gram, check_finite=False)
    return np.asarray(strsm(1.0, factor, block, side=1))


def _independent(block: np.ndarray) -> np.ndarray:
    """An orthonormal basis of the span, by a pivoted Cholesky factor of the Gram matrix."""
    precise = block.astype(np.float64, order="F")
    gram = dsyrk(1.0, precise, trans=True)
    lengths = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1))
    factor, pivots, rank, _ = dpstrf(gram / np.outer(lengths, lengths), tol=1e-10)
    if rank == 0:
        raise np.linalg.LinAlgError("No independent column is left.")
    kept = pivots[:rank] - 1
    basis = dtrsm(1.0, factor[:rank, :rank] * lengths[kept], precise[:, kept], side=1)
    return np.asarray(basis, dtype=np.float32)


def _rayleigh_ritz(pencil: _Pencil, block: np.ndarray, n_kept: int) -> _Ritz:
    basis = _independent(block)
    images = pencil.times_b(basis)
    along = product(pencil.directions.T, basis).astype(np.float64)
    minus_k = product(along.T, along * pencil.squares[:, None]) - np.eye(basis.shape[1])
    values, mix = scipy.linalg.eigh(minus_k, product(basis.T, images), check_finite=False)
    mix = mix[:, ::-1][:, :n_kept].astype(np.float32)
    return _Ritz(values[::-1][:n_kept] + 1, product(basis, mix), product(images, mix))


def _too_rough(pencil: _Pencil, ritz: _Ritz) -> bool:
    """Whether the rounding of B to float32, which no residual shows, could matter."""
    longest = np.einsum("ij,ij->j", ritz.vectors, ritz.vectors).max()
    return not pencil.rounding * longest <= TRAILING_TOLERANCE


def _check_leading(pencil: _Pencil, ritz: _Ritz) -> tuple[np.ndarray, bool]:
    """The residuals, and whether each is small beside λ − 1 in the norm of ``B⁻¹``."""
    residuals = pencil.times_k(ritz.vectors) - ritz.scaled_images()
    sizes = np.linalg.norm(strsm(1.0, pencil.factor, residuals, lower=True), axis=0)
    return residuals, bool((sizes < LEADING_TOLERANCE * (ritz.values - 1)).all())


def _check_trailing(pencil: _Pencil, ritz: _Ritz) -> bool:
    """Whether ``(1 − λ) K⁻¹ B`` gives each vector back."""
    if len(ritz.values) == 0:
        return True
    sizes = np.linalg.norm(pencil.solve_k(ritz.scaled_images()) - ritz.vectors, axis=0)
    return bool((sizes < TRAILING_TOLERANCE * np.linalg.norm(ritz.vectors, axis=0)).all())
