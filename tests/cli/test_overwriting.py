"""What the commands write, and what they must leave as it is."""

import os
import stat
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from typer.testing import CliRunner

from zsda_core import load_dataset
from zsda_core.cli import app
from zsda_core.cli.reading import read
from zsda_core.datasets import cache
from zsda_core.files import write_text

RUN = "run sites --target d0 --method slpp"
REPRODUCE = "reproduce leave-one-out --method slpp --trials 1"


@pytest.fixture(autouse=True)
def sites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ZSDA_CACHE", str(tmp_path / "cache"))
    Path("sites").mkdir()
    rng, kind = np.random.default_rng(0), np.arange(12) % 2
    for site in ("d0", "d1"):
        table = pd.DataFrame(np.eye(4)[kind] + rng.normal(0, 0.1, (12, 4)), columns=list("pqrs"))
        table.assign(label=kind).to_csv(f"sites/{site}.csv", index=False)


def zsda(command, status=0):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result.stderr


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        f"{RUN} --predictions sites/d0.csv",
        f"{RUN} --save sites/../sites/d1.csv",
        f"{RUN} --script soft",
        f"{RUN} --predictions hard",
        f"{RUN} --methods mine.py --script mine.py",
        f"{RUN} --methods mine.py --save weights.txt",
        "run linked --target d0 --method slpp --predictions sites/d1.csv",
        "run kept --target d0 --method slpp --save cache/datasets/kept.npz",
        "predict model sites --predictions model",
        "predict model sites --predictions sites/d1.csv",
        f"{REPRODUCE} --on results.csv --on sites/d1.csv --out .",
    ],
)
def test_no_command_writes_over_what_it_read(command):
    zsda(f"{RUN} --save model")
    cache.store("kept", load_dataset("sites"))
    Path("soft").symlink_to("sites/d0.csv")
    Path("hard").hardlink_to("sites/d0.csv")
    Path("linked").symlink_to("sites")
    Path("results.csv").write_bytes(Path("sites/d0.csv").read_bytes())
    Path("weights.txt").write_text("3")
    Path("mine.py").write_text(
        "from pathlib import Path\nfrom zsda_core import CAPLS, register_method\n"
        "register_method('mine', CAPLS(int(Path('weights.txt').read_text())))"
    )
    before = contents()
    assert "is an input" in zsda(command, status=1)
    assert contents() == before


@pytest.mark.parametrize("write", [write_text, Path.write_text])
def test_the_data_of_a_command_that_forgets_the_guard_are_safe_too(write, monkeypatch):
    monkeypatch.setattr(app, "registered_commands", [*app.registered_commands])

    @app.command()
    def careless(out: Path):
        read(["sites"], {})
        write(out, "results")

    before = contents()
    assert "is an input" in zsda("careless sites/d0.csv", status=1)
    assert contents() == before
    write(Path("sites/d0.csv"), "Its owner may change it afterwards.")


def test_an_earlier_output_beside_the_inputs_is_replaced():
    Path("sites/again.py").write_text("old")
    zsda(f"{RUN} --script sites/again.py")
    assert "fit_method" in Path("sites/again.py").read_text()


@pytest.mark.parametrize("option", ["--predictions", "--save", "--script"])
def test_an_output_keeps_its_mode_and_its_link(option):
    Path("real").write_text("old")
    Path("real").chmod(0o640)
    Path("link").symlink_to("real")
    zsda(f"{RUN} {option} link")
    assert Path("link").is_symlink() and Path("real").read_bytes() != b"old"
    assert stat.S_IMODE(Path("real").stat().st_mode) == 0o640


def test_a_pipe_is_written_to_and_stays_a_pipe():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    zsda(f"{RUN} --predictions pipe")
    with os.fdopen(reader) as stream:
        assert len(pd.read_csv(stream)) == 12 and Path("pipe").is_fifo()


def test_a_script_that_was_cut_short_is_mended():
    zsda(f"{REPRODUCE} --on sites --out out")
    script = Path("out/figures/plotly.min.js")
    whole = script.read_bytes()
    script.write_bytes(whole[:1000])
    zsda(f"{REPRODUCE} --on sites --out out")
    assert script.read_bytes() == whole
    assert all('src="plotly.min.js"' in p.read_text() for p in script.parent.glob("*.html"))


def test_embed_replaces_another_folders_set_only_by_name():
    for folder in ("im/lab/cat", "other/im/field/cat"):
        Path(folder).mkdir(parents=True)
        Image.new("RGB", (9, 9)).save(f"{folder}/1.png")
    zsda("embed im --model pixels")
    assert "--name" in zsda("embed other/im --model pixels", status=1)
    assert load_dataset("im-pixels").domain_names == ["lab"]

    Image.new("RGB", (9, 9), "red").save("im/lab/cat/2.png")
    zsda("embed im --model pixels")
    assert len(load_dataset("im-pixels").X) == 2
    assert "replaces a data set" in zsda("embed other/im --model pixels --name im-pixels")
    assert load_dataset("im-pixels").domain_names == ["field"]
