"""Layers with their own derivatives, whose weights are views of one flat array.

Activations have shape (n_units, n_rows), as in h = W x: the short axes, such as the classes of a
softmax, then come first, where reductions are fast. The rows of a set are adjacent.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from zsda_core.latent.backend import Array, Backend


class Dense:
    """y = W x + b. It starts uniform within ``spread`` / √n_in, or with b = 0 if ``centred``."""

    def __init__(self, n_in: int, n_out: int, spread: float = 1.0, centred: bool = False) -> None:
        self.n_in, self.n_out, self.spread, self.centred = n_in, n_out, spread, centred
        self.size = (n_in + 1) * n_out

    def initial_weights(self, rng: np.random.Generator) -> np.ndarray:
        bound = self.spread / math.sqrt(self.n_in)
        weights = rng.uniform(-bound, bound, self.size)
        if self.centred:
            weights[-self.n_out :] = 0
        return weights

    def bind(self, backend: Backend, weights: Array, gradient: Array) -> None:
        self.backend = backend
        self.weight, self.bias = self._split(weights)
        self.weight_gradient, self.bias_gradient = self._split(gradient)

    def _split(self, flat: Array) -> tuple[Array, Array]:
        return flat[: -self.n_out].reshape(self.n_out, self.n_in), flat[-self.n_out :]

    def __call__(self, x: Array) -> Array:
        y = self.weight @ x
        y += self.bias[:, None]
        return y

    def learn(self, x: Array, slope: Array) -> None:
        """Add to the weights' gradient, given the loss's ``slope`` at the outputs for ``x``."""
        self.weight_gradient += slope @ x.T
        self.bias_gradient += self.backend.row_sums(slope)

    def learn_units(self, x: Array, slope: Array, units: Array) -> None:
        """``learn``, where ``slope`` has rows only for the masked ``units``."""
        self.weight_gradient[units] += slope @ x.T
        self.bias_gradient[units] += self.backend.row_sums(slope)

    def input_slope(self, slope: Array) -> Array:
        # With one output this is an outer product, for which matmul takes a slow path.
        return self.weight.T * slope if self.n_out == 1 else self.weight.T @ slope

    def backward(self, x: Array, slope: Array) -> Array:
        self.learn(x, slope)
        return self.input_slope(slope)


@dataclass
class Trace:
    """What a pass through a stack leaves for the way back."""

    activations: list[Array]
    kept_share: float = 1.0
    z: Array = None
    modulated: list[tuple[Array, Array]] = field(default_factory=list)
    z_slope: Array = 0.0

    @property
    def output(self) -> Array:
        return self.activations[-1]


class Stack:
    """Dense ReLU layers, with dropout after each.

    With ``n_latent``, each set's z also scales and shifts every unit before its ReLU (FiLM).
    """

    def __init__(self, sizes: Sequence[int], dropout: float = 0.0, n_latent: int = 0) -> None:
        self.dense = [Dense(n_in, n_out) for n_in, n_out in pairwise(sizes)]
        self.films = [Dense(n_latent, 2 * n, spread=0.1) for n in sizes[1:]] if n_latent else []
        self.layers = self.dense + self.films
        self.dropout = dropout

    def trace(self, x: Array, rng: np.random.Generator | None = None, z: Array = None) -> Trace:
        """A forward pass. ``rng`` turns dropout on; ``z`` has shape (n_latent, n_sets)."""
        trace = Trace([x], 1.0 if rng is None else 1 - self.dropout, z)
        for depth, layer in enumerate(self.dense):
            x = layer(x)
            if self.films:
                x = self._modulate(self.films[depth], x, trace)
            x = layer.backend.rectify(x)
            if rng is not None and self.dropout:
                x *= layer.backend.put(dropout_mask(x.shape, self.dropout, rng))
                x *= 1 / trace.kept_share
            trace.activations.append(x)
        return trace

    def __call__(self, x: Array, z: Array = None) -> Array:
        return self.trace(x, z=z).output

    def backward(self, trace: Trace, slope: Array, learn: bool = True) -> Array:
        """Carry ``slope``, which is overwritten, from the output back to the first layer's sums.

        ``input_slope`` takes the result the last and costliest step, which few callers need.
        """
        for depth, layer in reversed(list(enumerate(self.dense))):
            slope *= trace.activations[depth + 1] > 0
            if trace.kept_share < 1:
                slope *= 1 / trace.kept_share
            if self.films:
                slope = self._demodulate(depth, slope, trace)
            if learn:
                layer.learn(trace.activations[depth], slope)
            if depth:
                slope = layer.input_slope(slope)
        return slope

    def input_slope(self, slope: Array) -> Array:
        return self.dense[0].input_slope(slope)

    @staticmethod
    def _modulate(film: Dense, sums: Array, trace: Trace) -> Array:
        gain, shift = film(trace.z).reshape(2, len(sums), -1, 1)
        by_set = sums.reshape(len(sums), gain.shape[1], -1)
        trace.modulated.append((by_set, 1 + gain))
        modulated = by_set * (1 + gain)
        modulated += shift
        return modulated.reshape(sums.shape)

    def _demodulate(self, depth: int, slope: Array, trace: Trace) -> Array:
        film, (sums, gain) = self.films[depth], trace.modulated[depth]
        by_set = slope.reshape(sums.shape)
        parts = [
            film.backend.row_sums(part.reshape(-1, part.shape[-1]))
            for part in (by_set * sums, by_set)
        ]
        film_slope = film.backend.xp.concatenate(parts).reshape(film.n_out, -1)
        trace.z_slope = trace.z_slope + film.backward(trace.z, film_slope)
        by_set *= gain
        return by_set.reshape(slope.shape)


def dropout_mask(shape: tuple[int, int], rate: float, rng: np.random.Generator) -> np.ndarray:
    """True for the units kept. Raw 16-bit draws cost a tenth of what floats do."""
    size = math.prod(shape)
    draws = rng.bit_generator.random_raw(size // 4 + 1).view(np.uint16)[:size]
    return draws.reshape(shape) >= int(rate * 2**16)
