"""CrossGrad (Shankar et al.): a label and a domain network, each perturbing the other's rows."""

from dataclasses import dataclass

import numpy as np

from zsda_core.baselines.pooled import PooledEstimator, PooledNetwork
from zsda_core.latent.backend import Array
from zsda_core.latent.batches import Batch
from zsda_core.latent.layers import Dense, Stack, Trace
from zsda_core.latent.likelihoods import Categorical, Likelihood
from zsda_core.latent.network import Architecture
from zsda_core.latent.tasks import NetworkClassifier, NetworkRegressor
from zsda_core.validation import check_number


class CrossGradNetwork(PooledNetwork):
    """The label network reads each row joined to the domain network's hidden features.

    Each network's weights follow its own loss only, on the clean rows with weight 1 - α and on
    the rows that the other's loss has moved with weight α.
    """

    def __init__(
        self, architecture: Architecture, likelihood: Likelihood, alpha: float, epsilon: float
    ) -> None:
        super().__init__(architecture, likelihood, n_joined=architecture.encoder[-1])
        self.alpha, self.epsilon = alpha, epsilon
        self.encoder = Stack((architecture.n_features, *architecture.encoder))
        self.domain_output = Dense(architecture.encoder[-1], architecture.n_domains)
        self.domain_likelihood = Categorical(architecture.n_domains)
        self.layers += [*self.encoder.layers, self.domain_output]

    def outputs(self, x: Array) -> Array:
        return self.output(self.h(self._joined(self.encoder.trace(x))))

    def learn(self, batch: Batch, rng: np.random.Generator) -> Array:
        n_features, n_rows = batch.x.shape
        clean_weight = 1 - self.alpha
        clean = self.encoder.trace(batch.x)
        domain_slope = self._learn_domains(clean, batch, clean_weight)
        log_likelihood, label_slope = self._learn_labels(clean, batch, clean_weight, rng)

        # The label loss reaches a row directly, and through its domain features.
        joined_slope = self.h.input_slope(label_slope)
        detour = self.encoder.backward(clean, joined_slope[n_features:], learn=False)
        label_move = joined_slope[:n_features] + self.encoder.input_slope(detour)
        domain_move = self.encoder.input_slope(domain_slope)
        for move in (label_move, domain_move):
            # Each row follows the gradient of its own loss, whatever the batch's size.
            move *= self.epsilon * n_rows / clean_weight
            move += batch.x
        self._learn_labels(self.encoder.trace(domain_move), batch, self.alpha, rng)
        self._learn_domains(self.encoder.trace(label_move), batch, self.alpha)
        return log_likelihood

    def _joined(self, encoded: Trace) -> Array:
        return self.backend.xp.concatenate([encoded.activations[0], encoded.output])

    def _learn_labels(
        self, encoded: Trace, batch: Batch, weight: float, rng: np.random.Generator
    ) -> tuple[Array, Array]:
        trace = self.h.trace(self._joined(encoded), rng)
        outputs = self.output(trace.output)
        log_likelihood, slope = self.likelihood.slope(self.backend, outputs, batch.y)
        slope *= weight
        return log_likelihood, self.h.backward(trace, self.output.backward(trace.output, slope))

    def _learn_domains(self, encoded: Trace, batch: Batch, weight: float) -> Array:
        outputs = self.domain_output(encoded.output)
        _, slope = self.domain_likelihood.slope(self.backend, outputs, batch.domain)
        slope *= weight
        return self.encoder.backward(encoded, self.domain_output.backward(encoded.output, slope))


@dataclass(eq=False, repr=False, kw_only=True)
class _CrossGrad(PooledEstimator):
    alpha: float = 0.1
    epsilon: float = 0.5

    def _build(self) -> CrossGradNetwork:
        check_number("alpha", self.alpha, below=1)
        check_number("epsilon", self.epsilon)
        if self._architecture.channels:
            raise ValueError("CrossGrad has no convolutional form: choose network='paper'.")
        return CrossGradNetwork(
            self._architecture, self._likelihood, float(self.alpha), float(self.epsilon)
        )


class CrossGradClassifier(_CrossGrad, NetworkClassifier):
    """Cross-gradient training, which infers a domain's features from each single row.

    Parameters
    ----------
    alpha : float, default=0.1
        α, the weight of the losses on perturbed rows, below 1.
    epsilon : float, default=0.5
        ε, the step along the gradient. The other parameters are ``BaselineClassifier``'s;
        ``encoder_layers`` is the depth of the domain network.
    """


@dataclass(eq=False, repr=False, kw_only=True)
class CrossGradRegressor(_CrossGrad, NetworkRegressor):
    """``CrossGradClassifier`` with a Gaussian likelihood, and a two-layer domain network."""
