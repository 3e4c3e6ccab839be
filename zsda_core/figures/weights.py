"""A fitted network's weights, as assets/web/evaluator.js takes them.

There a network is a list of steps. h is cut in two where it first reads z. The part before the cut
runs once for each row, and Python can run it in the browser's place: so convolutions and a user's
own modules need not run there.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.latent.mixed_model import MixedModel
from zsda_core.latent.model import LOG_VARIANCE_RANGE, LatentDomainModel
from zsda_core.nn.convolutions import Convolutions
from zsda_core.nn.devices import in_chunks, to_array
from zsda_core.nn.layers import CentredDense, Perceptron
from zsda_core.nn.likelihoods import Gaussian
from zsda_core.nn.own_module import OwnModule

Step = dict[str, Any]


def reads_rows(model: Any) -> bool:
    """Whether the browser can run all of h, and so predict for rows that Python has not seen."""
    return _is_dense(model.module_.h)


def follows_z(model: Any) -> bool:
    """Whether it can try any z on ``stored_rows``. A mixed model's z moves the raw rows."""
    return reads_rows(model) or not isinstance(model.module_, MixedModel)


def weights_of(model: Any, for_new_rows: bool = True) -> dict[str, Any]:
    """Of a latent, FiLM or mixed model, or of their baseline, with the scaling of its input.

    Without ``for_new_rows`` they serve ``stored_rows`` only, and lack all that reads a raw row.
    """
    network = model.module_
    likelihood = network.likelihood
    before_z, after_z = _h_in_two(network)
    weights = {"nOutputs": likelihood.n_outputs, "hAfterZ": after_z, **_last_layers(model)}
    if isinstance(likelihood, Gaussian):
        weights["target"] = {"centre": likelihood.centre, "scale": likelihood.scale}
    if not for_new_rows:
        return weights
    scaling = _scaling(model.preprocessor_)
    if reads_rows(model):
        weights["hBeforeZ"] = scaling + before_z
    if isinstance(network, LatentDomainModel) and _is_dense(network.eta):
        weights["eta"], weights["rho"] = scaling + _steps(network.eta), _dense(network.rho)
        weights["logVarianceRange"] = LOG_VARIANCE_RANGE
    return weights


def stored_rows(model: Any, X: ArrayLike) -> np.ndarray:
    """The rows after the part of h that does not read z. In the paper's model, that is h(x)."""
    network, x = model._read(X)
    h = network.h

    def before_z(rows: Tensor) -> Any:
        if isinstance(h, OwnModule) or not _h_in_two(network)[1]:
            return h(rows)
        return h.layers[0](rows if h.front is None else h.front(rows))

    return _array(torch.cat([before_z(chunk) for chunk in in_chunks(x)]))


def _last_layers(model: Any) -> dict[str, Any]:
    network = model.module_
    if isinstance(network, LatentDomainModel):
        return {"kind": "latent", "g": _dense(network.g), "noise": model._noise}
    output = _dense(network.output)
    if isinstance(network, MixedModel):
        departure = _dense(network.departure)
        return {"kind": "mixed", "output": output, "departure": departure, "noise": model._noise}
    return {"kind": "pooled", "output": output}


def _h_in_two(network: Any) -> tuple[list[Step], list[Step]]:
    h = network.h
    if isinstance(h, OwnModule):
        return [], [] if h.film is None else [_dense(h.film, "film")]
    steps = _steps(h)
    if isinstance(network, MixedModel):
        steps.insert(1, _shift_as_film(h.layers[0], network.shift))
    reads_z = steps[1]["kind"] == "film"
    return (steps[:1], steps[1:]) if reads_z else (steps, [])


def _shift_as_film(first: nn.Linear, shift: nn.Linear) -> Step:
    """W (x + A z) is W x + W A z: the mixed model shifts the first layer's units, with no gain."""
    shifts = {"weight": first.weight @ shift.weight, "bias": first.weight @ shift.bias}
    both = {name: _array(torch.cat([0 * values, values])) for name, values in shifts.items()}
    return {"kind": "film", **both}


def _is_dense(part: nn.Module) -> bool:
    return isinstance(part, Perceptron) and not isinstance(part.front, Convolutions)


def _steps(part: Any) -> list[Step]:
    steps = []
    for depth, layer in enumerate(part.layers):
        steps.append(_dense(layer))
        if part.films:
            steps.append(_dense(part.films[depth], "film"))
        steps.append({"kind": "relu"})
    return steps


def _dense(layer: nn.Linear, kind: str = "dense") -> Step:
    bias: Tensor = layer.bias
    if isinstance(layer, CentredDense):
        bias = bias - layer.weight @ layer.centre
    return {"kind": kind, "weight": _array(layer.weight), "bias": _array(bias)}


def _scaling(preprocessor: Preprocessor) -> list[Step]:
    if preprocessor.kind == "standardise":
        return [{"kind": "standardise", "mean": preprocessor.mean, "scale": preprocessor.scale}]
    return [{"kind": "unitRows"}] if preprocessor.kind == "l2" else []


def _array(values: Tensor) -> np.ndarray:
    return to_array(values).astype(np.float32)
