"""DANN (Ganin et al.): features that predict the label, and that hide a row's domain."""

from dataclasses import dataclass

import torch
from torch import Generator, Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from zsda_core.baselines.pooled import PooledEstimator, PooledNetwork
from zsda_core.nn.architecture import Architecture
from zsda_core.nn.batches import Batch
from zsda_core.nn.layers import Dense
from zsda_core.nn.likelihoods import Likelihood
from zsda_core.nn.network import Loss
from zsda_core.predicting import Classifier, Regressor
from zsda_core.validation import check_number

CRITIC_UNITS = 32

# λ rises from 0 over about this many updates, since an untrained critic's gradient is noise.
RAMP_UPDATES = 200


def reverse_gradient(x: Tensor, strength: Tensor) -> Tensor:
    """``x`` itself, but a gradient passes back through it times −``strength``."""
    return x.detach() - strength * (x - x.detach())


class DANNNetwork(PooledNetwork):
    """A critic learns to tell source rows from target rows, and h learns to defeat it."""

    reads_target = True
    updates: Tensor

    def __init__(
        self, architecture: Architecture, likelihood: Likelihood, generator: Generator, gamma: float
    ) -> None:
        super().__init__(architecture, likelihood, generator)
        self.gamma = gamma
        self.critic = nn.Sequential(
            Dense(self.h.n_outputs, CRITIC_UNITS, generator),
            nn.ReLU(),
            Dense(CRITIC_UNITS, 1, generator),
        )
        self.register_buffer("updates", torch.zeros(()))

    def loss(self, batch: Batch) -> Loss:
        assert batch.x_target is not None
        if self.training:
            self.updates += 1
        n_rows = len(batch.x)
        features = self.features(torch.cat([batch.x, batch.x_target]))
        log_likelihood = self.likelihood.log_prob(self.output(features[:n_rows]), batch.y).mean()
        strength = self.gamma * (self.updates / RAMP_UPDATES).tanh()
        logits = self.critic(reverse_gradient(features, strength)).squeeze(-1)
        is_target = (torch.arange(len(logits)) >= n_rows).to(logits)
        critic_loss = binary_cross_entropy_with_logits(logits, is_target)
        return Loss(critic_loss - log_likelihood, log_likelihood)


@dataclass(eq=False, repr=False, kw_only=True)
class _DANN(PooledEstimator):
    gamma: float = 1.0
    max_epochs: int = 50

    _usual_network = "small"

    def _build(self, generator: Generator) -> DANNNetwork:
        check_number("gamma", self.gamma)
        return DANNNetwork(self._architecture, self._likelihood, generator, float(self.gamma))


class DANNClassifier(Classifier, _DANN):
    """A domain-adversarial network. All target rows, of however many domains, are one target.

    Parameters
    ----------
    gamma : float, default=1.0
        The largest λ, the strength with which h works against the critic. The other parameters are
        ``BaselineClassifier``'s, with the network "small" and 50 epochs by default.

    References
    ----------
    Ganin et al. (2016), "Domain-Adversarial Training of Neural Networks".

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [0.1], [1.1]], ["low", "high", "", ""]
    >>> model = DANNClassifier(random_state=0).fit(X, y, sample_domain=[0, 0, -1, -1])
    >>> model.predict([[1.1]]).tolist()
    ['high']
    """


@dataclass(eq=False, repr=False, kw_only=True)
class DANNRegressor(Regressor, _DANN):
    """``DANNClassifier`` with a Gaussian likelihood.

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [0.1], [1.1]], [10.0, 20.0, None, None]
    >>> model = DANNRegressor(random_state=0).fit(X, y, sample_domain=[0, 0, -1, -1])
    >>> bool(model.predict([[1.1]])[0] > 15)
    True
    """

    scale_targets: bool = True
