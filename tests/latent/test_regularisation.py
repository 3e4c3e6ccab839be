import numpy as np
import pytest
import torch

from zsda_core.baselines.pooled import PooledNetwork
from zsda_core.latent.backend import Backend
from zsda_core.latent.convolutions import jitter
from zsda_core.latent.likelihoods import Categorical
from zsda_core.latent.network import Architecture


@pytest.mark.parametrize(("n_features", "dropped"), [(2, 0), (64, 0.2)])
def test_only_wide_rows_lose_features_and_they_keep_their_mean(n_features, dropped):
    design, rng = Architecture(n_features, 1, (3,), (3,), dropout=0.2), np.random.default_rng(0)
    network = PooledNetwork(design, Categorical(2))
    network.bind(Backend(), network.initial_weights(rng))
    x = np.ones((n_features, 1000), np.float32)
    inputs, _ = network.training_inputs(x, rng)
    assert np.mean(inputs == 0) == pytest.approx(dropped, abs=0.01)
    assert inputs.mean() == pytest.approx(1, abs=0.01)
    assert (x == 1).all()


def test_jitter_moves_and_resizes_a_bar_but_never_turns_it():
    bar = torch.zeros(50, 1, 16, 16)
    bar[:, :, 7:9] = 1
    moved = jitter(bar, np.random.default_rng(0))[:, 0].numpy()
    np.testing.assert_allclose(np.ptp(moved, axis=2), 0, atol=1e-5)
    thickness = moved[:, :, 0].sum(axis=1)
    centre = moved[:, :, 0] @ np.arange(16) / thickness
    assert np.ptp(thickness) > 0.5
    assert 1 < np.ptp(centre) < 3
