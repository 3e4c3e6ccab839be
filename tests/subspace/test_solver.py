"""Every fast path against the dense float64 solver."""

import numpy as np
import pytest
import scipy.linalg
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from zsda_core import CAPLS, SLPP
from zsda_core.encoding.scaling import unit_rows
from zsda_core.subspace._solver import iterative
from zsda_core.subspace._solver.problem import Problem, solve_dense, solve_low_rank
from zsda_core.subspace._solver.scatter import SourceScatter

WIDTH, N_ROWS = 120, 360


def awkward_problem(kind, seed, n_classes=4, projection="slpp"):
    random = np.random.default_rng(seed)
    labels = np.arange(N_ROWS) % n_classes
    noise = random.normal(size=(N_ROWS, WIDTH)) / np.arange(1, WIDTH + 1) ** 0.5
    X = noise + 0.4 * random.normal(size=(n_classes, WIDTH))[labels]
    if kind == "ill-conditioned":
        X *= np.logspace(0, -6, WIDTH)
    elif kind == "rank-deficient":
        X = X[:, :40] @ random.normal(size=(40, WIDTH))
    elif kind == "tied":
        # Two copies of one problem in separate columns and classes: each eigenvalue comes twice.
        half = X[: N_ROWS // 2, : WIDTH // 2]
        X = scipy.linalg.block_diag(half, half)
        labels = np.concatenate([labels[: N_ROWS // 2], labels[: N_ROWS // 2] + n_classes])
    elif kind == "lopsided":
        labels = np.minimum(np.arange(N_ROWS) // 3, n_classes - 1)
    return Problem.of(projection, unit_rows(X).astype(np.float32), np.arange(N_ROWS), labels)


def assert_solves(problem, pairs, n_pairs, paper):
    """Judged by the literal Eq. 5, in terms that hold even where eigenvalues tie."""
    A, B = paper.eq_5(problem.rows.astype(float), problem.labels)
    expected = scipy.linalg.eigvalsh(A, B)[::-1][:n_pairs]
    values, P = pairs[0][:n_pairs], pairs[1][:, :n_pairs].astype(float)
    assert_allclose(values[expected > 1], expected[expected > 1], rtol=1e-4)
    assert_allclose(values - 1, expected - 1, rtol=2e-3)
    assert_allclose(P.T @ B @ P, np.eye(n_pairs), atol=1e-3)
    assert_allclose(np.diag(P.T @ (A - B) @ P), expected - 1, rtol=2e-3)


@pytest.mark.parametrize("kind", ["plain", "ill-conditioned", "rank-deficient", "tied"])
@settings(max_examples=12)
@given(seed=st.integers(0, 10**6), n_pairs=st.integers(1, 24), n_classes=st.integers(2, 5))
def test_iteration_succeeds_and_agrees_with_dense(paper, kind, seed, n_pairs, n_classes):
    problem = awkward_problem(kind, seed, n_classes)
    pairs = iterative.solve_iterative(problem, n_pairs, None)
    assert pairs is not None
    assert_solves(problem, pairs, n_pairs, paper)


@given(
    kind=st.sampled_from(["ill-conditioned", "rank-deficient", "tied", "lopsided"]),
    seed=st.integers(0, 10**6),
    n_pairs=st.integers(1, 80),
)
def test_from_a_misleading_start_it_is_right_or_declines(paper, kind, seed, n_pairs):
    problem = awkward_problem(kind, seed)
    # Exact eigenvectors, so their residuals vanish; but a wanted one is missing.
    start = np.delete(solve_dense(problem, WIDTH)[1], n_pairs // 2, axis=1).astype(np.float32)
    if pairs := iterative.solve_iterative(problem, n_pairs, start):
        assert_solves(problem, pairs, n_pairs, paper)


def test_iteration_declines_more_pairs_than_the_rank():
    assert iterative.solve_iterative(awkward_problem("rank-deficient", 0), 41, None) is None


def test_iteration_declines_where_float32_cannot_hold_b():
    labels = np.arange(40_000) % 2
    X = np.random.default_rng(0).normal(size=(40_000, 10)) @ np.eye(10, 64)
    X[:, 20] = 0.1 * labels
    rows = unit_rows(X @ scipy.linalg.hadamard(64)).astype(np.float32)
    problem = Problem.of("slpp", rows, np.arange(40_000), labels)
    assert iterative.solve_iterative(problem, 3, None) is None


@pytest.fixture(scope="module")
def wide(shifted):
    X, y, domain = shifted(n_classes=5, n_features=540, n_source=350, n_target=200, noise=4)
    return X / np.arange(1, 541) ** 0.5, y, domain


@pytest.mark.parametrize("padding", [0, 400])
def test_a_whole_run_agrees_with_dense_also_in_the_span_of_the_rows(wide, padding):
    X, y, domain = wide
    X = np.pad(X, [(0, 0), (0, padding)])
    fast, dense = (CAPLS(16, 3, solver=name).fit(X, y, domain) for name in ("auto", "dense"))
    for step, exact in zip(fast.steps_, dense.steps_, strict=True):
        assert (step.solved_by, exact.solved_by) == ("iterative", "dense")
        assert_array_equal(step.pseudo_labels, exact.pseudo_labels)
        assert_allclose(step.confidence, exact.confidence, rtol=5e-3)


@pytest.mark.parametrize("tolerance", ["LEADING_TOLERANCE", "TRAILING_TOLERANCE"])
def test_a_failed_check_hands_over_to_dense(wide, monkeypatch, tolerance):
    monkeypatch.setattr(iterative, tolerance, 1e-12)
    fast, dense = (CAPLS(16, 1, solver=name).fit(*wide) for name in ("auto", "dense"))
    assert [step.solved_by for step in fast.steps_] == ["dense fall-back"] * 2
    assert_allclose(fast.components_, dense.components_, atol=1e-5)


def test_low_rank_data_fall_back_and_are_clipped(wide):
    X, y, _ = wide
    model = SLPP(16, preprocessing="none").fit(np.tile(X[:, :9], 60), y)
    assert (model.subspace_.solved_by, model.n_components_) == ("dense fall-back", 9)


@pytest.mark.parametrize("projection", ["slpp", "lda"])
def test_stored_scatters_give_the_same_matrix(projection):
    direct = awkward_problem("plain", 0, projection=projection)
    stored = SourceScatter(direct.rows[:150], direct.labels[:150])
    rows = direct.rows.copy()
    quick = Problem.of(projection, rows, direct.index, direct.labels, stored)
    rows[:150] = np.nan
    assert_allclose(quick.within(np.float32), direct.within(np.float64), rtol=1e-5, atol=1e-3)


@pytest.mark.parametrize("solve", [solve_dense, solve_low_rank])
def test_lda_is_between_against_within_scatter_plus_the_identity(solve):
    problem = awkward_problem("lopsided", 0, projection="lda")
    X, own_means = problem.rows.astype(float), problem.means[problem.labels]
    between, within = own_means - X.mean(axis=0), X - own_means
    values, vectors = scipy.linalg.eigh(between.T @ between, within.T @ within + np.eye(WIDTH))
    found, P = solve(problem, 3)
    assert_allclose(found, values[:-4:-1], rtol=1e-4)
    assert_allclose(np.abs(P), np.abs(vectors[:, :-4:-1]), atol=1e-4)
