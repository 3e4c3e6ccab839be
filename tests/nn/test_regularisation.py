import numpy as np
import pytest
import torch

from zsda_core.nn.architecture import Architecture
from zsda_core.nn.convolutions import jitter


@pytest.mark.parametrize(("n_features", "dropped"), [(2, 0), (64, 0.2)])
def test_only_wide_rows_lose_features_and_they_keep_their_mean(n_features, dropped):
    h = Architecture(n_features, 1, (3,), (3,), dropout=0.2).build_h(torch.Generator())
    x = torch.ones(1000, n_features)
    seen = []
    h.layers[0].register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].numpy()))
    h(x)
    h.eval()(x)
    inputs, when_predicting = seen
    assert np.mean(inputs == 0) == pytest.approx(dropped, abs=0.01)
    assert inputs.mean() == pytest.approx(1, abs=0.01)
    assert (x == 1).all()
    assert (when_predicting == 1).all()


def test_jitter_moves_and_resizes_a_bar_but_never_turns_it():
    bar = torch.zeros(50, 1, 16, 16)
    bar[:, :, 7:9] = 1
    moved = jitter(bar, torch.Generator().manual_seed(0))[:, 0].numpy()
    np.testing.assert_allclose(np.ptp(moved, axis=2), 0, atol=1e-5)
    thickness = moved[:, :, 0].sum(axis=1)
    centre = moved[:, :, 0] @ np.arange(16) / thickness
    assert np.ptp(thickness) > 0.5
    assert 1 < np.ptp(centre) < 3
