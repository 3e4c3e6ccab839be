"""The no-adaptation network: the same h with a plain output layer, on the pooled sources."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Generator, Tensor

from zsda_core.nn.architecture import Architecture
from zsda_core.nn.batches import Batch
from zsda_core.nn.devices import in_chunks
from zsda_core.nn.estimator import NetworkEstimator
from zsda_core.nn.layers import Dense
from zsda_core.nn.likelihoods import Likelihood
from zsda_core.nn.network import Loss, Network
from zsda_core.nn.rows import TrainingRows
from zsda_core.nn.training import Assessment
from zsda_core.predicting import Classifier, Regressor


class PooledNetwork(Network):
    """Features h(x), and one output layer for all domains."""

    def __init__(
        self, architecture: Architecture, likelihood: Likelihood, generator: Generator
    ) -> None:
        super().__init__(likelihood, generator)
        self.h = architecture.build_h(generator)
        self.output = Dense(self.h.n_outputs, likelihood.n_outputs, generator)

    def features(self, x: Tensor) -> Tensor:
        return self.h(x)

    def forward(self, x: Tensor) -> Tensor:
        return self.output(self.features(x))

    def loss(self, batch: Batch) -> Loss:
        log_likelihood = self.likelihood.log_prob(self(batch.x), batch.y).mean()
        return Loss(-log_likelihood, log_likelihood)


class PooledEstimator(NetworkEstimator):
    """A network that predicts each row on its own, whatever its domain."""

    def _build(self, generator: Generator) -> Network:
        return PooledNetwork(self._architecture, self._likelihood, generator)

    def _assessor(self, rows: TrainingRows) -> Callable[[Any], Assessment]:
        x, y = (torch.tensor(part[rows.held_back], device=self.device) for part in (rows.X, rows.y))

        def assess(network: Network) -> Assessment:
            if len(y) == 0:
                return Assessment(math.nan, {})
            return Assessment(network.likelihood.score(_each_row(network, x), y), {})

        return assess

    def _expect(self, network: Network, x: Tensor, codes: np.ndarray) -> Tensor:
        return network.likelihood.expectation(_each_row(network, x))

    def _represent(self, network: PooledNetwork, x: Tensor, codes: np.ndarray) -> Tensor:
        return _each_row(network.features, x)


def _each_row(function: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    return torch.cat([function(chunk) for chunk in in_chunks(x)])


class BaselineClassifier(Classifier, PooledEstimator):
    """A network trained on all source rows, without regard to their domains.

    It takes the parameters of ``LatentDomainClassifier`` but for ``n_latent``, ``conditioning`` and
    ``encoder``, and is trained alike. With ``network="deep"`` or ``"conv"`` it is the FiLM model
    without z.

    References
    ----------
    Kumagai and Iwata (2018), "Zero-shot Domain Adaptation without Domain Semantic Descriptors",
    section 4.2.

    Examples
    --------
    >>> X, y = [[0.0], [0.1], [0.9], [1.0]], ["low", "low", "high", "high"]
    >>> BaselineClassifier(max_epochs=20, random_state=0).fit(X, y).predict([[1.0]]).tolist()
    ['high']
    """


@dataclass(eq=False, repr=False, kw_only=True)
class BaselineRegressor(Regressor, PooledEstimator):
    """``BaselineClassifier`` with a Gaussian likelihood, and ``LatentDomainRegressor``'s sizes.

    References
    ----------
    Kumagai and Iwata (2018), section 4.2.

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [2.0], [3.0]], [10.0, 20.0, 30.0, 40.0]
    >>> BaselineRegressor(max_epochs=50, random_state=0).fit(X, y).score(X, y) > 0.9
    True
    """

    scale_targets: bool = True
