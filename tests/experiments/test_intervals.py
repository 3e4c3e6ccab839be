import numpy as np
import pandas as pd
import pytest

from benchmarks.verdicts import coverage
from zsda_core import DomainDataset
from zsda_core.cli.score_report import report_of, show_report
from zsda_core.experiments.evaluation import Evaluation
from zsda_core.experiments.run import fit_method
from zsda_core.metrics import METRICS
from zsda_core.views.phrases import interval_remark


def scored(task, copies=1, grouped=True, n_patients=30):
    """Each patient's one answer, repeated."""
    rng = np.random.default_rng(0)
    y, patient = np.arange(n_patients) % 2, np.repeat(range(n_patients), copies)
    guess = y - 0.5 + rng.normal(0, 0.7, n_patients)
    chance = 1 / (1 + np.exp(-guess[patient]))
    groups = patient if grouped else None
    data = DomainDataset(chance[:, None], y[patient], 0 * patient, task=task, groups=groups)
    rows = np.arange(len(patient))
    if task == "regression":
        return Evaluation(None, data, rows, chance)
    kept = pd.DataFrame({"0": 1 - chance, "1": chance})
    return Evaluation(None, data, rows, (chance > 0.5).astype(int), kept_probabilities=kept)


@pytest.mark.parametrize("name", METRICS)
def test_copies_of_a_patients_row_do_not_narrow_an_interval(name):
    task = METRICS[name].task
    once, grouped, loose = scored(task), scored(task, 20), scored(task, 20, grouped=False)
    low, high = grouped.interval_by(name)
    assert low < grouped.score_by(name) < high
    assert high - low > 0.85 * np.ptp(once.interval_by(name))
    assert high - low > 2.5 * np.ptp(loose.interval_by(name))


def test_one_group_has_no_interval():
    found = scored("regression", 20, n_patients=1)
    assert found.interval is None and interval_remark(found) == ""
    assert "over groups" in interval_remark(scored("regression", 20))


def test_a_perfect_score_on_five_patients_promises_little():
    found = scored("classification", 100, n_patients=5)
    low, high = Evaluation(None, found.data, found.rows, found.data.y).interval
    assert (low, high) == pytest.approx((0.025 ** (1 / 5), 1))


@pytest.mark.parametrize("blank", [None, ""])
def test_a_row_without_a_group_is_its_own(blank):
    found = scored("regression", grouped=False)
    data = found.data
    alone = DomainDataset(data.X, data.y, data.domain, task=data.task, groups=[blank] * 30)
    assert Evaluation(None, alone, found.rows, found.predicted).interval == found.interval


@pytest.mark.parametrize("task, name", [("regression", "rmse"), ("classification", "accuracy")])
def test_intervals_from_15_patients_cover_the_truth(task, name):
    assert coverage(task, name, 200) >= 0.9


@pytest.mark.parametrize("n_patients, said", [(1, "gives no interval"), (12, "the 12 groups")])
def test_a_command_says_what_its_intervals_count(capsys, n_patients, said):
    found = scored("regression", 20, n_patients=n_patients)
    model = fit_method("linear", found.data, [])
    show_report(report_of(model, found, []) | {"method": "linear", "targets": []}, as_json=False)
    assert said in capsys.readouterr().out
