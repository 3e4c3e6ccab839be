"""The GPU's arithmetic, run on torch's CPU device."""

import pytest
import torch
from numpy.testing import assert_allclose

from zsda_core import CAPLS
from zsda_core.subspace._solver import cuda


@pytest.mark.parametrize("projection", ["slpp", "lda"])
@pytest.mark.parametrize("n_features", [12, 600])
def test_the_torch_solution_agrees_with_dense(shifted, monkeypatch, projection, n_features):
    monkeypatch.setattr(cuda, "to_device", lambda rows, device: torch.as_tensor(rows))
    data = shifted(n_features=n_features, noise=2)
    found = CAPLS(6, 2, projection=projection, device="cuda").fit(*data)
    expected = CAPLS(6, 2, projection=projection, solver="dense").fit(*data)
    assert {step.solved_by for step in found.steps_} == {"cuda"}
    assert_allclose(found.components_, expected.components_, atol=1e-4)


def test_a_missing_gpu_is_explained(shifted):
    with pytest.raises(ValueError, match="needs a GPU"):
        CAPLS(device="cuda:99").fit(*shifted())
