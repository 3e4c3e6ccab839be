"""``zsda shift`` and ``zsda advise``, and what ``zsda run`` says of a score."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

from zsda_core.cli import app
from zsda_core.experiments.advice import contest
from zsda_core.experiments.advice.contest import score_fold


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    """t.csv: three labelled sites, and a fourth with ten labels and a dead column."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(contest, "listed_in", lambda _: ["constant", "linear", "coral"])
    rng = np.random.default_rng(0)
    is_ill = rng.random(200) < 0.5
    frame = pd.DataFrame({"pulse": rng.normal(is_ill, 0.5), "chol": rng.normal(5, 1, 200)})
    frame = frame.assign(site=np.repeat(list("abcd"), 50), label=np.where(is_ill, "ill", "well"))
    frame.loc[150:, "chol"] = 0
    frame.loc[160:, "label"] = None
    frame.to_csv("t.csv", index=False)
    return frame


def zsda(*arguments, status=0):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def test_shift_names_the_dead_column():
    assert "chol is 0 in all 50 rows of d" in zsda("shift", "t.csv").stdout
    report = json.loads(zsda("shift", "t.csv", "--json").stdout)
    assert report["kinds"] == {"covariate": True, "label": False, "concept": False}
    assert report["auc"]["a"]["d"] > 0.95


def test_advice_predicts_the_partly_labelled_site_and_its_script_repeats_that(capsys):
    files = "--predictions", "p.csv", "--script", "again.py"
    report = json.loads(zsda("advise", "t.csv", *files, "--json").stdout)
    assert (report["method"], report["targets"]) == ("linear", ["d"])
    assert 0.5 < report["expected"]["low"] < report["expected"]["high"] <= 1
    assert any("chol" in warning for warning in report["warnings"])
    assert report["target_scores"] is None and set(report["recalls"]) == {"ill", "well"}
    rows = pd.read_csv("p.csv")
    again = runpy.run_path("again.py")["advice"].predictions
    np.testing.assert_allclose(again["probability_ill"], rows["probability_ill"])
    assert report["findings"][0] in capsys.readouterr().out


def test_the_saved_advice_predicts_the_same_and_scores_no_label_that_it_used():
    options = "--target", "c", "--most-labels", "20", "--metric", "Log loss", "--save", "m"
    said = zsda("advise", "t.csv", *options, "--predictions", "p.csv").stdout
    assert "expect a log loss" in said and "recall, target" in said
    later = zsda("predict", "m", "t.csv", "--target", "c", "--predictions", "q.csv", "--json")
    pd.testing.assert_frame_equal(pd.read_csv("p.csv"), pd.read_csv("q.csv"))
    assert sum(each["rows"] for each in json.loads(later.stdout)["per_class"].values()) == 30


def test_order_and_labels_can_be_overridden():
    report = json.loads(zsda("advise", "t.csv", "--ordered", "--no-use-labels", "--json").stdout)
    assert report["validation"] == "forward" and report["target_scores"]["accuracy"] > 0.5
    assert "Choose from accuracy" in zsda("advise", "t.csv", "--metric", "mae", status=1).stderr


def test_advice_never_writes_over_its_data():
    before = Path("t.csv").read_bytes()
    for output in ("--predictions", "--save"):
        zsda("advise", "t.csv", output, "t.csv", status=1)
    assert Path("t.csv").read_bytes() == before


def test_stopped_advice_chooses_among_the_finished(monkeypatch):
    def interrupted(trial):
        if trial.name == "coral":
            raise KeyboardInterrupt
        return score_fold(trial)

    monkeypatch.setattr(contest, "score_fold", interrupted)
    said = zsda("advise", "t.csv").stdout
    assert "Best choice: Linear model" in said and "coral stood aside. It had not" in said


def test_run_gives_an_interval_and_the_auroc(table):
    arguments = "run", "t.csv", "--method", "linear", "--target", "a", "--predictions", "p.csv"
    report = json.loads(zsda(*arguments, "--json").stdout)
    assert report["interval"]["low"] < report["accuracy"] < report["interval"]["high"]
    rows = pd.read_csv("p.csv")
    of_well = np.where(rows["predicted"] == "well", rows["confidence"], 1 - rows["confidence"])
    assert report["auroc"] == pytest.approx(roc_auc_score(rows["label"] == "well", of_well))


def test_run_takes_a_partly_labelled_site_as_its_target():
    assert "Targets: d." in zsda("run", "t.csv", "--method", "linear").stdout


def test_a_second_method_is_not_dropped():
    refused = zsda("run", "t.csv", "--method", "linear", "--method", "coral", status=1)
    assert "linear, coral" in refused.stderr
