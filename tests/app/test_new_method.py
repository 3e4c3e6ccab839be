"""A new method of zsda's takes a module and an entry, and no other edit."""

import json
import sys

import pytest
from typer.testing import CliRunner

from zsda_core import baselines, evaluate, fit_method, load_dataset, load_model
from zsda_core.cli import app
from zsda_core.experiments.advice.contest import Contest
from zsda_core.experiments.split import Split
from zsda_core.methods.built_in import BUILT_IN
from zsda_core.methods.method import Method
from zsda_core.processes import UnsendableError, Worker
from zsda_core.registry import METHODS

MODULE = """
import numpy as np

from zsda_core.baselines.linear import Centred
from zsda_core.predicting import Classifier


class MedianClassifier(Classifier, Centred):
    def _adapt(self, rows):
        return np.median(rows, axis=0)
"""
ENTRY = Method(
    label="Centring on medians",
    module="baselines.median",
    classifier="MedianClassifier",
    offers={"model file"},
    baseline="linear",
    assumes="Domains differ by an offset.",
    listed={"advice": 4.5, "playground": 10},
    stands_aside=lambda shape: "Too wide." if shape.n_features > 100 else None,
)
MOONS = load_dataset("turning-moons")


@pytest.fixture(autouse=True)
def added(tmp_path, monkeypatch):
    """As if the module were in ``zsda_core/baselines``, and the entry in ``built_in.py``."""
    (tmp_path / "median.py").write_text(MODULE)
    monkeypatch.setattr(baselines, "__path__", [*baselines.__path__, str(tmp_path)])
    monkeypatch.setitem(BUILT_IN, "median", ENTRY)
    monkeypatch.setitem(METHODS, "median", ENTRY)
    yield
    sys.modules.pop("zsda_core.baselines.median", None)


def score():
    return evaluate(fit_method("median", MOONS, "90"), MOONS, "90").score


def test_the_commands_fit_it_and_a_model_file_holds_it(tmp_path):
    words = "run turning-moons --target 90 --method median --json --save"
    report = json.loads(CliRunner().invoke(app, [*words.split(), str(tmp_path / "m")]).stdout)
    assert (report["accuracy"], report["baseline"]["method"]) == (score(), "linear")
    assert evaluate(load_model(tmp_path / "m"), MOONS, "90").score == score()


def test_the_advice_has_it_in_its_place_unless_it_stands_aside():
    names = list(Contest(Split.of(MOONS, "90")).trials)
    assert names[3:6] == ["centred", "median", "label-shift"]
    assert Contest(Split.of(load_dataset("rotated-digits"), "30")).aside["median"] == "Too wide."


def test_compare_shows_its_results(page, monkeypatch):
    def refuse():
        raise UnsendableError("Only this process has the new module.")

    monkeypatch.setattr(Worker, "take", refuse)
    link = {"data": "turning-moons", "target": "90", "methods": "median", "trials": "1"}
    shown = page("compare", view="Run your own", **link).press("Run")
    assert shown.charts["compare-held-out"]["data"][0]["x"] == pytest.approx([100 * score()])
    assert "Domains differ by an offset" in shown.text


def test_the_playground_draws_it(page):
    shown = page("playground", toy="Other methods", classic="median")
    assert "Held-out accuracy: Centring on medians" in shown.text
