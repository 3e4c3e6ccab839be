"""``zsda inspect``, ``run``, ``predict``, ``fetch``, ``embed`` and ``app``."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from typer.testing import CliRunner

from zsda_core import load_dataset, load_model
from zsda_core.cli import app, serve
from zsda_core.cli.run import checked_trial
from zsda_core.experiments.split import Split
from zsda_core.registry import METHODS, make_estimator
from zsda_core.reproduce import latent_paper

QUICK = ("--set", "max_epochs=20")


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    """t.csv in the working folder: three classes that one feature tells apart, at three sites."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ZSDA_CACHE", str(tmp_path / "cache"))
    rng, kind = np.random.default_rng(0), np.arange(72) % 3
    frame = pd.DataFrame(np.eye(4)[kind] + rng.normal(0, 0.1, (72, 4)), columns=list("pqrs"))
    frame = frame.assign(
        id=[f"{i:03}" for i in range(72)],
        site=np.repeat(["a", "b", "c"], 24),
        label=np.array(["007", "12", "13"])[kind],
    )
    frame.to_csv("t.csv", index=False)
    return frame


def zsda(*arguments, status=0):
    result = CliRunner().invoke(app, [str(a) for a in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def report(*arguments):
    return json.loads(zsda(*arguments, "--json").stdout)


def test_predictions_carry_the_files_own_ids_or_say_that_they_number_the_rows(table):
    run = ("run", "t.csv", "--method", "slpp", "--target", "c", "--predictions", "out.csv")
    patients = np.random.default_rng(0).permutation(72)
    table.drop(columns="id").assign(patient_id=patients).to_csv("t.csv", index=False)
    zsda(*run)
    assert pd.read_csv("out.csv")["id"].tolist() == patients[48:].tolist()
    assert "id_is" not in pd.read_csv("out.csv")
    table.drop(columns="id").to_csv("t.csv", index=False)
    assert "row numbers" in zsda(*run).stderr
    assert pd.read_csv("out.csv").loc[0, ["id", "id_is"]].tolist() == [50, "row number"]


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "zsda_core.cli", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & {"torch", "sklearn", "pandas", "streamlit"}
    assert all(name in done.stdout for name in ("app", "inspect", "run", "predict", "reproduce"))


def test_inspect_writes_json_alone_to_standard_output():
    result = zsda("inspect", "t.csv", "--json", "--drop", "s")
    found = json.loads(result.stdout)
    assert (found["n_rows"], found["n_features"]) == (72, 3)
    assert (found["domains"], found["classes"]) == (dict.fromkeys("abc", 24), ["007", "12", "13"])
    assert "Domain: site" in result.stderr
    assert report("inspect", "drifting-curves")["classes"] is None


def test_names_cannot_steer_the_terminal(table):
    table.assign(site="[bold]x[/red] :smile: \x1b[2J").to_csv("t.csv", index=False)
    assert "[bold]x[/red] :smile: \\x1b[2J" in zsda("inspect", "t.csv").stdout


@pytest.mark.parametrize("method", [name for name in METHODS if "conv" not in name])
def test_every_method_runs_beside_its_baseline_and_predicts_once_saved(method):
    quick = QUICK if "max_epochs" in make_estimator(method).get_params() else ()
    run, saves = ("run", "t.csv", "--method", method, "--target", "c"), ("--save", "m")
    found = report(*run, *quick, *saves)
    assert found["sources"] == ["a", "b"]
    assert (found["accuracy"] > 0.5) == (method != "constant")
    assert (found["baseline"] or {}).get("method") == METHODS[method].baseline
    assert ("harmonic_mean" in found) == (METHODS[method].sees == "some labels")
    later = report("predict", "m", "t.csv", "--target", "c")
    assert (later["accuracy"] > 0.5) == (method != "constant")


def test_settings_reach_the_model_and_the_baseline_stays_a_baseline():
    run = ("run", "digit-sources", "--target", "mnist", "--set", "n_components=16")
    found = report(*run, "--method", "capls", "--set", "n_iter=5", "--save", "m")
    assert found["baseline"]["accuracy"] == report(*run, "--method", "slpp")["accuracy"]
    assert found["accuracy"] > found["baseline"]["accuracy"]
    assert load_model("m").n_components_ == 16
    zsda("run", "t.csv", "--set", "n_latent=4", "--preprocessing", "l2", "--save", "m", *QUICK)
    model = load_model("m")
    assert (model.source_posterior_.mean.shape, model.preprocessor_.kind) == ((3, 4), "l2")


def test_an_unlabelled_domain_is_the_target_and_gets_predictions(table):
    table.assign(label=table["label"].where(table["site"] != "c")).to_csv("t.csv", index=False)
    found = report("run", "t.csv", "--predictions", "out/p.csv", "--vectors", "v.csv", *QUICK)
    assert (found["targets"], found["accuracy"], found["baseline"]) == (["c"], None, None)
    written = pd.read_csv("out/p.csv", dtype=str)
    assert list(written) == ["id", "domain", "predicted", "confidence"]
    assert (
        written[["id", "predicted"]].to_numpy().tolist()
        == table[["id", "label"]][48:].to_numpy().tolist()
    )
    assert pd.read_csv("v.csv")["role"].tolist() == ["source", "source", "unseen"]


@pytest.mark.parametrize("method", ["latent", "capls"])
def test_predict_repeats_run_on_a_file_of_the_new_domain_alone(table, method):
    table["sex"] = ["f", "m"] * 24 + ["m"] * 24
    table.to_csv("t.csv", index=False)
    zsda(
        "run",
        "t.csv",
        "--method",
        method,
        "--target",
        "c",
        "--save",
        "m",
        "--predictions",
        "p.csv",
        "--no-baseline",
        *(QUICK if method == "latent" else ()),
    )
    table[48:].drop(columns=["site", "label"]).iloc[:, ::-1].to_excel("c.xlsx", index=False)
    Path("again.csv").write_text(zsda("predict", "m", "c.xlsx").stdout)
    pd.testing.assert_frame_equal(
        pd.read_csv("again.csv"), pd.read_csv("p.csv").drop(columns="label")
    )


def test_predict_scores_labels_that_alone_would_read_as_numbers(table):
    zsda("run", "t.csv", "--method", "capls", "--target", "c", "--save", "m")
    table[table["label"] != "007"].to_csv("new.csv", index=False)
    found = report("predict", "m", "new.csv")
    assert found["accuracy"] == 1
    unusual, trained_on = found["warnings"]
    assert unusual.startswith("Domain c is unlike every source")  # it has lost a whole class
    assert trained_on == "The model was trained on a, b, which is not held out."


def test_a_class_that_the_sources_lack_gets_a_warning_and_a_row(table):
    table.loc[69:, "label"] = "new"
    table.to_csv("t.csv", index=False)
    result = zsda("run", "t.csv", "--method", "capls", "--target", "c", "--json")
    found = json.loads(result.stdout)
    assert "The sources lack the target's classes new" in result.stderr
    assert found["per_class"]["new"] == {"rows": 3, "accuracy": 0}
    assert (found["accuracy"], found["balanced_accuracy"]) == (21 / 24, 0.75)


def test_regression_and_the_plain_report():
    run = ("run", "t.csv", "--label-column", "p", "--target", "b", "--target", "c", *QUICK)
    found, text = report(*run), zsda(*run).stdout
    assert "accuracy" not in found and list(found["per_domain"]) == ["b", "c"]
    assert f"latent: rmse {found['rmse']:.4g}" in text
    assert f"baseline: rmse {found['baseline']['rmse']:.4g}" in text


@pytest.mark.parametrize(
    "arguments",
    [
        ("t.csv", "--target", "c", "--label-column", "p", "--drop", "q", "--seed", "3", *QUICK),
        ("digit-sources", "--target", "mnist", "--method", "capls", "--set", "n_iter=2"),
        ("digit-sources", "--target", "mnist", "--method", "1nn", "--known", "1", "--known", "4"),
    ],
)
def test_the_script_gets_the_same_score(arguments, capsys):
    found = report("run", *arguments, "--script", "again.py", "--no-baseline")
    runpy.run_path("again.py")
    scores = json.loads(capsys.readouterr().out.replace("'", '"'))
    assert scores and scores == pytest.approx({name: found[name] for name in scores}, abs=1e-12)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("inspect nothing.csv", "no file, folder or data set"),
        ("inspect t.csv --label-column kind", "no column 'kind'"),
        ("run t.csv --method magic", "Unknown method"),
        ("run t.csv --target d", "no domain 'd'"),
        ("run t.csv --method capls", "needs a --target, one of: a, b, c"),
        ("run t.csv --set depth=3", "no setting depth"),
        ("run t.csv --set n_latent", "NAME=VALUE"),
        ("run t.csv --set n_latent=many", "n_latent"),
        ("run t.csv --set max_epochs=-1", "max_epochs"),
        ("run t.csv --method capls --target c --set n_iter=[1]", "n_iter"),
        ("run t.csv --known 12", "--known does not apply"),
        ("run t.csv --label-column=", "No row has a label"),
        (
            "run t.csv --method capls --target c --vectors v.csv",
            "needs a method with domain vectors",
        ),
        ("run t.csv --history h.csv", "needs a method with steps"),
        ("run t.csv --predictions p.csv", "name a --target"),
        ("run t.csv --save t.csv/m", "Cannot write"),
        ("run t.csv --target c --predictions t.csv", "is an input"),
        ("run drifting-curves --method capls --target 0.0", "needs classes"),
        ("predict t.csv t.csv", "not a zsda model file"),
        ("fetch school --from .", "There is no school.mat in"),
        ("embed t.csv", "need no embedding"),
    ],
)
def test_bad_input_is_one_message(arguments, message):
    result = zsda(*arguments.split(), status=1)
    (error,) = (line for line in result.stderr.splitlines() if not line.startswith("Note: "))
    assert error.startswith("Error: ") and message in error and result.stdout == ""


def test_data_that_do_not_fit_the_model():
    np.savez("a.npz", X=np.eye(4), y=[0, 1, 0, 1], domain=[0, 0, 1, 1])
    zsda("run", "a.npz", "--method", "slpp", "--target", "1", "--save", "m")
    assert (
        "takes 4 features, but these data have 2"
        in zsda("predict", "m", "turning-moons", status=1).stderr
    )
    assert "is for classification" in zsda("predict", "m", "drifting-curves", status=1).stderr


def test_fetch_and_embed_leave_names_for_the_other_commands(test_data):
    assert report("fetch", "mnist-r", "--from", test_data)["n_rows"] == 6000
    assert report("inspect", "mnist-r")["n_features"] == 256
    Path("my set/lab/cat").mkdir(parents=True)
    Image.new("RGB", (9, 9)).save("my set/lab/cat/1.png")
    Path("my set/lab/cat/2.png").write_text("no image")
    assert "2.png" in zsda("embed", "my set", "--model", "pixels", status=1).stderr
    zsda("embed", "my set", "--model", "pixels", "--skip-unreadable")
    assert report("inspect", "my-set-pixels")["domains"] == {"lab": 1}


@pytest.mark.parametrize(
    ("arguments", "flags", "public"),
    [
        ("", "--server.address=127.0.0.1 --server.maxUploadSize=2048", ""),
        ("--host 0.0.0.0 --port 9000", "--server.address=0.0.0.0 --server.port=9000", ""),
        ("--host 0.0.0.0 --no-public", "--server.address=0.0.0.0", "0"),
        ("--public", "--server.address=127.0.0.1", "1"),
    ],
)
def test_app_hands_streamlit_its_settings(monkeypatch, arguments, flags, public):
    """No server is started here; the browser tests start one this way."""
    started = []
    monkeypatch.setenv("ZSDA_PUBLIC", "")
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr(serve.runpy, "run_module", lambda *a, **k: started.extend(sys.argv))
    zsda("app", *arguments.split())
    assert Path(started[2]).is_file() and set(flags.split()) <= set(started)
    assert os.environ["ZSDA_PUBLIC"] == public


@pytest.mark.parametrize(
    ("method", "change", "expected"),
    [
        (
            "capls",
            {"projection": "lda", "n_components": 5},
            {"projection": "slpp", "n_components": 5},
        ),
        ("capls-sp", {}, {"labelling": "nearest", "n_iter": 0}),
        ("latent", {"conditioning": "film"}, {"network": "deep"}),
        (
            "latent-film",
            {"network": "paper", "max_epochs": 7},
            {"network": "paper", "max_epochs": 7},
        ),
    ],
)
def test_the_baseline_is_the_same_model_without_its_adaptation(method, change, expected):
    trial = checked_trial(method, Split.of(load_dataset("t.csv"), "c"), 0, change, None)
    assert expected.items() <= trial.baseline().estimator().get_params().items()


def test_too_few_groups_to_validate_on_are_reported(table, monkeypatch):
    table.assign(arm=["x", "y"] * 36).to_csv("t.csv", index=False)
    found = report("run", "t.csv", "--target", "c", "--group-column", "arm", *QUICK)
    assert "too few rows or groups" in found["warnings"][0]
    monkeypatch.setitem(latent_paper._GRIDS["small"]["latent"], "max_epochs", [20])
    grid = ("--grid", "small", "--trials", "1", "--method", "latent", "--group-column", "arm")
    failed = zsda("reproduce", "leave-one-out", "--on", "t.csv", *grid, status=1)
    assert "no setting can be chosen" in failed.stderr
    assert len(list(Path("zsda-results", "trials").glob("*.json"))) == 1


@pytest.mark.parametrize(
    ("method", "setting", "message"),
    [
        ("latent", "n_hidden=100000000", "weights, and the limit is"),
        ("baseline", f"n_hidden={10**30}", "weights, and the limit is"),
        ("latent", "n_latent=100000000", "n_latent must be at most"),
        ("latent", "encoder_layers=100000000", "encoder_layers must be at most"),
        ("ccsa", "min_updates=100000000", "min_updates must be at most"),
    ],
)
def test_a_size_past_all_reason_is_refused(method, setting, message):
    refused = zsda("run", "t.csv", "--method", method, "--set", setting, status=1)
    assert message in refused.stderr


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't allocate memory: 8 TB")])
def test_a_lack_of_memory_is_one_message(monkeypatch, error):
    def fail(trial):
        raise error

    monkeypatch.setattr("zsda_core.cli.run.fit_with_progress", fail)
    assert "not enough memory" in zsda("run", "t.csv", status=1).stderr


def test_a_name_cannot_steer_the_terminal_and_a_file_keeps_it(table):
    name = "a\x1b[2J\x9b\u202eb"
    table.replace("12", name).replace("c", "c\x1b[1m").to_csv("t.csv", index=False)
    run = zsda("run", "t.csv", "--method", "slpp", "--target", "a", "--save", "model")
    shown = zsda("predict", "model", "t.csv")
    assert not set(run.output + shown.output) & set("\x1b\x9b\u202e")
    assert r"a\x1b[2J\x9b\u202eb" in shown.stdout and "spelt out" in shown.stderr
    zsda("predict", "model", "t.csv", "--predictions", "p.csv")
    assert name in set(pd.read_csv("p.csv")["predicted"])
