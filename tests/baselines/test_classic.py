import subprocess
import sys

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from zsda_core import DomainDataset, evaluate, fit_method, load_dataset
from zsda_core.baselines.importance import importance_weights
from zsda_core.methods.built_in import BUILT_IN

MOVING = ["centred", "coral", "subspace-alignment", "optimal-transport"]
CLASSIC = ["constant", "linear", "boosting", "importance-weighting", "label-shift", *MOVING]


def moved(task="classification"):
    """Two targets, moved in opposite directions, with their rows shuffled together."""
    rng = np.random.default_rng(0)
    side, site = rng.integers(2, size=450), rng.choice(["home", "left", "right"], 450)
    X = rng.normal(0, 0.3, (450, 2))
    X[:, 0] += 2 * side + np.select([site == "left", site == "right"], [-4, 4])
    y = np.array(["no", "yes"])[side] if task == "classification" else side + 0.5
    return DomainDataset(X, y, site)


@pytest.mark.parametrize("name", MOVING)
def test_each_target_is_adapted_to_on_its_own(name):
    targets = ["left", "right"]
    data, numbers = moved(), moved("regression")
    assert evaluate(fit_method("linear", data, targets), data, targets).score < 0.6
    assert evaluate(fit_method(name, data, targets), data, targets).score > 0.9
    assert evaluate(fit_method(name, numbers, targets), numbers, targets).score < 0.3


@pytest.mark.parametrize("name", [*CLASSIC, "dann"])
def test_no_target_label_is_read(name):
    data, params = moved(), {"max_epochs": 2} if name == "dann" else {}
    X, y, codes = data.pack("left")
    model = BUILT_IN[name].build("classification", **params)
    hidden = model.fit(X, y, codes).predict_proba(X[codes < 0])
    np.testing.assert_array_equal(model.fit(X, data.y, codes).predict_proba(X[codes < 0]), hidden)


def test_importance_weights_follow_the_density_ratio():
    rng = np.random.default_rng(0)
    source, target = rng.normal(0, 1, (3000, 1)), rng.normal(0.7, 1, (1000, 1))
    exact = np.exp(0.7 * source[:, 0] - 0.7**2 / 2)
    np.testing.assert_allclose(importance_weights(source, target), exact, rtol=0.35)


def test_label_shift_correction_finds_the_new_shares():
    rng = np.random.default_rng(0)
    y = np.concatenate([rng.random(2000) < 0.5, rng.random(2000) < 0.9]).astype(int)
    data = DomainDataset(rng.normal(y, 0.8)[:, None], y, np.repeat(["old", "new"], 2000))
    model = fit_method("label-shift", data, "new")
    assert model.predict_proba(data.X[2000:])[:, 1].mean() == pytest.approx(0.9, abs=0.04)
    plain = evaluate(fit_method("linear", data, "new"), data, "new")
    assert evaluate(model, data, "new").score > plain.score + 0.1


def test_label_shift_correction_keeps_the_classes_of_small_balanced_domains():
    data = load_dataset("vowels")
    targets = data.domain_names[::5]
    plain, corrected = (
        evaluate(fit_method(name, data, targets), data, targets).score
        for name in ("linear", "label-shift")
    )
    assert corrected > plain - 0.08


def test_alignment_does_not_magnify_directions_that_the_domains_barely_share():
    rng = np.random.default_rng(0)
    source = rng.normal(size=(2000, 4)) * [3, 2, 0.1, 0.1]
    target = rng.normal(size=(2000, 4)) * [3, 0.3, 2, 0.1]
    target[:, 1] += 0.05 * target[:, 2]
    X = np.vstack([source, target])
    data = DomainDataset(X, X[:, 0] + X[:, 1], np.repeat(["old", "new"], 2000))
    model = fit_method("subspace-alignment", data, "new", preprocessing="none")
    assert evaluate(model, data, "new").score < data.y[2000:].std()


def test_dann_adapts_to_blobs_that_lie_apart():
    data = moved()
    model = fit_method("dann", data, "left", "home", max_epochs=20)
    assert evaluate(model, data, "left").score > 0.9


def test_dann_ignores_a_shortcut_that_the_target_lacks():
    rng = np.random.default_rng(0)
    y, is_target = rng.integers(2, size=600), np.arange(600) >= 300
    shortcut = np.where(is_target, 2, 2 * y) + rng.normal(0, 0.1, 600)
    data = DomainDataset(np.column_stack([rng.normal(2 * y, 0.5), shortcut]), y, is_target)
    dann, plain = (
        evaluate(fit_method(name, data, "True"), data, "True").score
        for name in ("dann", "baseline-mixed")
    )
    assert dann > plain + 0.2


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_the_stored_trees_predict_as_scikit_learns(n_classes):
    X = np.random.default_rng(0).normal(size=(900, 3)).round(1)
    y = X[:, 0] * X[:, 1] + X[:, 2]
    if n_classes:
        y, theirs = np.digitize(y, [0, 1][: n_classes - 1]), HistGradientBoostingClassifier
    else:
        theirs = HistGradientBoostingRegressor
    task, call = ("classification", "predict_proba") if n_classes else ("regression", "predict")
    ours = BUILT_IN["boosting"].build(task, n_trees=5, preprocessing="none").fit(X, y)
    expected = getattr(theirs(max_iter=5).fit(X, y), call)(X)
    np.testing.assert_allclose(getattr(ours, call)(X), expected)


@pytest.mark.parametrize("fitted_for", ["left", None])
@pytest.mark.parametrize("name", [*MOVING, "dann"])
def test_a_model_adapts_afresh_to_a_domain_that_it_was_not_fitted_for(name, fitted_for):
    data, params = moved(), {"max_epochs": 20} if name == "dann" else {}
    model = fit_method(name, data, fitted_for, "home", **params)
    assert evaluate(model, data, "right").score > 0.9


@pytest.mark.parametrize("name", [*MOVING, "label-shift", "importance-weighting"])
def test_a_few_rows_get_what_was_stored_for_their_domain_or_else_no_adaptation(name):
    data = moved()
    model, X = fit_method(name, data, "left", "home"), data.X[data.rows("left")]
    stored = model.predict_proba(X[:4], ["left"] * 4)
    np.testing.assert_allclose(stored, model.predict_proba(X)[:4])
    with pytest.warns(UserWarning, match="fewer than 5 rows.*without adapting"):
        unadapted = model.predict_proba(X[:4])
    plain = fit_method("linear", data, "left", "home")
    np.testing.assert_allclose(unadapted, plain.predict_proba(X[:4]))


@pytest.mark.slow
def test_no_method_switches_on_metadata_routing():
    program = f"""
import sklearn, zsda_core
for name in {MOVING}:
    zsda_core.fit_method(name, zsda_core.load_dataset("turning-moons"), "15", "0")
assert not sklearn.get_config()["enable_metadata_routing"]
"""
    subprocess.run([sys.executable, "-c", program], check=True)
