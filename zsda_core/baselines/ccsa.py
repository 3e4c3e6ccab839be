"""CCSA (Motiian et al.): the baseline, with hidden vectors aligned across domains by label."""

from dataclasses import dataclass

import torch
from torch import Generator, Tensor

from zsda_core.baselines.pooled import PooledEstimator, PooledNetwork
from zsda_core.nn.architecture import Architecture
from zsda_core.nn.batches import Batch
from zsda_core.nn.likelihoods import Gaussian, Likelihood
from zsda_core.nn.network import Loss
from zsda_core.predicting import Classifier, Regressor
from zsda_core.validation import check_number

N_PARTNERS = 2
MARGIN = 1.0

# Regression targets count as equal within this many standard deviations.
TOLERANCE = 0.25


class CCSANetwork(PooledNetwork):
    """Adds ``gamma`` times the mean contrastive loss of pairs from different domains."""

    def __init__(
        self, architecture: Architecture, likelihood: Likelihood, generator: Generator, gamma: float
    ) -> None:
        super().__init__(architecture, likelihood, generator)
        self.gamma = gamma
        self.tolerance = TOLERANCE * likelihood.spread if isinstance(likelihood, Gaussian) else 0

    def loss(self, batch: Batch) -> Loss:
        features = self.features(batch.x)
        log_likelihood = self.likelihood.log_prob(self.output(features), batch.y).mean()
        return Loss(self.gamma * self.alignment(features, batch) - log_likelihood, log_likelihood)

    def alignment(self, features: Tensor, batch: Batch) -> Tensor:
        """At a distance d: d² / 2 for equal labels, and max(0, margin − d)² / 2 for others."""
        losses = []
        # A batch is shuffled, so the rows that follow a row are random partners.
        for gap in range(1, N_PARTNERS + 1):
            distance = (features[:-gap] - features[gap:]).norm(dim=1)
            equal = (batch.y[:-gap] - batch.y[gap:]).abs() <= self.tolerance
            loss = torch.where(equal, distance, (MARGIN - distance).relu()) ** 2 / 2
            losses.append(loss[batch.domain[:-gap] != batch.domain[gap:]])
        pairs = torch.cat(losses)
        return pairs.sum() / max(len(pairs), 1)


@dataclass(eq=False, repr=False, kw_only=True)
class _CCSA(PooledEstimator):
    gamma: float = 0.1

    def _build(self, generator: Generator) -> CCSANetwork:
        check_number("gamma", self.gamma)
        return CCSANetwork(self._architecture, self._likelihood, generator, float(self.gamma))


class CCSAClassifier(Classifier, _CCSA):
    """Classification and contrastive semantic alignment.

    Parameters
    ----------
    gamma : float, default=0.1
        γ, the weight of the alignment loss. The other parameters are ``BaselineClassifier``'s.

    References
    ----------
    Motiian, Piccirilli, Adjeroh and Doretto (2017), "Unified Deep Supervised Domain Adaptation and
    Generalization".

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [0.1], [0.9]], ["low", "high", "low", "high"]
    >>> model = CCSAClassifier(max_epochs=20, random_state=0).fit(X, y, sample_domain=[0, 0, 1, 1])
    >>> model.predict([[1.0]]).tolist()
    ['high']
    """


@dataclass(eq=False, repr=False, kw_only=True)
class CCSARegressor(Regressor, _CCSA):
    """``CCSAClassifier`` for numbers: targets within a quarter of their spread count as equal.

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [2.0], [3.0]], [10.0, 20.0, 30.0, 40.0]
    >>> CCSARegressor(max_epochs=50, random_state=0).fit(X, y, [0, 1, 0, 1]).score(X, y) > 0.9
    True
    """

    scale_targets: bool = True
