"""An entry is read before its estimator is imported, so nothing but a test holds the two equal."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from zsda_core import CAPLS, DomainDataset, fit_method, register_method
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.methods import protocols
from zsda_core.methods.built_in import BUILT_IN
from zsda_core.methods.obstacles import DataShape
from zsda_core.registry import METHODS, listed_in

# For each offer: its question, and what only a model with that offer has.
SIGNS = {
    "epochs": (protocols.has_epochs, "history_"),
    "domain vectors": (protocols.has_vectors, "source_posterior_"),
    "subspace": (protocols.has_subspace, "subspace_"),
    "steps": (protocols.has_steps, "steps_"),
    "model file": (protocols.can_be_saved, "_state"),
}
TASKS = ("classification", "regression")


def sites(task):
    classes = np.arange(72) % 4
    X = 3 * np.eye(16)[classes] + np.random.default_rng(0).normal(size=(72, 16))
    y = classes if task == "classification" else X[:, 0]
    return DomainDataset(X, y, np.repeat(["a", "b", "c"], 24), task=task)


@pytest.mark.parametrize(
    ("name", "task"), [(n, task) for n, m in BUILT_IN.items() for task in TASKS if m.supports(task)]
)
def test_a_model_has_just_what_its_entry_declares(name, task):
    entry = BUILT_IN[name]
    settings = entry.settings(task)
    params = {"max_epochs": 0} if "max_epochs" in settings else {}
    model = Trial.of(name, Split.of(sites(task), "c"), params=params).fit()
    for offer, (asks, attribute) in SIGNS.items():
        assert (offer in entry.offers) == asks(model) == hasattr(model, attribute), offer
    assert protocols.has_probabilities(model) == (task == "classification")
    assert entry.is_random == ("random_state" in settings)
    assert entry.convolves == (settings.get("network") == "conv")
    assert entry.assumes.endswith(".")
    assert entry.baseline is None or BUILT_IN[entry.baseline].supports(task)


def test_another_librarys_estimator_does_not_pass_for_ours():
    namesake = type("CAPLS", (LogisticRegression,), {sign: [] for _, sign in SIGNS.values()})
    for model in (namesake(), fit_method(namesake(), sites("classification"), "c")):
        assert model.steps_ == []
        assert not any(asks(model) for asks, _ in SIGNS.values())


def test_a_subclass_offers_all_but_a_model_file():
    class Mine(CAPLS):
        pass

    assert protocols.has_steps(Mine())
    assert not protocols.can_be_saved(Mine())


def test_the_advice_goes_from_simple_to_elaborate_and_ends_with_the_users_methods():
    register_method("z-first", LogisticRegression())
    register_method("a-second", LogisticRegression())
    names = listed_in("advice")
    assert names[:3] == ["constant", "linear", "boosting"]
    assert names[-4:] == ["latent", "dann", "z-first", "a-second"]


@pytest.mark.parametrize(
    ("name", "passing", "failing", "reason"),
    [
        ("centred", {"n_sources": 2}, {"n_sources": 1}, "one source"),
        ("capls", {"target_sizes": (1,)}, {"target_sizes": ()}, "none is chosen"),
        ("coral", {"n_features": 1000}, {"n_features": 3000}, "the budget is 25"),
        ("coral", {"most_held_out": 100}, {"most_held_out": 5000}, "budget"),
        ("capls", {"n_features": 64}, {"n_features": 63}, "embeddings"),
        ("boosting", {"n_classes": 20}, {"n_classes": 200}, "budget"),
    ],
)
def test_a_method_stands_aside_beyond_its_limit(name, passing, failing, reason):
    usual = {"n_rows": 1000, "n_features": 100, "n_classes": 2, "n_sources": 5}
    usual |= {"target_sizes": (50,), "most_held_out": 2}
    assert METHODS[name].obstacle(DataShape(**usual | passing)) is None
    assert reason in METHODS[name].obstacle(DataShape(**usual | failing))


def test_entries_are_read_without_torch_or_scikit_learn():
    code = "import sys, zsda_core.registry; print({'torch', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("n_rows", "n_features", "n_classes", "n_sources"),
    [(15_000, 28, 0, 139), (3000, 300, 0, 24), (6700, 128, 6, 8), (10**6, 20, 2, 10)],
)
def test_no_method_is_too_slow_for_an_ordinary_table(n_rows, n_features, n_classes, n_sources):
    sizes = {"n_rows": n_rows, "n_features": n_features, "n_classes": n_classes}
    shape = DataShape(
        **sizes, n_sources=n_sources, target_sizes=(50,), most_held_out=n_sources // 3
    )
    assert all(METHODS[name].seconds(shape) < shape.budget for name in listed_in("advice"))
