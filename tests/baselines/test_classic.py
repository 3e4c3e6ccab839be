import numpy as np
import pytest
import torch

from zsda_core import DomainDataset, evaluate, fit_method
from zsda_core.baselines.dann import reverse_gradient
from zsda_core.baselines.importance import importance_weights
from zsda_core.methods.built_in import BUILT_IN
from zsda_core.methods.model_files import model_from_bytes, model_to_bytes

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


def test_the_gradient_is_reversed_and_the_value_kept():
    x = torch.tensor([2.0], requires_grad=True)
    passed = reverse_gradient(x, torch.tensor(0.5))
    (3 * passed).backward()
    assert (passed.item(), x.grad.item()) == (2.0, -1.5)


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


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("name", ["linear", "centred"])
def test_linear_models_are_saved(name, task):
    data = moved(task)
    model = fit_method(name, data, "left")
    loaded = model_from_bytes(model_to_bytes(model))
    np.testing.assert_array_equal(loaded.predict(data.X), model.predict(data.X))


def test_other_models_say_why_they_are_not_saved():
    with pytest.raises(ValueError, match=r"without a pickle.*script"):
        model_to_bytes(fit_method("coral", moved(), "left"))


def test_a_model_for_some_targets_refuses_another():
    data = moved()
    with pytest.raises(ValueError, match="no other domain"):
        evaluate(fit_method("coral", data, ["left", "right"]), data, "home")
