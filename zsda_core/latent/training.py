"""The one training loop: Adam on a flat array, validation each epoch, and the choice of epoch."""

import math
from dataclasses import dataclass, replace

import numpy as np

from zsda_core.latent.backend import Array, Backend
from zsda_core.latent.batches import Batch, Sampler, Sources
from zsda_core.latent.network import Network
from zsda_core.latent.records import Epoch, Posterior

# The paper chooses among the epochs after this one. Up to it, the latest epoch stands.
WARM_UP_EPOCHS = 15

_DECAYS, _EPSILON = (0.9, 0.999), 1e-8


@dataclass(frozen=True)
class Checkpoint:
    """All that training needs to go on. It is replaced each epoch, and never changed."""

    history: list[Epoch]
    weights: np.ndarray
    best_epoch: int
    best_score: float
    best_weights: np.ndarray
    moments: np.ndarray | None = None
    n_updates: int = 0


class Adam:
    """Kingma and Ba's update, in place. The moments are kept without their factors (1 - β)."""

    def __init__(self, network: Network, rate: float, start: Checkpoint) -> None:
        self.network, self.rate, self.n_updates = network, rate, start.n_updates
        fresh = np.zeros((2, network.size), np.float32)
        self.moments = network.backend.put(fresh if start.moments is None else start.moments.copy())

    def step(self) -> None:
        """Move the weights against the network's gradient, which serves as scratch space."""
        xp, work = self.network.backend.xp, self.network.gradient
        (first, second), (first_decay, second_decay) = self.moments, _DECAYS
        self.n_updates += 1
        first_scale, second_scale = ((1 - b) / (1 - b**self.n_updates) for b in _DECAYS)
        first *= first_decay
        first += work
        work *= work
        second *= second_decay
        second += work
        xp.sqrt(second, out=work)
        work += _EPSILON / math.sqrt(second_scale)
        xp.divide(first, work, out=work)
        work *= self.rate * first_scale / math.sqrt(second_scale)
        self.network.weights -= work
        if self.n_updates % 100 == 0:
            # An idle unit's moment would decay to subnormal numbers, on which many CPUs crawl.
            first *= abs(first) > 1e-25


class Trainer:
    """Trains ``network`` from ``start``, an epoch at a time.

    Each epoch draws from a generator of its own, so a continued run equals an unbroken one.
    """

    def __init__(
        self,
        network: Network,
        backend: Backend,
        sources: Sources,
        sampler: Sampler,
        learning_rate: float,
        seed: int,
        start: Checkpoint,
    ) -> None:
        self.network = network.bind(backend, start.best_weights.copy())
        self.backend, self.sampler, self.seed = backend, sampler, seed
        self.X, self.y = backend.put(sources.X), backend.put(sources.y)
        self.y_validation = sources.y[sources.held_back]
        self.assess = network.assessment(sources)
        self.adam = Adam(network, learning_rate, start)
        # The rows may not be those that the best epoch so far was scored on.
        self.checkpoint = replace(start, best_score=self._validate()[0]) if start.history else start
        network.weights[:] = backend.put(start.weights)

    def run_epoch(self) -> Checkpoint:
        """One more epoch. Epoch 0 looks at one batch, and changes nothing."""
        before, number = self.checkpoint, len(self.checkpoint.history)
        with np.errstate(all="ignore"):
            log_likelihood = self._descend(number)
            score, posterior = self._validate()
        weights, moments = self._copy(self.network.weights), self._copy(self.adam.moments)
        if not (math.isfinite(log_likelihood) and np.isfinite(weights).all()):
            raise ValueError(
                f"Training diverged in epoch {number}. Use preprocessing='standardise', or a "
                "lower learning_rate."
            )
        epoch = Epoch(number, log_likelihood, 0.0, score)
        if posterior is not None:
            kl = float(posterior.kl.mean())
            epoch = Epoch(number, log_likelihood, kl, score, posterior.mean, posterior.std)
        best = number, score, weights
        choosing = before.best_epoch > WARM_UP_EPOCHS
        if choosing and self.network.likelihood.is_worse(score, before.best_score):
            best = before.best_epoch, before.best_score, before.best_weights
        self.checkpoint = Checkpoint(
            [*before.history, epoch], weights, *best, moments, self.adam.n_updates
        )
        return self.checkpoint

    def _descend(self, number: int) -> float:
        rng, put = np.random.default_rng([self.seed, 1, number]), self.backend.put
        rows, domains = self.sampler.epoch(rng)
        sizes = self.sampler.sizes.astype(np.float32)[domains]
        total = 0.0
        for chosen, domain, size in zip(put(rows), put(domains), put(sizes), strict=True):
            self.network.gradient[:] = 0
            batch = Batch(self.backend.take_rows(self.X, chosen).T, self.y[chosen], domain, size)
            total += self.network.learn(batch, rng)
            if number == 0:
                return float(total)
            self.adam.step()
        return float(total) / len(rows)

    def _validate(self) -> tuple[float, Posterior | None]:
        outputs, posterior = self.assess()
        if not len(self.y_validation):
            return math.nan, posterior
        return self.network.likelihood.score(outputs, self.y_validation), posterior

    def _copy(self, array: Array) -> np.ndarray:
        return self.backend.fetch(array).copy()
