"""CCSA (Motiian et al.): the baseline, with hidden vectors aligned across domains by label."""

from dataclasses import dataclass

from zsda_core.baselines.pooled import PooledEstimator, PooledNetwork
from zsda_core.latent.backend import Array
from zsda_core.latent.batches import Batch
from zsda_core.latent.likelihoods import Gaussian, Likelihood
from zsda_core.latent.network import Architecture
from zsda_core.latent.tasks import NetworkClassifier, NetworkRegressor
from zsda_core.validation import check_number

N_PARTNERS = 2
MARGIN = 1.0

# Regression targets count as equal within this many standard deviations.
TOLERANCE = 0.25


class CCSANetwork(PooledNetwork):
    """Adds ``gamma`` times the mean contrastive loss of pairs from different domains.

    With distance d between two hidden vectors, that loss is d² / 2 for equal labels and
    max(0, margin - d)² / 2 for unequal ones.
    """

    def __init__(self, architecture: Architecture, likelihood: Likelihood, gamma: float) -> None:
        super().__init__(architecture, likelihood)
        self.gamma = gamma

    def feature_slope(self, features: Array, batch: Batch) -> tuple[Array, Array]:
        log_likelihood, slope = super().feature_slope(features, batch)
        # A batch is shuffled, so the rows that follow a row are random partners.
        pairings = [(slice(-gap), slice(gap, None)) for gap in range(1, N_PARTNERS + 1)]
        crossings = [batch.domain[left] != batch.domain[right] for left, right in pairings]
        n_pairs = max(1, sum(int(crosses.sum()) for crosses in crossings))
        for (left, right), crosses in zip(pairings, crossings, strict=True):
            difference = features[:, left] - features[:, right]
            pull = self._pull(difference, batch.y[left], batch.y[right])
            difference *= pull * crosses * (self.gamma / n_pairs)
            slope[:, left] += difference
            slope[:, right] -= difference
        return log_likelihood, slope

    def _pull(self, difference: Array, y: Array, y_partner: Array) -> Array:
        """The slope of each pair's loss, as a multiple of its ``difference``."""
        xp = self.backend.xp
        tolerance = (
            TOLERANCE * self.likelihood.spread if isinstance(self.likelihood, Gaussian) else 0
        )
        distance = xp.sqrt(xp.einsum("up,up->p", difference, difference) + 1e-12)
        return xp.where(abs(y - y_partner) <= tolerance, 1.0, (1 - MARGIN / distance).clip(max=0))


@dataclass(eq=False, repr=False, kw_only=True)
class _CCSA(PooledEstimator):
    gamma: float = 0.1

    def _build(self) -> CCSANetwork:
        check_number("gamma", self.gamma)
        return CCSANetwork(self._architecture, self._likelihood, float(self.gamma))


class CCSAClassifier(_CCSA, NetworkClassifier):
    """Classification and contrastive semantic alignment.

    Parameters
    ----------
    gamma : float, default=0.1
        γ, the weight of the alignment loss. The other parameters are ``BaselineClassifier``'s.
    """


@dataclass(eq=False, repr=False, kw_only=True)
class CCSARegressor(_CCSA, NetworkRegressor):
    """``CCSAClassifier`` for numbers: targets within a quarter of their spread count as equal."""
