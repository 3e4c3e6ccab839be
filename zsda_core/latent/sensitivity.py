"""Which features the model at a point of the latent space leans on."""

from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike

from zsda_core.nn.devices import tensor_for, to_array


def feature_weights(model: Any, X: ArrayLike, z: np.ndarray) -> np.ndarray:
    """Each feature's share in moving the answer, over these rows, for a fitted latent estimator.

    The answer is the likeliest class's probability, or the number. A feature's pull on it is the
    size of the gradient times that feature's spread.
    """
    network, x = model._read(X)
    x = x.clone().requires_grad_()
    answers = network.predict(x, tensor_for(network, z[None])).max(dim=1).values
    (gradient,) = torch.autograd.grad(answers.sum(), x)
    pull = to_array(gradient.abs().mean(dim=0) * x.detach().std(dim=0, correction=0))
    return np.asarray(pull / (pull.sum() or 1))
