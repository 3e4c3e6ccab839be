import hashlib
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from zsda_core.cli import app
from zsda_core.datasets.catalogue import DOWNLOADS
from zsda_core.reproduce.catalogue import EXPERIMENTS
from zsda_core.reproduce.result_tables import read_results


@pytest.fixture
def reproduce(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ZSDA_DATA", raising=False)
    monkeypatch.setenv("ZSDA_CACHE", str(tmp_path / "cache"))
    return lambda *words: CliRunner().invoke(app, ["reproduce", *map(str, words)])


def results(folder):
    return {table.id: table for table in read_results(folder / "zsda-results" / "results.json")}


def made_up(domains, n_classes, n_features, per_class):
    rng = np.random.default_rng(0)
    label = np.tile(np.arange(n_classes), per_class * len(domains))
    centres = rng.normal(size=(n_classes, n_features))
    table = pd.DataFrame((centres[label] + rng.normal(size=(len(label), n_features))).round(2))
    return table.add_prefix("x").assign(
        label=label, domain=np.repeat(domains, n_classes * per_class)
    )


@pytest.fixture
def own_file(tmp_path):
    made_up(["=north", "[bold]south|*", "west"], 3, 5, 12).to_csv(tmp_path / "own.csv", index=False)
    return tmp_path / "own.csv"


@pytest.fixture
def office_home(tmp_path, monkeypatch):
    """A folder with a file of Office-Home's layout, in place of the one with the known checksum."""
    archive = tmp_path / "data" / "office-home" / "office-home.zip"
    archive.parent.mkdir(parents=True)
    table = made_up(["Art", "Clipart", "Product", "RealWorld"], 65, 24, 4)
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("OfficeHomeResnet50.csv", table.to_csv(index=False))
    download = DOWNLOADS["office-home"]
    file = replace(download.files[0], sha256=hashlib.sha256(archive.read_bytes()).hexdigest())
    monkeypatch.setitem(DOWNLOADS, "office-home", replace(download, files=(file,)))
    return tmp_path / "data"


def test_office_homes_protocols_fill_every_cell_of_the_papers(reproduce, office_home, tmp_path):
    run = reproduce("capls-table3", "capls-table4", "--data", office_home)
    assert run.exit_code == 0, run.output
    assert "--name office31-resnet50" in run.stderr
    tables = results(tmp_path)
    pairs, zero_shot = tables.values()
    assert (len(pairs.cases), len(zero_shot.cases), zero_shot.seeds) == (13, 9, [0, 1, 2, 3, 4])
    for table in (pairs, zero_shot):
        ours = [cell for cell in table.cells if cell.method not in table.quoted]
        assert all(cell.mean is not None for cell in ours)
        assert all((cell.paper is None) == ("ridge" in cell.method) for cell in ours)
    assert pairs.cell("Mean", "CAPLS").mean > 50
    assert pairs.cell("Mean", "MEDA").mean is None
    assert pairs.command == 'zsda reproduce capls-table3 capls-table4 --data "$ZSDA_DATA"'
    assert "MEDA 67.0" in run.stdout

    assert reproduce("capls-figure2", "--quick", "--data", office_home).exit_code == 0
    assert results(tmp_path)["capls-figure2/office-home-n_iter"].cases == ["5", "10"]
    assert results(tmp_path)[pairs.id] == pairs
    assert (tmp_path / "zsda-results/figures/capls-table3-office-home-mean.html").exists()


def test_decaf6_gives_the_papers_own_figures(reproduce, test_data, tmp_path):
    assert reproduce("capls-table1", "--only", "decaf6", "--data", test_data).exit_code == 0
    (table,) = results(tmp_path).values()
    for case in ("dslr → webcam", "webcam → dslr"):
        for method in ("Source-only SLPP", "CAPLS"):
            assert round(table.cell(case, method).mean, 1) == table.cell(case, method).paper
    assert table.cell("Mean", "CAPLS").mean is None
    assert not (tmp_path / "cache" / "datasets").exists()


def test_a_quick_run_of_the_latent_figures_says_that_it_is_one(reproduce, test_data, tmp_path):
    words = ["latent-figure3", "latent-figure5", "--only", "mnist-r", "--only", "standardised"]
    assert reproduce(*words, "--quick", "--data", test_data).exit_code == 0
    posteriors, shares = results(tmp_path).values()
    assert [fit["domains"][-1] for fit in posteriors.posteriors] == ["0", "75"]
    assert shares.cases == ["10%", "50%"]
    # In the marks' own unit. Some 60 updates leave the latent model where it began, at a constant.
    assert all(9 < cell.mean < 14 for cell in shares.cells)
    assert "quick run" in shares.notes[0]


def test_own_data_keep_their_names_as_text_and_their_path_private(
    reproduce, own_file, tmp_path, monkeypatch
):
    monkeypatch.setattr("zsda_core.reproduce.latent_paper.QUICK_EPOCHS", 2)
    words = ["--on", own_file, "--label-column", "label", "--quick", "--trials", 2]
    run = reproduce("leave-one-out", *words)
    assert run.exit_code == 0, run.output
    table = results(tmp_path)["leave-one-out/own"]
    assert table.methods == ["Latent domain vectors", "Baseline", "CCSA", "CrossGrad"]
    assert table.command == (
        "zsda reproduce leave-one-out --quick --on own.csv --trials 2 --label-column label"
    )
    assert "16/16 done, about 0:00:00 left" in run.stderr
    assert "of which 0 have yet to run" in reproduce("leave-one-out", *words).stderr

    assert "[bold]south|* → west" in reproduce("all-pairs", "--on", own_file).stdout
    out = tmp_path / "zsda-results"
    assert r"| \[bold\]south\|\* → west |" in (out / "results.md").read_text(encoding="utf-8")
    assert "'=north" in pd.read_csv(out / "results.csv")["case"].tolist()
    assert str(tmp_path) not in (out / "results.json").read_text(encoding="utf-8")


def test_changed_data_reuse_no_trial(reproduce, own_file):
    assert "of which 18 have" in reproduce("all-pairs", "--on", own_file).stderr
    table = pd.read_csv(own_file)
    table.loc[0, "x0"] += 0.01
    table.to_csv(own_file, index=False)
    assert "of which 18 have" in reproduce("all-pairs", "--on", own_file).stderr


@pytest.mark.slow
def test_a_killed_run_resumes(reproduce, own_file, tmp_path):
    words = ["leave-one-out", "--on", own_file, "--method", "latent", "--quick", "--trials", "4"]
    command = [sys.executable, "-m", "zsda_core.cli", "reproduce", *words]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("2/8 done"))
        process.kill()
    assert process.returncode == -signal.SIGKILL
    left = 8 - len(list((tmp_path / "zsda-results" / "trials").glob("[!.]*.json")))
    assert 0 < left <= 6
    assert f"of which {left} have" in reproduce(*words).stderr
    assert results(tmp_path)["leave-one-out/own"].seeds == list(range(4))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("table9", "Choose from: all, latent-table1"),
        ("latent-table1", "zsda fetch mnist-r"),
        ("latent-table1 --only nothing", "latent-table1/school"),
        ("latent-table1 --data nowhere", "--data must name a folder"),
        ("latent-table1 --trials 0", "1 or more"),
        ("latent-table1 --on own.csv", "leave-one-out or all-pairs"),
        ("leave-one-out", "--on"),
        ("all-pairs --on own.csv --method svm", "zsda run"),
        ("all-pairs --on own.csv --method nope", "Unknown method"),
        ("all-pairs --on drifting-curves --method capls", "needs classes"),
        ("all-pairs --on own.csv --jobs 0", "jobs must be"),
        ("all-pairs --on own.csv --out own.csv", "is a file"),
    ],
)
def test_bad_input_is_one_message_with_a_way_out(reproduce, own_file, words, message):
    run = reproduce(*words.split())
    assert run.exit_code == 1
    assert message in run.stderr.splitlines()[-1]


def test_a_foreign_results_file_is_left_alone(reproduce, own_file, tmp_path):
    (tmp_path / "results.json").write_text("[1]")
    assert "not a results file" in reproduce("all-pairs", "--on", own_file, "--out", ".").stderr
    assert (tmp_path / "results.json").read_text() == "[1]"


def test_help_names_every_experiment(reproduce):
    shown = reproduce("--help").stdout
    assert [name for name in EXPERIMENTS if name not in shown] == []
