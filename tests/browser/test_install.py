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


def install(package, folder):
    """In a new environment. Gives its programs' folder."""
    venv.create(folder)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    # A folder named here has its own .pth files ignored, so the checkout stays out of reach.
    (Path(paths["purelib"]) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    programs = Path(paths["scripts"])
    pip = programs / "python", "-m", "pip"
    run(*pip, "install", "--no-deps", "--no-build-isolation", "-I", package)
    return programs


def wheel():
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", ".", driver.ROOT)
    (built,) = Path().glob("*.whl")
    return built


def git_address():
    return f"git+{driver.ROOT.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_address])
def test_an_installed_copy_runs_and_serves_the_app(package, tmp_path, monkeypatch, visit):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    programs = install(package(), tmp_path / "environment")
    python, zsda = programs / "python", programs / "zsda"
    imported = run(python, "-c", "import zsda_core; print(zsda_core.__file__)")
    assert str(programs.parent) in imported
    assert json.loads(run(zsda, "inspect", "vowels", "--json"))["n_rows"] == 1520
    report = run(zsda, "run", "digit-sources", "--method", "capls", "--target", "mnist", "--json")
    assert 0.4 < json.loads(report)["accuracy"] < 0.8
    with driver.serve(command=[zsda, "app", "--port"]) as (url, _):
        # The first visit after the start is a deep link.
        app = visit("vectors?data=rotated-digits&target=15", url=url)
        assert app.traces("map")["means"]["text"][1] == "<b>15</b>"
        assert "What a shift does" in app.go("Lessons").text
