"""Estimators from other libraries, and a user's own, in the library and on the command line."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from skada import CORAL
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from typer.testing import CliRunner

from zsda_core import DomainDataset, evaluate, fit_method, make_estimator, register_method
from zsda_core.cli import app
from zsda_core.registry import METHODS

METHODS_FILE = """
from sklearn.linear_model import LogisticRegression
from torch import nn
from zsda_core import LatentDomainClassifier, register_method

register_method("mine", LogisticRegression(), baseline="slpp")
register_method("wide", LatentDomainClassifier(network=nn.Linear(4, 9), max_epochs=2))
"""


@pytest.fixture
def data():
    rng, y, domain = np.random.default_rng(0), np.tile([0, 1, 2], 40), np.repeat([0, 1, 2], 40)
    X = np.eye(4)[y] + rng.normal(0, 0.6, (120, 4)) + 0.3 * domain[:, None]
    return DomainDataset(X, np.array(["cat", "dog", "owl"])[y], np.array(["a", "b", "c"])[domain])


def test_a_scikit_learn_estimator_is_fitted_on_the_sources_alone(data):
    estimator, source = make_pipeline(StandardScaler(), LogisticRegression()), data.rows(["a", "b"])
    found = evaluate(fit_method(estimator, data, "c"), data, "c")
    assert not hasattr(estimator, "classes_")
    by_hand = estimator.fit(data.X[source], data.y[source])
    assert found.predicted.tolist() == by_hand.predict(data.X[data.rows("c")]).tolist()
    assert evaluate(by_hand, data, "c").score == found.score


def test_a_skada_estimator_gets_the_targets_rows_and_never_its_labels(data):
    X, y, domain = data.pack("c", encode=True)
    with sklearn.config_context(enable_metadata_routing=True):
        by_hand = CORAL().fit(X, y, sample_domain=domain)
    spoilt = DomainDataset(data.X, np.where(data.domain == "c", "cat", data.y), data.domain)
    found = evaluate(fit_method(CORAL(), spoilt, "c"), data, "c")
    assert found.predicted.tolist() == evaluate(by_hand, data, "c").predicted.tolist()
    assert found.score > 0.5


def test_a_regressor_suits_numbers_and_not_classes(data):
    numbers = DomainDataset(data.X, 2 * data.X[:, 0], data.domain)
    assert evaluate(fit_method(LinearRegression(), numbers, "c"), numbers, "c").score < 1e-6
    with pytest.raises(ValueError, match="predicts numbers"):
        fit_method(LinearRegression(), data, "c")


def test_the_registry_says_what_a_method_sees_and_offers():
    register_method("my-coral", CORAL())
    register_method("forest", RandomForestClassifier())
    register_method("short", make_estimator("capls", n_iter=2))
    assert (METHODS["my-coral"].sees, METHODS["my-coral"].offers) == ("unlabelled rows", set())
    assert METHODS["forest"].sees == "nothing"
    assert make_estimator("forest", seed=4).estimator.random_state == 4
    assert METHODS["short"].offers == METHODS["capls"].offers


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("capls", LogisticRegression()), "zsda's own"),
        (("my method", LogisticRegression()), "cannot name"),
        (("mine", LogisticRegression), "an instance"),
        (("mine", StandardScaler()), "fit and predict"),
    ],
)
def test_bad_registrations_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        register_method(*arguments)


@pytest.fixture
def zsda(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(data.X).add_prefix("x").assign(label=data.y, domain=data.domain)
    table.to_csv("t.csv", index=False)
    Path("mine.py").write_text(METHODS_FILE)

    def run(words, status=0):
        result = CliRunner().invoke(app, words.split())
        assert result.exit_code == status, (result.output, result.exception)
        return result

    return run


def test_a_file_of_methods_joins_zsda_run_and_its_script(zsda, data):
    words = "run t.csv --methods mine.py --method mine --target c --set C=0.1"
    report = json.loads(zsda(f"{words} --json --script again.py").stdout)
    expected = evaluate(fit_method(LogisticRegression(C=0.1), data, "c"), data, "c").score
    assert (report["accuracy"], report["baseline"]["method"]) == (expected, "slpp")
    del METHODS["mine"]
    printed = []
    exec(Path("again.py").read_text(), {"print": printed.append})
    assert printed[0]["accuracy"] == expected
    assert "script" in str(zsda(f"{words} --save m", status=1).stderr)


def test_a_model_with_own_modules_is_saved_and_predicts(zsda):
    zsda("run t.csv --methods mine.py --method wide --target c --save m --predictions first.csv")
    zsda("predict m t.csv --methods mine.py --method wide --target c --predictions second.csv")
    assert Path("first.csv").read_text() == Path("second.csv").read_text()
    assert "--methods FILE.py" in zsda("predict m t.csv", status=1).stderr


def test_workers_run_own_methods_and_an_edited_file_runs_again(zsda):
    words = "reproduce leave-one-out --on t.csv --methods mine.py --method mine --trials 1"
    zsda(f"{words} --jobs 2")
    assert "of which 0 have" in zsda(words).stderr
    Path("mine.py").write_text(METHODS_FILE + "# changed")
    assert "of which 3 have" in zsda(words).stderr


def test_a_missing_or_idle_file_of_methods_is_named(zsda):
    assert "no file of methods" in zsda("run t.csv --methods none.py", status=1).stderr
    Path("idle.py").write_text("")
    assert "register_method" in zsda("run t.csv --methods idle.py", status=1).stderr
