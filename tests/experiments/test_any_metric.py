"""One entry adds a metric, and any metric can be asked of a trial after its model is gone."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from typer.testing import CliRunner

from zsda_core import DomainDataset, advise, evaluate, fit_method
from zsda_core.cli import app
from zsda_core.experiments import outcomes
from zsda_core.experiments.advice import contest
from zsda_core.experiments.outcomes import evaluation_of, kept_score, outcome_of
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.metrics import ACCURACY, METRICS, Metric
from zsda_core.reproduce.own_data import own_study
from zsda_core.reproduce.runner import Reproduction
from zsda_core.reproduce.study import Plan
from zsda_core.reproduce.table_text import caption

RNG = np.random.default_rng(0)
X, SITE = RNG.normal(size=(400, 2)), np.repeat(list("abcde"), 80)
NUMBERS = DomainDataset(X, X[:, 0] + RNG.normal(size=400), SITE)
CLASSES = DomainDataset(X, np.where(NUMBERS.y > 1, "sick", "healthy"), SITE, name="clinics")


@pytest.fixture(autouse=True)
def new_entry(monkeypatch):
    entry = Metric("kappa", "kappa", "classification", sk.cohen_kappa_score, higher_is_better=True)
    monkeypatch.setitem(METRICS, "kappa", entry)
    monkeypatch.setattr(contest, "listed_in", lambda _: ["constant", "linear"])


def advice_by(data, metric):
    return advise(data, "e", metric=metric)


def study_by(metric, folder):
    study = own_study("leave-one-out", CLASSES, ["linear", "constant"], Plan(), metric)
    return Reproduction([study], lambda name: CLASSES, folder)


def test_a_new_entry_is_among_the_scores_and_in_zsda_run(tmp_path):
    found = evaluate(fit_method("linear", CLASSES, "e"), CLASSES, "e")
    expected = sk.cohen_kappa_score(CLASSES.y[found.rows], found.predicted)
    assert found.scores["kappa"] == found.score_by("kappa") == pytest.approx(expected)
    table = pd.DataFrame(X, columns=["p", "q"]).assign(label=CLASSES.y, domain=SITE)
    table.to_csv(tmp_path / "t.csv", index=False)
    command = ["run", str(tmp_path / "t.csv"), "--method", "linear", "--target", "e"]
    assert f"kappa {expected:.3g}" in CliRunner().invoke(app, command).stdout
    report = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert report["kappa"] == report["per_domain"]["e"]["kappa"] == pytest.approx(expected)


@pytest.mark.parametrize("name", [*METRICS, "kappa"])
def test_every_metric_ranks_the_advices_folds(name):
    metric = METRICS[name]
    data = CLASSES if metric.task == "classification" else NUMBERS
    advice = advice_by(data, name)
    best = advice.ranking.iloc[0]
    assert best["method"] == "linear"
    if name in ("rmse", "mae", "auroc", "average_precision"):  # which no calibration changes
        models = {each: fit_method("linear", data, each, set("abcd") - {each}) for each in "abcd"}
        scores = [evaluate(model, data, each).score_by(name) for each, model in models.items()]
        loss = np.mean(list(map(metric.loss, scores)))
        assert best["score"] == pytest.approx(metric.from_loss(loss), rel=1e-5)
    assert advice.expected.low < best["score"] < advice.expected.high
    assert f" {metric.label} between " in advice.findings[0]


def test_stored_trials_make_a_table_of_any_metric_with_no_new_fit(tmp_path):
    list(study_by(None, tmp_path).run())
    found = evaluate(fit_method("linear", CLASSES, "a"), CLASSES, "a")
    for name, heading in [("kappa", "Kappa;"), ("log_loss", "Log loss;")]:
        work = study_by(name, tmp_path)
        (table,) = work.tables()
        assert work.pending() == [] and caption(table).startswith(heading)
        cell = table.cell("a", "Linear model")
        assert cell.best and cell.mean == pytest.approx(found.score_by(name), abs=1e-4)


def test_a_trial_stored_without_its_answers_gives_its_own_score_and_no_other(tmp_path):
    first = study_by(None, tmp_path)
    list(first.run())
    expected = first.tables()
    for file in tmp_path.glob("*.npz"):
        file.unlink()
    again = study_by(None, tmp_path)
    assert again.pending() == [] and again.tables() == expected
    with pytest.raises(ValueError, match="stored with its accuracy and no predictions"):
        study_by("auroc", tmp_path).tables()


def test_too_many_probabilities_are_not_kept(monkeypatch):
    trial = Trial.of("linear", Split.of(CLASSES, "e"))
    monkeypatch.setattr(outcomes, "MOST_PROBABILITIES", 100)
    outcome = outcome_of(trial.run())
    assert 100 * evaluation_of(trial, outcome).score == kept_score(trial, outcome, ACCURACY)
    with pytest.raises(ValueError, match="needs probabilities"):
        kept_score(trial, outcome, METRICS["auroc"])
