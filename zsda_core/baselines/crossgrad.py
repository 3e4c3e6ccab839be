"""CrossGrad (Shankar et al.): a label and a domain network, each perturbing the other's rows."""

from dataclasses import dataclass

import torch
from torch import Generator, Tensor

from zsda_core.baselines.pooled import PooledEstimator
from zsda_core.nn.architecture import Architecture
from zsda_core.nn.batches import Batch
from zsda_core.nn.layers import Dense, Perceptron
from zsda_core.nn.likelihoods import Categorical, Likelihood
from zsda_core.nn.network import Loss, Network
from zsda_core.predicting import Classifier, Regressor
from zsda_core.validation import check_number


class CrossGradNetwork(Network):
    """The label network reads each row joined to the domain network's hidden features.

    Each network's weights follow its own loss only, on the clean rows with weight 1 − α and on
    the rows that the other's loss has moved with weight α.
    """

    def __init__(
        self,
        architecture: Architecture,
        likelihood: Likelihood,
        generator: Generator,
        alpha: float,
        epsilon: float,
    ) -> None:
        super().__init__(likelihood, generator)
        self.alpha, self.epsilon = alpha, epsilon
        self.encoder = architecture.build_encoder(generator)
        self.domain_output = Dense(self.encoder.n_outputs, architecture.n_domains, generator)
        self.domain_likelihood = Categorical(architecture.n_domains)
        n_joined = architecture.n_features + self.encoder.n_outputs
        self.h = Perceptron((n_joined, *architecture.hidden), generator, architecture.dropout)
        self.output = Dense(self.h.n_outputs, likelihood.n_outputs, generator)

    def features(self, x: Tensor) -> Tensor:
        return self.h(torch.cat([x, self.encoder(x)], dim=1))

    def forward(self, x: Tensor) -> Tensor:
        return self.output(self.features(x))

    def loss(self, batch: Batch) -> Loss:
        x = batch.x.detach().requires_grad_()
        encoded = self.encoder(x)
        domain_loss = self.domain_loss(encoded, batch.domain)
        moved_by_domain = self.moved(x, domain_loss)
        moved_by_label = self.moved(x, self.label_loss(x, encoded, batch.y))

        # Detached, so that the label loss does not train the domain network.
        label_loss = self.label_loss(batch.x, encoded.detach(), batch.y)
        encoded_moved = self.encoder(moved_by_domain).detach()
        perturbed = self.label_loss(moved_by_domain, encoded_moved, batch.y) + self.domain_loss(
            self.encoder(moved_by_label), batch.domain
        )
        clean = label_loss + domain_loss
        return Loss((1 - self.alpha) * clean + self.alpha * perturbed, -label_loss)

    def label_loss(self, x: Tensor, encoded: Tensor, y: Tensor) -> Tensor:
        outputs = self.output(self.h(torch.cat([x, encoded], dim=1)))
        return -self.likelihood.log_prob(outputs, y).mean()

    def domain_loss(self, encoded: Tensor, domain: Tensor) -> Tensor:
        return -self.domain_likelihood.log_prob(self.domain_output(encoded), domain).mean()

    def moved(self, x: Tensor, mean_loss: Tensor) -> Tensor:
        """Each row, a step of ε up the gradient of its own loss, whatever the batch's size."""
        (gradient,) = torch.autograd.grad(mean_loss * len(x), x, retain_graph=True)
        return x.detach() + self.epsilon * gradient


@dataclass(eq=False, repr=False, kw_only=True)
class _CrossGrad(PooledEstimator):
    alpha: float = 0.1
    epsilon: float = 0.5

    def _build(self, generator: Generator) -> CrossGradNetwork:
        check_number("alpha", self.alpha, below=1)
        check_number("epsilon", self.epsilon)
        if self._architecture.channels or self._architecture.own:
            raise ValueError(
                "CrossGrad joins other features to each row, so it takes neither convolutions nor "
                "a module of your own: choose network='paper' or 'deep'."
            )
        return CrossGradNetwork(
            self._architecture, self._likelihood, generator, float(self.alpha), float(self.epsilon)
        )


class CrossGradClassifier(Classifier, _CrossGrad):
    """Cross-gradient training, which infers a domain's features from each single row.

    Parameters
    ----------
    alpha : float, default=0.1
        α, the weight of the losses on perturbed rows, below 1.
    epsilon : float, default=0.5
        ε, the step along the gradient. The other parameters are ``BaselineClassifier``'s;
        ``encoder_layers`` is the depth of the domain network.

    References
    ----------
    Shankar, Piratla, Chakrabarti, Chaudhuri, Jyothi and Sarawagi (2018), "Generalizing Across
    Domains via Cross-Gradient Training".

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [0.1], [0.9]], ["low", "high", "low", "high"]
    >>> model = CrossGradClassifier(max_epochs=20, random_state=0).fit(X, y, [0, 0, 1, 1])
    >>> model.predict([[1.0]]).tolist()
    ['high']
    """


@dataclass(eq=False, repr=False, kw_only=True)
class CrossGradRegressor(Regressor, _CrossGrad):
    """``CrossGradClassifier`` with a Gaussian likelihood, and a two-layer domain network.

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [2.0], [3.0]], [10.0, 20.0, 30.0, 40.0]
    >>> model = CrossGradRegressor(max_epochs=30, learning_rate=0.01, random_state=0)
    >>> model.fit(X, y, [0, 1, 0, 1]).score(X, y) > 0.9
    True
    """

    scale_targets: bool = True
