"""The literal equations agree with one another, and the authors' LDA with its definition."""

import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose

from zsda_core import evaluate, fit_method
from zsda_core.experiments.zero_shot import run_zero_shot
from zsda_core.reproduce.benchmark_data import load_source
from zsda_core.subspace.discriminants import discriminants
from zsda_core.subspace.selection import select


def test_eq_4s_denominator_is_half_of_eq_2_plus_the_penalty(shifted, paper):
    rows, y, _ = shifted()
    X, W, P = rows.T, paper.similarity(y), np.random.default_rng(0).normal(size=(12, 3))
    within = paper.scatter_matrices(X, W)[1]
    assert_allclose(np.trace(P.T @ within @ P), paper.cost(P, W, X) / 2 + np.sum(P**2))


def test_eq_5s_first_direction_has_the_largest_objective(shifted, paper):
    rows, y, _ = shifted()
    X, W = paper.l2_normalise(rows.T), paper.similarity(y)
    P, values = paper.learn_projection(X, y, 1)
    assert_allclose(paper.objective(P, W, X), values[0])
    nearby = P + np.random.default_rng(0).normal(0, 0.01, (50, *P.shape))
    assert max(paper.objective(other, W, X) for other in nearby) < values[0]


def test_the_papers_lda_sets_between_class_against_total_scatter(shifted):
    X, y, _ = shifted()
    centred = X - X.mean(axis=0)
    own_means = np.array([centred[y == c].mean(axis=0) for c in y])
    values, vectors = scipy.linalg.eigh(own_means.T @ own_means, centred.T @ centred)
    found_values, found = discriminants(X, y, 3)
    expected = vectors[:, :-4:-1] / np.linalg.norm(vectors[:, :-4:-1], axis=0)
    assert_allclose(found_values, values[:-4:-1], rtol=1e-6)
    assert_allclose(np.abs(np.sum(found * expected, axis=0)), 1, rtol=1e-6)


def test_without_a_ridge_lda_scores_as_the_authors_code_does(test_data, monkeypatch):
    def one_row_fewer_in_each_class(rule, labels, confidence, t, T):
        selected = select(rule, labels, confidence, t, T)
        for label in np.unique(labels):
            rows = np.flatnonzero(selected & (labels == label))
            selected[rows[confidence[rows].argmin()]] = False
        return selected

    monkeypatch.setattr("zsda_core.subspace.capls.select", one_row_fewer_in_each_class)
    data, split = load_source("office31-resnet50", test_data), ("webcam", "amazon")
    model = fit_method("capls-lda-paper", data, *split, preprocessing="none")
    assert evaluate(model, data, "webcam").score == pytest.approx(0.776, abs=0.01)
    result = run_zero_shot("lda-paper", data, *split, preprocessing="none")
    assert result.harmonic_mean == pytest.approx(0.74, abs=0.04)
