"""The one training loop. It knows no method: a network gives its loss, and is then assessed."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from zsda_core.nn.batches import Sampler
from zsda_core.nn.history import Epoch
from zsda_core.nn.network import Network
from zsda_core.nn.own_module import OwnModule, seeded_global_generator

# Up to this epoch the latest one stands. Among the later ones, validation chooses.
WARM_UP_EPOCHS = 15

Weights = dict[str, Tensor]


class Assessment(NamedTuple):
    """The score on the validation rows, and any further fields for the epoch's record."""

    score: float
    details: dict[str, Any]


class Best(NamedTuple):
    """The epoch that validation has chosen so far."""

    epoch: int
    score: float
    weights: Weights


@dataclass(frozen=True)
class Checkpoint:
    """All that training needs to go on. Further training does not change it.

    ``moments`` is the optimiser's state, with an entry for each parameter.
    """

    history: list[Epoch]
    weights: Weights
    best_epoch: int
    best_score: float
    best_weights: Weights
    moments: dict[int, Weights]

    def at_last_epoch(self) -> "Checkpoint":
        """As if the last epoch were the best."""
        last = self.history[-1]
        if self.weights is self.best_weights and self.best_epoch != last.number:
            raise ValueError("A model file keeps the best epoch's weights alone, not the last's.")
        score = last.validation_score
        return replace(self, best_epoch=last.number, best_score=score, best_weights=self.weights)


class Trainer:
    """Trains ``network`` with Adam, an epoch at a time, from its own weights or from ``start``.

    Each epoch draws from a seed of its own, so a continued run equals an unbroken one.
    """

    def __init__(
        self,
        network: Network,
        sampler: Sampler,
        assess: Callable[[Any], Assessment],
        learning_rate: float,
        seed: int,
        start: Checkpoint | None = None,
        weight_decay: float = 0.0,
    ) -> None:
        self.network, self.sampler, self.assess, self.seed = network, sampler, assess, seed
        self.parameters = [each for each in network.parameters() if each.requires_grad]
        groups = _decaying(network, weight_decay) if weight_decay else self.parameters
        self.optimiser = torch.optim.Adam(groups, lr=learning_rate, fused=True)
        self.has_own_modules = any(isinstance(part, OwnModule) for part in network.modules())
        self.history: list[Epoch] = []
        self.best = Best(0, math.nan, {})
        if start:
            self._resume(start)

    def run_epoch(self) -> None:
        """One more epoch. Epoch 0 looks at one batch, and changes nothing."""
        number = len(self.history)
        rng = np.random.default_rng([self.seed, 1, number])
        torch_seed = int(rng.integers(2**31))
        self.network.generator.manual_seed(torch_seed)
        # A user's module may hold an nn.Dropout, which draws from torch's global generator.
        seeded = seeded_global_generator(torch_seed + 1, self.parameters[0].device)
        with seeded if self.has_own_modules else nullcontext():
            log_likelihood = self._descend(rng) if number else self._look(rng)
            score, details = self._validate()
        self._check_finite(log_likelihood, number)
        self._record(Epoch(number, log_likelihood, score, **details))

    def checkpoint(self) -> Checkpoint:
        is_best = self.best.epoch == len(self.history) - 1
        weights = self.best.weights if is_best else _copy(self.network.state_dict())
        moments = {i: _copy(each) for i, each in self.optimiser.state_dict()["state"].items()}
        return Checkpoint(list(self.history), weights, *self.best, moments)

    @torch.enable_grad()
    def _descend(self, rng: np.random.Generator) -> float:
        """An update for each of an epoch's batches. Gives their mean log-likelihood."""
        self.network.train()
        log_likelihoods = []
        for batch in self.sampler.epoch(rng):
            loss = self.network.loss(batch)
            self.optimiser.zero_grad()
            loss.value.backward()
            self.optimiser.step()
            log_likelihoods.append(loss.log_likelihood.detach())
        return float(torch.stack(log_likelihoods).mean())

    @torch.enable_grad()
    def _look(self, rng: np.random.Generator) -> float:
        batch = next(self.sampler.epoch(rng))
        return float(self.network.eval().loss(batch).log_likelihood.detach())

    @torch.no_grad()
    def _validate(self) -> Assessment:
        return self.assess(self.network.eval())

    @torch.no_grad()
    def _check_finite(self, log_likelihood: float, number: int) -> None:
        # One value that is not finite spoils the whole sum.
        if not math.isfinite(log_likelihood + sum(float(each.sum()) for each in self.parameters)):
            raise ValueError(
                f"Training diverged in epoch {number}. Set the preprocessing to standardise "
                "(or, in Python, lower the learning_rate)."
            )

    def _record(self, epoch: Epoch) -> None:
        """Keep this epoch's weights as the best, unless earlier ones were better."""
        self.history.append(epoch)
        is_worse = self.network.likelihood.is_worse(epoch.validation_score, self.best.score)
        if self.best.epoch <= WARM_UP_EPOCHS or not is_worse:
            self.best = Best(epoch.number, epoch.validation_score, _copy(self.network.state_dict()))

    def _resume(self, start: Checkpoint) -> None:
        # The rows may not be those that the best epoch so far was scored on.
        self.network.load_state_dict(start.best_weights)
        self.best = Best(start.best_epoch, self._validate().score, start.best_weights)
        self.history = list(start.history)
        self.network.load_state_dict(start.weights)
        moments = {i: _copy(each) for i, each in start.moments.items()}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})


def _decaying(network: Network, weight_decay: float) -> list[dict[str, Any]]:
    """The optimiser's groups: the layers' weights, which decay, and all other parameters."""
    named = dict(network.named_parameters())
    weights = [named.pop(name) for name in list(named) if name.endswith(".weight")]
    return [{"params": weights, "weight_decay": weight_decay}, {"params": list(named.values())}]


def _copy(tensors: Weights) -> Weights:
    return {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
