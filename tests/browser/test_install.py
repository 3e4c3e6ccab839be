"""The package, installed away from the checkout, beside this environment's dependencies."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests import driver


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_and_serves_the_app(source, tmp_path, monkeypatch, visit):
    monkeypatch.chdir(tmp_path)
    package = f"git+{driver.ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", ".", driver.ROOT)
        (package,) = tmp_path.glob("*.whl")
    venv.create("env")
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "env", "platbase": tmp_path / "env"})
    # A folder named here has its own .pth files ignored, so the checkout stays out of reach.
    (Path(paths["purelib"]) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python, zsda = (Path(paths["scripts"]) / name for name in ("python", "zsda"))
    run(python, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "-I", package)

    assert str(tmp_path) in run(python, "-c", "import zsda_core; print(zsda_core.__file__)")
    assert json.loads(run(zsda, "inspect", "vowels", "--json"))["n_rows"] == 1520
    report = run(zsda, "run", "digit-sources", "--method", "capls", "--target", "mnist", "--json")
    assert 0.4 < json.loads(report)["accuracy"] < 0.8
    with driver.serve(command=[zsda, "app", "--port"]) as (url, _):
        # The first visit after the start is a deep link.
        app = visit("vectors?data=rotated-digits&target=15", url=url)
        assert app.traces("map")["means"]["text"][1] == "<b>15</b>"
        assert "What a shift does" in app.go("Lessons").text
