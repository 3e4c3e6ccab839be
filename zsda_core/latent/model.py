"""The latent domain model: Eqs. 1 to 7 of Kumagai and Iwata (2018), in their notation.

A domain d has N_d rows X_d with labels y_d, and a latent domain vector z_d of length K.
"""

from dataclasses import dataclass

import torch
from torch import Generator, Tensor, nn
from torch.distributions import Normal, kl_divergence

from zsda_core.nn.architecture import Architecture
from zsda_core.nn.batches import Batch
from zsda_core.nn.layers import Dense
from zsda_core.nn.likelihoods import Likelihood
from zsda_core.nn.network import Loss, Network

# p(z) = N(0, I), in Eq. 2: ln p(D) = ln Π_d ∫ [Π_n p(y_dn | x_dn, z_d)] p(z_d) dz_d.
# That integral has no closed form, so training raises a lower bound on it instead.
PRIOR = Normal(0.0, 1.0)

# Keeps σ finite and positive for rows far from any that the network has seen.
LOG_VARIANCE_RANGE = (-30.0, 10.0)


@dataclass(frozen=True, kw_only=True)
class LatentArchitecture(Architecture):
    """With K, and whether z also scales and shifts the units of h."""

    n_latent: int
    film: bool

    def count_weights(self, n_outputs: int) -> int:
        return super().count_weights(n_outputs * self.n_latent)


class LatentDomainModel(Network):
    """Four networks: h reads a row, g turns z into weights, and η and ρ infer z from a set of rows.

    A fitted ``LatentDomainClassifier`` holds one as ``module_``.

    References
    ----------
    Kumagai and Iwata (2018), "Zero-shot Domain Adaptation without Domain Semantic Descriptors",
    section 2.

    Examples
    --------
    >>> from zsda_core.nn import Categorical
    >>> sizes = LatentArchitecture(5, 3, hidden=(9,), encoder=(9,), n_latent=2, film=False)
    >>> model = LatentDomainModel(sizes, Categorical(4), Generator())
    >>> X = torch.ones(3, 30, 5)
    >>> model(X, model.posterior(X).mean).shape
    torch.Size([3, 30, 4])
    """

    in_sets = True

    def __init__(
        self, architecture: LatentArchitecture, likelihood: Likelihood, generator: Generator
    ) -> None:
        super().__init__(likelihood, generator)
        K, C = architecture.n_latent, likelihood.n_outputs
        self.h = architecture.build_h(generator, n_conditions=K if architecture.film else 0)
        self.g = Dense(K, C * self.h.n_outputs, generator, spread=0.9)
        # g's bias is the rule that all domains share. It starts clear of tanh's plateau.
        nn.init.uniform_(self.g.bias, -0.3, 0.3, generator)
        self.eta = architecture.build_encoder(generator, centred=True)
        self.rho = Dense(self.eta.n_outputs, 2 * K, generator)

    def forward(self, x: Tensor, z: Tensor) -> Tensor:
        """Eq. 1: f_c(x, z) = h(x) · g_c(z), for each class c.

        Sets of rows (D, N, M), or one set (N, M), and vectors (D, K) give outputs (D, N, C).
        h reads z only under FiLM.
        """
        features = self.h(x, z).expand(len(z), -1, -1)
        weights = self.g(z).tanh().view(len(z), self.likelihood.n_outputs, -1)
        return torch.bmm(features, weights.mT)

    def features(self, x: Tensor, z: Tensor) -> Tensor:
        return self.h(x, z)

    def posterior(self, X: Tensor) -> Normal:
        """Eq. 4: μ(X) and ln σ²(X) are ρ(mean of η(x) over X), for sets of shape (..., N, M)."""
        return self.q(self.eta(X).mean(dim=-2))

    def q(self, mean_eta: Tensor) -> Normal:
        """Eq. 3: q(z | X) = N(μ(X), σ²(X)), given the set's mean of η(x)."""
        mean, log_variance = self.rho(mean_eta).chunk(2, dim=-1)
        std = (log_variance.clamp(*LOG_VARIANCE_RANGE) / 2).exp()
        return Normal(mean, std, validate_args=False)

    def lower_bound(self, X: Tensor, y: Tensor, N: Tensor) -> tuple[Tensor, Tensor]:
        """Each domain's term of Eq. 6, and the mean of ln p(y | x, z) in it.

        Eq. 5:  ln p(D) ≥ Σ_d [ −KL(q(z_d | X_d) ‖ p(z_d)) + E_q Σ_n ln p(y_dn | x_dn, z_d) ]

        Eq. 6 takes that expectation at L draws z = μ + ε σ with ε ~ N(0, I). Training has L = 1.
        ``X`` and ``y`` hold a sample of each domain's ``N`` rows, so Σ_n is N times their mean.
        """
        q = self.posterior(X)
        epsilon = torch.randn(q.mean.shape, generator=self.generator).to(q.mean)
        z = q.mean + epsilon * q.stddev
        log_likelihood = self.likelihood.log_prob(self(X, z), y).mean(dim=-1)
        kl = kl_divergence(q, PRIOR).sum(dim=-1)
        return N * log_likelihood - kl, log_likelihood

    def loss(self, batch: Batch) -> Loss:
        """Minus Eq. 6, divided by the number of training rows."""
        bounds, log_likelihoods = self.lower_bound(batch.x, batch.y, batch.domain_size)
        per_row = batch.share / batch.domain_size
        return Loss(-per_row @ bounds, batch.share @ log_likelihoods.detach())

    def predict(self, x: Tensor, draws: Tensor) -> Tensor:
        """Eq. 7: p(y | x) ≈ the mean of p(y | x, z) over L ``draws`` from q, of shape (L, K).

        It gives class probabilities of shape (N, C), or mean targets of shape (N, 1).
        """
        return self.likelihood.expectation(self(x, draws)).mean(dim=0)
