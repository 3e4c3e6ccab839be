"""A user's torch modules as h and η, and a user's network on the shared loop."""

import copy

import numpy as np
import pytest
import torch
from sklearn.base import clone
from torch import nn

from zsda_core import LatentDomainClassifier, LatentDomainRegressor, load_model, save_model
from zsda_core.baselines.pooled import BaselineClassifier, PooledNetwork
from zsda_core.datasets.synthetic import turning_moons
from zsda_core.methods.model_files import model_to_bytes

MOONS = turning_moons()
PACKED, UNSEEN = MOONS.pack("90"), MOONS.rows("90")
X = MOONS.X[UNSEEN]


def module(seed=0, width=24):
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        return nn.Sequential(nn.Linear(2, width), nn.BatchNorm1d(width), nn.Tanh(), nn.Dropout(0.1))


def own(kind=LatentDomainClassifier, **params):
    settings = {"network": module(), "encoder": module(1), "max_epochs": 3, "random_state": 0}
    return kind(**settings | params)


def test_own_modules_learn_and_transform_gives_their_output():
    model = own(max_epochs=160, learning_rate=0.01).fit(*PACKED)
    assert model.score(X, MOONS.y[UNSEEN]) > 0.9
    rows = torch.tensor(model.preprocessor_.transform(X)).float()
    np.testing.assert_allclose(model.transform(X), model.module_.h.module(rows), atol=1e-6)


@pytest.mark.parametrize("conditioning", ["head", "film"])
def test_a_fit_repeats_and_continues_and_changes_neither_the_module_nor_torch(conditioning):
    model = own(conditioning=conditioning)
    weights, state = copy.deepcopy(model.network.state_dict()), torch.get_rng_state()
    expected = model.fit(*PACKED).predict_proba(X)
    torch.testing.assert_close(model.network.state_dict(), weights)
    assert torch.equal(torch.get_rng_state(), state)
    short = clone(model).set_params(max_epochs=1, warm_start=True).fit(*PACKED)
    continued = short.set_params(max_epochs=3).fit(*PACKED)
    np.testing.assert_array_equal(continued.predict_proba(X), expected)


def test_frozen_layers_stay_as_they_were():
    network = nn.Sequential(module().requires_grad_(False), nn.Linear(24, 5))
    trained = own(network=network).fit(*PACKED).module_.h.module
    assert torch.equal(trained[0][0].weight, network[0][0].weight)
    assert not torch.equal(trained[1].weight, network[1].weight)


@pytest.mark.parametrize("kind", [LatentDomainClassifier, LatentDomainRegressor])
def test_a_file_holds_no_code_and_loads_into_the_callers_modules(kind, tmp_path):
    model, path = own(kind).fit(*PACKED), tmp_path / "model.safetensors"
    save_model(model, path)
    assert b"Sequential" not in path.read_bytes()
    network, encoder = module(7), module(8)
    loaded = load_model(path, network=network, encoder=encoder)
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X))
    torch.testing.assert_close(network.state_dict(), model.module_.h.module.state_dict())
    torch.testing.assert_close(encoder.state_dict(), model.module_.eta.module.state_dict())


def test_missing_unneeded_and_mismatched_modules_are_named(tmp_path):
    path, wrong = tmp_path / "model.safetensors", module(width=5)
    before = copy.deepcopy(wrong.state_dict())
    save_model(own(encoder="auto").fit(*PACKED), path)
    for modules, cause in [
        ({}, r"load_model\(path, network="),
        ({"network": module(), "encoder": module()}, "Leave encoder= out"),
        ({"network": wrong}, "do not fit the network"),
        ({"network": "deep"}, "must be a torch module"),
    ]:
        with pytest.raises(ValueError, match=cause):
            load_model(path, **modules)
    torch.testing.assert_close(wrong.state_dict(), before)


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (nn.Linear(3, 4), r"\(n_rows, 2\)"),
        (nn.LSTM(2, 4), "one tensor"),
        (nn.Flatten(0), "row for"),
    ],
)
def test_a_module_that_does_not_suit_the_rows_is_named(network, cause):
    with pytest.raises(ValueError, match=f"network=.*{cause}"):
        own(network=network).fit(*PACKED)


class MeanMatching(PooledNetwork):
    reads_target = True

    def loss(self, batch):
        gap = self.h(batch.x).mean(dim=0) - self.h(batch.x_target).mean(dim=0)
        plain = super().loss(batch)
        return plain._replace(value=plain.value + 10 * gap.square().sum())


class MeanMatchingClassifier(BaselineClassifier):
    def _build(self, generator):
        return MeanMatching(self._architecture, self._likelihood, generator)


def test_the_loop_hands_a_method_unlabelled_target_rows():
    rows, y, domain = MOONS.pack("90", "0")

    def gap(model):
        features = model.fit(rows, y, domain).transform(rows)
        return np.linalg.norm(features[domain < 0].mean(0) - features[domain >= 0].mean(0))

    model = MeanMatchingClassifier(max_epochs=60, random_state=0)
    assert gap(model) < gap(BaselineClassifier(max_epochs=60, random_state=0)) / 3
    with pytest.raises(ValueError, match="holds no code"):
        model_to_bytes(model)
    with pytest.raises(ValueError, match="adapts to target rows"):
        model.fit(rows[domain >= 0], y[domain >= 0])
