"""Branching from a step, and the steps in a model file."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from zsda_core import CAPLS
from zsda_core.methods.model_files import model_from_bytes, model_to_bytes

NAMES = np.array(["ant", "bee", "cat", "dog"])


@pytest.fixture(scope="module")
def data(shifted):
    X, y, domain = shifted(noise=2)
    return X, NAMES[y], domain


@pytest.fixture(scope="module")
def run(data):
    return CAPLS(6, 6, preprocessing="none").fit(*data, domain_names=["lab"])


def assert_same_steps(found, expected):
    for step, other in zip(found, expected, strict=True):
        for name, value in step.state().items():
            assert_array_equal(value, getattr(other, name), err_msg=name)


@pytest.mark.parametrize("n_features", [12, 520])
def test_an_unchanged_branch_repeats_the_run_even_from_a_file(shifted, n_features):
    data = shifted(n_features=n_features, n_source=300, n_target=200, noise=3)
    run = CAPLS(8, 3).fit(*data)
    assert run.steps_[-1].solved_by == ("dense" if n_features == 12 else "iterative")
    for parent in (run, model_from_bytes(model_to_bytes(run))):
        assert_same_steps(parent.branch(*data, step=1).steps_, run.steps_)


def test_corrections_and_bans_hold_for_all_later_steps(run, data, paper):
    before = model_to_bytes(run)
    wrong = NAMES[run.steps_[2].pseudo_labels[5] != NAMES][0]
    branch = run.branch(*data, step=2, corrections={5: wrong}, banned=np.array([1, 7]))
    assert (branch.corrections_, branch.banned_, branch.branched_at_) == ({5: wrong}, [1, 7], 2)
    assert branch.steps_[:3] == run.steps_[:3]
    assert branch.source_domains_ == ["lab"]
    assert np.flatnonzero(~branch.steps_[6].selected).tolist() == [1, 7]
    X, y, domain = data
    for step in branch.steps_[3:]:
        assert step.selected[5] and step.fitted_labels[5] == wrong
        assert not step.selected[[1, 7]].any()
        rows = np.vstack([X[domain >= 0], X[domain < 0][step.selected]])
        labels = np.concatenate([y[domain >= 0], step.fitted_labels[step.selected]])
        assert_allclose(step.eigenvalues, paper.learn_projection(paper.unit(rows).T, labels, 6)[1])
    assert (run.corrections_, run.banned_, run.branched_at_) == ({}, [], None)
    assert model_to_bytes(run) == before


def test_a_branch_inherits_the_edits_that_shaped_its_shared_steps(run, data):
    first = run.branch(*data, step=1, corrections={0: "bee"}, banned=[1, 2])
    first = model_from_bytes(model_to_bytes(first))
    second = first.branch(*data, step=3, corrections={1: "cat"})
    assert (second.corrections_, second.banned_) == ({0: "bee", 1: "cat"}, [2])
    assert first.branch(*data, step=1).corrections_ == {}


@pytest.mark.parametrize(("rule", "n_selected"), [("all", 48), ("global", 24), ("none", 0)])
def test_a_branch_under_another_rule(run, data, rule, n_selected):
    assert run.branch(*data, step=2, selection=rule).steps_[3].selected.sum() == n_selected


def test_a_branch_to_lda_and_back(run, data):
    lda = run.branch(*data, step=1, projection="lda")
    back = lda.branch(*data, step=3, projection="slpp")
    assert [len(step.components) for step in back.steps_] == [6, 6, 3, 3, 6, 6, 6]


def test_a_branch_from_the_last_step_adds_a_refit(run, data):
    branch, steps = run.iter_branch(*data, step=6, banned=range(48))
    assert len(branch.steps_) == 7
    assert [step.number for step in steps] == [7]
    assert_allclose(branch.components_, run.steps_[0].components)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"step": 7}, "no step 7"),
        ({"step": -1}, "step must be"),
        ({"step": 3, "n_iter": 3}, "n_iter must be a whole number of at least 4"),
        ({"step": 1, "corrections": {48: "ant"}}, "48 is not a target row"),
        ({"step": 1, "banned": [-1]}, "-1 is not a target row"),
        ({"step": 1, "banned": np.ones(48, bool)}, "is not a target row"),
        ({"step": 1, "corrections": {0: "elk"}}, "corrected to 'elk'"),
        ({"step": 1, "corrections": {0: "ant"}, "banned": [0]}, "both corrected and banned"),
        ({"step": 1, "preprocessing": "standardise"}, "keeps its run's preprocessing"),
        ({"step": 1, "selection": "best"}, "selection must be"),
    ],
)
def test_a_bad_branch_is_explained(run, data, arguments, message):
    with pytest.raises(ValueError, match=message):
        run.branch(*data, **arguments)


def test_a_branch_refuses_other_data(run, data):
    X, y, domain = data
    for other in (
        (X[:-1], y[:-1], domain[:-1]),
        (X, np.roll(y, 1), domain),
        (np.vstack([X[:60], X[:59:-1]]), y, domain),
    ):
        with pytest.raises(ValueError, match="not the data that this run was fitted on"):
            run.branch(*other, step=1)


def test_a_file_keeps_every_step(data):
    run = CAPLS(6, 3, labelling="structured").fit(*data)
    assert_same_steps(model_from_bytes(model_to_bytes(run)).steps_, run.steps_)


@pytest.mark.parametrize(
    "damage",
    [
        {"pseudo_indices": np.full(48, 4)},
        {"confidence": np.ones(3)},
        {"selected": np.ones(48)},
        {"class_means": np.ones((2, 6))},
        {"spare": np.ones((2, 5))},
        {"number": 5},
    ],
)
def test_a_damaged_early_step_is_refused_on_loading(data, damage):
    run = CAPLS(6, 2).fit(*data)
    run.steps_[1] = replace(run.steps_[1], **damage)
    with pytest.raises(ValueError, match="damaged"):
        model_from_bytes(model_to_bytes(run))
