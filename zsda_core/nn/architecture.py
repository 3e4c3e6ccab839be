"""The sizes of a network, and the two parts that methods build from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Self

from torch import Generator, nn

from zsda_core.nn.convolutions import Convolutions
from zsda_core.nn.layers import CentredDense, Dense, Dropout, Perceptron
from zsda_core.nn.own_module import OwnModule
from zsda_core.validation import check_count

# From this width on, a row can spare some of its features, and dropout applies to them too.
MANY_FEATURES = 64


@dataclass(frozen=True)
class Architecture:
    """With the weights, all that prediction needs.

    Attributes
    ----------
    n_features, n_domains : int
    hidden : tuple of int
        The widths of the dense layers of h, the part that turns a row into features.
    encoder : tuple of int
        The same for the part that reads a row for its domain, where a method has one.
    channels : tuple of int
        The convolutions at the front of h, if any.
    dropout : float
        The rate in h.
    own : dict
        The user's modules, under ``"network"`` for h and ``"encoder"`` for the other part.
    """

    n_features: int
    n_domains: int
    hidden: tuple[int, ...]
    encoder: tuple[int, ...]
    channels: tuple[int, ...] = ()
    dropout: float = 0.0
    own: Mapping[str, nn.Module] = field(default_factory=dict)

    def build_h(self, generator: Generator, n_conditions: int = 0) -> Perceptron | OwnModule:
        if "network" in self.own:
            module = self.own["network"]
            return OwnModule("network", module, self.n_features, generator, n_conditions)
        front: nn.Module | None = None
        n_inputs = self.n_features
        if self.channels:
            front = Convolutions(self.n_features, self.channels, generator)
            n_inputs = front.n_outputs
        elif self.dropout and self.n_features >= MANY_FEATURES:
            front = Dropout(self.dropout, generator)
        return Perceptron((n_inputs, *self.hidden), generator, self.dropout, n_conditions, front)

    def build_encoder(self, generator: Generator, centred: bool = False) -> Perceptron | OwnModule:
        if "encoder" in self.own:
            return OwnModule("encoder", self.own["encoder"], self.n_features, generator)
        first = CentredDense if centred else Dense
        return Perceptron((self.n_features, *self.encoder), generator, first=first)

    def count_weights(self, n_outputs: int) -> int:
        """Roughly: those of the dense layers, and ``n_outputs`` for each unit of h's last."""
        parts = (self.n_features, *self.hidden, n_outputs), (self.n_features, *self.encoder)
        return sum(n_in * n_out for part in parts for n_in, n_out in pairwise(part))

    def sizes(self) -> dict[str, Any]:
        """All but the user's modules: what a model file holds."""
        return {name: value for name, value in vars(self).items() if name != "own"}

    @classmethod
    def from_sizes(cls, sizes: dict[str, Any], own: Mapping[str, nn.Module], most: int) -> Self:
        """The reverse of ``sizes``, with at most ``most`` layers in each part."""
        fields = dict(sizes)
        for name in ("hidden", "encoder", "channels"):
            fields[name] = tuple(sizes[name])
            if len(fields[name]) > most:
                raise ValueError("it claims more layers than it has weights")
            for width in fields[name]:
                check_count(name, width)
        return cls(**fields, own=own)
