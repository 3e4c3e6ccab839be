"""The statistics, on outcomes made up so that each answer can be worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from zsda_core import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.reproduce.study import Slot, Study
from zsda_core.reproduce.summary import paired_p_value, summarise

STUDY = Study("made-up/blobs", "Blobs", "blobs", list, "Held out", claim="A")


def table_of(data, scores, study=STUDY, fitted="latent", **slot):
    """``scores`` is {(case, method): a score per seed}, with None for a trial yet to run."""
    slots, outcomes = [], {}
    for (case, method), values in scores.items():
        for seed, value in enumerate(values):
            trial = Trial.of(fitted, Split.of(data, "a"), seed=seed)
            outcomes[trial] = value and {"score": value, "versions": {"zsda": "1"}}
            slots.append(Slot(case, method, seed, [trial], **slot))
    return summarise(study, slots, outcomes.get)


@pytest.mark.parametrize(("task", "expected"), [("classification", 60), ("regression", 99)])
def test_settings_are_chosen_on_source_validation_and_never_on_the_score(blobs, task, expected):
    data = DomainDataset(blobs.X, blobs.y, blobs.domain, task=task)
    outcomes = {
        Trial.of("latent", Split.of(data, "a"), params={"n_latent": size, "n_hidden": 5}): {
            "validation": validation,
            "score": score,
            "versions": {},
        }
        for size, validation, score in [(2, 0.8, 70), (3, 0.9, 60), (4, 0.7, 99), (5, 0.9, 65)]
    }
    table = summarise(replace(STUDY, claim=None), [Slot("a", "A", 0, list(outcomes))], outcomes.get)
    assert table.cell("a", "A").mean == expected
    assert table.cell("a", "A").chosen == [f"1 × n_latent={3 if expected == 60 else 4}"]
    assert table.settings == {"Latent domain vectors": {"n_latent": [2, 3, 4, 5], "n_hidden": [5]}}


def test_means_deviations_and_paired_tests(blobs):
    first, second, third = [80, 90, 70], [79, 88.9, 69.1], [60, 95, 75]
    table = table_of(blobs, {("x", "A"): first, ("x", "B"): second, ("x", "C"): third})
    a, b, c = (table.cell("x", method) for method in "ABC")
    assert (a.mean, a.spread, a.values) == (80, 10, first)
    # B is always a little behind, which only a paired test can see. C is far behind, by chance.
    assert b.p_value == pytest.approx(stats.ttest_rel(second, first).pvalue, abs=1e-6)
    assert [a.best, b.best, c.best] == [True, False, True]
    assert table.findings[0] == "A is ahead of B (+1.00, p = 0.003)."
    assert table.findings[1].startswith("The advantage is within the noise here")


def test_a_lost_advantage_is_reported_and_lower_is_better_for_rmse(blobs):
    scores = {("x", "A"): [11.0], ("x", "B"): [10.0]}
    assert table_of(blobs, scores, fitted="capls").findings == ["A is ahead of B (+1.00)."]
    table = table_of(blobs, scores, replace(STUDY, metric="rmse"))
    assert table.findings == ["The advantage does not appear here: A is no better than B (+1.00)."]
    assert [cell.best for cell in table.cells] == [False, True]


def test_one_seed_of_a_network_is_not_called_a_lead(blobs):
    (finding,) = table_of(blobs, {("x", "A"): [11.0], ("x", "B"): [10.0]}).findings
    assert finding == "One trial cannot tell a lead from chance: in it, A is ahead of B (+1.00)."


def test_a_half_finished_seed_is_left_out_for_every_method(blobs):
    table = table_of(blobs, {("x", "A"): [80, 10, 90], ("x", "B"): [70, None, 60]})
    assert table.seeds == [0, 2]
    assert table.cell("x", "A").mean == 85


def test_the_mean_row_varies_over_trials_and_not_over_cases(blobs):
    mean = table_of(blobs, {("x", "A"): [10, 12], ("y", "A"): [90, 92]}).cell("Mean", "A")
    assert (mean.mean, mean.values) == (51, [50, 52])
    assert mean.spread == pytest.approx(np.sqrt(2), abs=1e-4)


def test_no_mean_stands_beside_the_papers_if_one_of_its_cases_is_missing(blobs):
    printed = {"latent": dict.fromkeys(["z", "y", "x", "Mean"], (50.0, None))}
    method = "Latent domain vectors"
    study = replace(STUDY, printed=printed, claim=method)
    table = table_of(blobs, {("x", method): [10], ("y", method): [90]}, study)
    assert table.cases == ["z", "y", "x", "Mean"]
    assert [cell.mean for cell in table.cells] == [None, 90, 10, None]
    assert "leaves out 1 of the paper's cases" in table.findings[-1]


def test_equal_gaps_give_a_p_value_and_no_nan():
    assert paired_p_value([1, 2], [1, 2]) == 1
    assert paired_p_value([2, 3], [1, 2]) == 0
    assert paired_p_value([2], [1]) is None


def test_single_fits_are_not_tested_against_each_other_over_seeds(blobs):
    split, slots, outcomes = Split.of(blobs, "a"), [], {}
    scores = {"capls": [90] * 3, "slpp": [89] * 3, "latent": [70, 99, 80]}
    for method, values in scores.items():
        for seed, value in enumerate(values):
            trial = Trial.of(method, split, seed if method == "latent" else 0)
            outcomes[trial] = {"score": value}
            slots.append(Slot("x", method, seed, [trial]))
    table = summarise(replace(STUDY, claim=None), slots, outcomes.get)
    second = table.cell("x", "slpp")
    assert (second.values, second.spread, second.p_value) == ([89], None, None)
    assert second.best and table.cell("x", "latent").best
