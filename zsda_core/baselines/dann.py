"""DANN (Ganin et al.): features that predict the label, and that hide a row's domain."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Generator, Tensor, nn
from torch.func import functional_call
from torch.nn.functional import binary_cross_entropy_with_logits

from zsda_core.adapting import AdaptsToEachDomain
from zsda_core.baselines.pooled import PooledEstimator, PooledNetwork
from zsda_core.fitting import TrainingData
from zsda_core.learned import Array, arrays_of, restore_arrays
from zsda_core.nn.architecture import Architecture
from zsda_core.nn.batches import Batch
from zsda_core.nn.devices import tensor_for, to_array
from zsda_core.nn.layers import Dense
from zsda_core.nn.likelihoods import Likelihood
from zsda_core.nn.network import Loss
from zsda_core.nn.rows import TrainingRows
from zsda_core.predicting import Classifier, Regressor
from zsda_core.validation import check_number, domain_codes

CRITIC_UNITS = 32

# λ rises from 0 over about this many updates, since an untrained critic's gradient is noise.
RAMP_UPDATES = 200

_MEANS = {
    "adapted_domains": Array("domains", "O"),
    "adaptations": Array("domains features"),
    "source_mean": Array("features"),
}


class DANNNetwork(PooledNetwork):
    """A critic learns to tell source rows from target rows, and h learns to defeat it.

    The paper reverses the critic's gradient, which vanishes once the critic is sure. Here h is
    trained on the critic's loss with the two domains swapped, as a GAN's generator is.
    """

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
        if batch.x_target is None:
            return super().loss(batch)
        if self.training:
            self.updates += 1
        n_rows = len(batch.x)
        features = self.features(torch.cat([batch.x, batch.x_target]))
        log_likelihood = self.likelihood.log_prob(self.output(features[:n_rows]), batch.y).mean()
        strength = self.gamma * (self.updates / RAMP_UPDATES).tanh()
        is_target = (torch.arange(len(features)) >= n_rows).to(features)[:, None]
        critic_loss = binary_cross_entropy_with_logits(self.critic(features.detach()), is_target)
        frozen = {name: each.detach() for name, each in self.critic.named_parameters()}
        logits = functional_call(self.critic, frozen, features)
        confusion = binary_cross_entropy_with_logits(logits, 1 - is_target)
        return Loss(critic_loss + strength * confusion - log_likelihood, log_likelihood)


@dataclass(eq=False, repr=False, kw_only=True)
class _DANN(AdaptsToEachDomain, PooledEstimator):
    """Each domain is centred first: of domains that lie apart, any classes might be matched."""

    gamma: float = 1.0
    max_epochs: int = 50

    _usual_network = "small"

    def predict_proba_in(self, domain: ArrayLike, X: ArrayLike) -> np.ndarray:
        """A classifier's probabilities for points ``X``, in the domain of the rows ``domain``."""
        (network, x), rows = self._read(X), to_array(self._read(domain)[1])
        if self._centres:
            x = tensor_for(network, self._centred(to_array(x), self._adaptation(rows)))
        return to_array(self._expect(network, x, np.zeros(len(x))))

    @property
    def _centres(self) -> bool:
        """A model from a file of format 2 does not."""
        return hasattr(self, "source_mean_")

    def _build(self, generator: Generator) -> DANNNetwork:
        check_number("gamma", self.gamma)
        return DANNNetwork(self._architecture, self._likelihood, generator, float(self.gamma))

    def _target_rows(self, data: TrainingData) -> np.ndarray | None:
        return super()._target_rows(data) if len(data.target) else None

    def _adapt(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(rows.mean(axis=0, dtype=np.float64))

    def _centred(self, rows: np.ndarray, mean: np.ndarray | None) -> np.ndarray:
        return (rows - (self.source_mean_ if mean is None else mean)).astype(rows.dtype)

    def _adapted(self, rows: TrainingRows, data: TrainingData) -> TrainingRows:
        X = np.empty(data.X.shape, np.float32)
        X[data.source] = rows.X
        if rows.X_target is not None:
            X[data.target] = rows.X_target
        domains = data.rows_by_name()
        self.source_mean_ = self._adapt(rows.X)
        self._store_adaptations({name: X[places] for name, places in domains.items()})
        for name, places in domains.items():
            X[places] = self._centred(X[places], self._adaptation(X[places], name))
        X_target = None if rows.X_target is None else X[data.target]
        return replace(rows, X=X[data.source], X_target=X_target)

    def _apply(
        self, function: Callable[..., Tensor], X: ArrayLike, sample_domain: ArrayLike | None
    ) -> np.ndarray:
        network, x = self._read(X)
        if self._centres:
            x = tensor_for(network, self._in_each_domain(self._centred, to_array(x), sample_domain))
        return to_array(function(network, x, domain_codes(sample_domain, len(x))))

    def domain_warnings(self, sizes: Mapping[str, int]) -> list[str]:
        return super().domain_warnings(sizes) if self._centres else []

    def _state(self) -> dict[str, Any]:
        return super()._state() | (arrays_of(self, _MEANS) if self._centres else {})

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if "source_mean" in state:
            restore_arrays(self, _MEANS, state)


class DANNClassifier(Classifier, _DANN):
    """A domain-adversarial network. To its critic, all target rows are of one domain.

    It centres each domain on its own mean, in training and in prediction, where a domain has at
    least five rows. With no target, that is all that it does to adapt.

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
    >>> source, target = [[0.0], [1.0]] * 20, [[5.0], [6.0]] * 20
    >>> y, sample_domain = ["low", "high"] * 20 + [""] * 40, [0] * 40 + [-1] * 40
    >>> model = DANNClassifier(random_state=0).fit(source + target, y, sample_domain)
    >>> model.predict(target)[:2].tolist()
    ['low', 'high']
    """


@dataclass(eq=False, repr=False, kw_only=True)
class DANNRegressor(Regressor, _DANN):
    """``DANNClassifier`` with a Gaussian likelihood.

    Examples
    --------
    >>> source, target = [[0.0], [1.0]] * 20, [[5.0], [6.0]] * 20
    >>> y, sample_domain = [10.0, 20.0] * 20 + [None] * 40, [0] * 40 + [-1] * 40
    >>> model = DANNRegressor(random_state=0).fit(source + target, y, sample_domain)
    >>> (model.predict(target)[:2] > 15).tolist()
    [False, True]
    """

    scale_targets: bool = True
