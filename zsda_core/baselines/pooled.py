"""The no-adaptation network: the same h with a plain output layer, on the pooled sources."""

import numpy as np

from zsda_core.latent.backend import Array
from zsda_core.latent.base import NetworkEstimator, in_chunks
from zsda_core.latent.batches import Batch, Sources
from zsda_core.latent.layers import Dense, Stack
from zsda_core.latent.likelihoods import Likelihood
from zsda_core.latent.network import Architecture, Assessment, Network
from zsda_core.latent.tasks import NetworkClassifier, NetworkRegressor


class PooledNetwork(Network):
    """``n_joined`` counts further inputs, which a subclass joins to each row."""

    def __init__(
        self, architecture: Architecture, likelihood: Likelihood, n_joined: int = 0
    ) -> None:
        super().__init__(architecture, likelihood)
        self.h = Stack((self.n_inputs + n_joined, *architecture.hidden), architecture.dropout)
        self.output = Dense(architecture.hidden[-1], likelihood.n_outputs)
        self.layers += [*self.h.layers, self.output]

    def outputs(self, x: Array) -> Array:
        return self.output(self.h(self.inputs(x)))

    def learn(self, batch: Batch, rng: np.random.Generator) -> Array:
        inputs, learn_inputs = self.training_inputs(batch.x, rng)
        trace = self.h.trace(inputs, rng)
        log_likelihood, slope = self.feature_slope(trace.output, batch)
        learn_inputs(self.h, self.h.backward(trace, slope))
        return log_likelihood

    def feature_slope(self, features: Array, batch: Batch) -> tuple[Array, Array]:
        """Learn the output layer. Gives the log-likelihood, and the loss's slope at h(x)."""
        log_likelihood, slope = self.likelihood.slope(self.backend, self.output(features), batch.y)
        return log_likelihood, self.output.backward(features, slope)

    def assessment(self, sources: Sources) -> Assessment:
        x = self.backend.put(sources.X[sources.held_back]).T
        return lambda: (self.backend.fetch(self.outputs(x)), None)


class PooledEstimator(NetworkEstimator):
    """A network that predicts each row on its own, whatever its domain."""

    def _build(self) -> PooledNetwork:
        return PooledNetwork(self._architecture, self._likelihood)

    def _expect(self, X: np.ndarray, codes: np.ndarray) -> np.ndarray:
        network = self._fitted_network()
        outputs = [network.outputs(network.backend.put(chunk).T) for chunk in in_chunks(X)]
        return self._likelihood.expectation(np.hstack([*map(network.backend.fetch, outputs)]))


class BaselineClassifier(PooledEstimator, NetworkClassifier):
    """A network trained on all source rows, without regard to their domains.

    It takes ``LatentDomainClassifier``'s parameters but for ``n_latent`` and ``conditioning``, and
    is trained alike. With ``network="deep"`` or ``"conv"`` it is the FiLM model without z.
    """


class BaselineRegressor(PooledEstimator, NetworkRegressor):
    """``BaselineClassifier`` with a Gaussian likelihood, and ``LatentDomainRegressor``'s sizes."""
