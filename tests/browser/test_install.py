"""The package, installed away from the checkout, beside this environment's dependencies."""

import json
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import distributions
from pathlib import Path

from tests import driver


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def install(package, folder):
    """In a new environment. Gives its programs' folder, and the installed files with hashes."""
    venv.create(folder)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    # A folder named here has its own .pth files ignored, so the checkout stays out of reach.
    (Path(paths["purelib"]) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    programs = Path(paths["scripts"])
    pip = programs / "python", "-m", "pip"
    run(*pip, "install", "--no-deps", "--no-build-isolation", "-I", package)
    (installed,) = distributions(path=[paths["purelib"]])
    # The launcher names its environment, and direct_url.json where the package came from.
    kept = (file for file in installed.files if file.name not in ("zsda", "direct_url.json"))
    return programs, {file: file.hash and file.hash.value for file in kept}


def test_copies_from_a_wheel_and_from_git_run_and_serve_the_app(tmp_path, monkeypatch, visit):
    monkeypatch.chdir(tmp_path)
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", ".", driver.ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    from_wheel, wheel_files = install(wheel, tmp_path / "wheel")
    from_git, git_files = install(f"git+{driver.ROOT.as_uri()}", tmp_path / "git")
    assert_works(from_wheel, visit)
    # With everything committed, the two are the same byte for byte, and one stands for both.
    if git_files != wheel_files:
        assert_works(from_git, visit)


def assert_works(programs, visit):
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
