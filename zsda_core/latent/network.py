"""What a method supplies to the shared training loop: one gradient step and one prediction."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from zsda_core.latent.backend import Array, Backend
from zsda_core.latent.batches import Batch, Sources
from zsda_core.latent.layers import Dense, Stack, dropout_mask
from zsda_core.latent.likelihoods import Likelihood
from zsda_core.latent.records import Posterior
from zsda_core.validation import check_count

# From this width on, a row can spare some of its features, and dropout applies to them too.
MANY_FEATURES = 64

# Outputs for the validation rows, in row order, and the sources' posteriors if there are any.
Assessment = Callable[[], tuple[np.ndarray, Posterior | None]]


@dataclass(frozen=True)
class Architecture:
    """The sizes of a network: with the flat weights, all that prediction needs.

    ``hidden`` holds the widths of h's dense layers, and ``encoder`` those of the part that reads
    the domain: η, or CrossGrad's domain network. ``channels`` are h's convolutions, if any.
    """

    n_features: int
    n_domains: int
    hidden: tuple[int, ...]
    encoder: tuple[int, ...]
    channels: tuple[int, ...] = ()
    dropout: float = 0.0
    n_latent: int = 0
    film: bool = False

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        fields = dict(stored)
        for name in ("hidden", "encoder", "channels"):
            fields[name] = tuple(stored[name])
            for width in fields[name]:
                check_count(name, width)
        return cls(**fields)


class Network(ABC):
    """Layers over one flat array of weights, and the likelihood of their outputs."""

    # Whether a batch must consist of sets of rows from one domain each.
    in_sets = False

    def __init__(self, architecture: Architecture, likelihood: Likelihood) -> None:
        self.architecture, self.likelihood = architecture, likelihood
        self.layers: list[Dense] = []
        self.n_inputs = architecture.n_features
        self.convolutions = None
        if architecture.channels:
            from zsda_core.latent.convolutions import Convolutions

            self.convolutions = Convolutions(architecture.n_features, architecture.channels)
            self.layers += self.convolutions.layers
            self.n_inputs = self.convolutions.n_outputs

    @property
    def size(self) -> int:
        return sum(layer.size for layer in self.layers)

    def initial_weights(self, rng: np.random.Generator) -> np.ndarray:
        weights = [layer.initial_weights(rng) for layer in self.layers]
        return np.concatenate(weights, dtype=np.float32)

    def bind(self, backend: Backend, weights: np.ndarray) -> Self:
        """Point the layers at ``weights``, and at an array like it that ``learn`` adds to."""
        if weights.shape != (self.size,):
            raise ValueError(f"the network has {self.size} weights, not {weights.size}")
        self.backend, self.weights = backend, backend.put(weights)
        self.gradient = backend.xp.empty_like(self.weights)
        start = 0
        for layer in self.layers:
            part = slice(start, start + layer.size)
            layer.bind(backend, self.weights[part], self.gradient[part])
            start = part.stop
        return self

    def inputs(self, x: Array) -> Array:
        """What h's dense layers read: the rows themselves, or their convolved maps."""
        return self.convolutions(x) if self.convolutions else x

    def training_inputs(
        self, x: Array, rng: np.random.Generator
    ) -> tuple[Array, Callable[[Stack, Array], None]]:
        """``inputs``, and a function that learns from the result of ``Stack.backward`` on them."""
        if self.convolutions:
            maps, learn = self.convolutions.trace(x, rng)
            return maps, lambda stack, slope: learn(stack.input_slope(slope))
        if (rate := self.architecture.dropout) and len(x) >= MANY_FEATURES:
            x = x * self.backend.put(dropout_mask(x.T.shape, rate, rng)).T
            x *= 1 / (1 - rate)
        return x, lambda stack, slope: None

    @abstractmethod
    def learn(self, batch: Batch, rng: np.random.Generator) -> Array:
        """Add the gradient of the method's loss to ``gradient``; give the mean log-likelihood."""

    @abstractmethod
    def assessment(self, sources: Sources) -> Assessment:
        """A function to call after each epoch, with its rows laid out once."""
