"""Networks in model files of format 1, which hold all their weights in one flat array."""

import math
from dataclasses import fields
from typing import Any

import numpy as np
import torch

from zsda_core.nn.estimator import NetworkEstimator

# The order of the parts in that array. A layer's weights come before its biases.
_ORDER = ("h.front", "h.layers", "h.films", "g.", "eta.", "rho.", "output", "encoder", "domain_")


def named_weights(estimator: NetworkEstimator, state: dict[str, Any]) -> dict[str, Any]:
    """``state`` as format 2 has it. ``estimator`` is the one that is being loaded."""
    flat, described = state["weights"], estimator._architecture_class
    known = {field.name for field in fields(described)}
    sizes = {name: value for name, value in state["architecture"].items() if name in known}
    estimator._architecture = described.from_sizes(sizes, {}, most=100)
    estimator._likelihood = estimator._stored_likelihood(state)
    with torch.device("meta"):  # tensors with a shape, and no values
        network = estimator._build(torch.Generator())
    shapes = {name: tuple(each.shape) for name, each in network.named_parameters()}
    if flat.shape != (sum(map(math.prod, shapes.values())),):
        raise ValueError("the weights are not those of the network that it describes")

    # Format 1 centred nothing.
    weights = {name: np.zeros(each.shape, np.float32) for name, each in network.named_buffers()}
    start = 0
    for name in [name for part in _ORDER for name in shapes if name.startswith(part)]:
        size = math.prod(shapes[name])
        weights[name] = _shaped(flat[start : start + size], shapes[name])
        start += size
    return state | {"architecture": sizes, "weights": weights}


def _shaped(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    if len(shape) < 4:
        return values.reshape(shape)
    # A convolution's kernel had its input channels last.
    n_out, n_in, height, width = shape
    return values.reshape(n_out, height, width, n_in).transpose(0, 3, 1, 2).copy()
