"""Layers that draw from a generator of their own.

torch's initialisers and ``nn.Dropout`` draw from one global generator, which all threads share. Two
fits that ran side by side would then change each other's results.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Generator, Tensor, nn


def start_uniform(layer: nn.Linear | nn.Conv2d, generator: Generator, spread: float = 1.0) -> None:
    """Draw a layer's weights and biases within ``spread`` / √inputs. torch's own spread is 1."""
    bound = spread / math.sqrt(math.prod(layer.weight.shape[1:]))
    for parameter in layer.parameters():
        nn.init.uniform_(parameter, -bound, bound, generator)


class Dense(nn.Linear):
    """``nn.Linear``, started from ``generator``."""

    def __init__(self, n_in: int, n_out: int, generator: Generator, spread: float = 1.0) -> None:
        super().__init__(n_in, n_out)
        start_uniform(self, generator, spread)

    def reset_parameters(self) -> None:
        """Do nothing, where ``nn.Linear`` would draw from the global generator."""


class Dropout(nn.Module):
    """``nn.Dropout``, with its masks from ``generator``."""

    def __init__(self, rate: float, generator: Generator) -> None:
        super().__init__()
        self.rate, self.generator = rate, generator

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or self.rate == 0:
            return x
        kept = torch.empty(x.shape).bernoulli_(1 - self.rate, generator=self.generator)
        return x * kept.div_(1 - self.rate).to(x.device)


class CentredDense(Dense):
    """W (x − centre) + b. The ``centre`` is not learned, and is zero until it is set."""

    centre: Tensor

    def __init__(self, n_in: int, n_out: int, generator: Generator) -> None:
        super().__init__(n_in, n_out, generator)
        self.register_buffer("centre", torch.zeros(n_in))

    def forward(self, x: Tensor) -> Tensor:
        # b − W centre as the bias spares a centred copy of the rows.
        bias = torch.addmv(self.bias, self.weight, self.centre, alpha=-1)
        return nn.functional.linear(x, self.weight, bias)


class FiLM(Dense):
    """Feature-wise linear modulation (Perez et al. 2018): a vector scales and shifts each unit."""

    def __init__(self, n_conditions: int, n_units: int, generator: Generator) -> None:
        super().__init__(n_conditions, 2 * n_units, generator, spread=0.1)

    def modulate(self, units: Tensor, condition: Tensor) -> Tensor:
        """``units`` has shape (..., n_rows, n_units), and ``condition`` (..., n_conditions)."""
        gain, shift = self(condition).unsqueeze(-2).chunk(2, dim=-1)
        return units * (1 + gain) + shift


class Perceptron(nn.Module):
    """``front``, and then dense ReLU layers of the given ``sizes``, with dropout after each.

    With ``n_conditions``, a vector of that length modulates every layer before its ReLU.
    ``first`` is the class of the first layer.
    """

    def __init__(
        self,
        sizes: Sequence[int],
        generator: Generator,
        dropout: float = 0.0,
        n_conditions: int = 0,
        front: nn.Module | None = None,
        first: type[Dense] = Dense,
    ) -> None:
        super().__init__()
        self.n_outputs = sizes[-1]
        self.front = front
        self.layers = nn.ModuleList([first(sizes[0], sizes[1], generator)])
        self.layers.extend(Dense(*pair, generator) for pair in pairwise(sizes[1:]))
        self.films = nn.ModuleList()
        if n_conditions:
            self.films.extend(FiLM(n_conditions, size, generator) for size in sizes[1:])
        self.dropout = Dropout(dropout, generator) if dropout else None

    def forward(self, x: Tensor, condition: Tensor | None = None) -> Tensor:
        if self.front is not None:
            x = self.front(x)
        for depth, layer in enumerate(self.layers):
            x = layer(x)
            if self.films:
                x = self.films[depth].modulate(x, condition)  # type: ignore[operator]
            x = x.relu()
            if self.dropout is not None:
                x = self.dropout(x)
        return x
