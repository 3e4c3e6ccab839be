"""The mixed model: one network for all domains, and a small departure from it for each.

Statisticians call the shared weights fixed effects, and each domain's z a random effect. Unlike in
the paper's model, a source's z is learned from its labels. ``mixed_posterior.py`` then learns how
much of z a domain's unlabelled rows give away.
"""

import torch
from torch import Generator, Tensor, nn
from torch.distributions import Normal, kl_divergence

from zsda_core.latent.mixed_posterior import Moments, VectorRegression
from zsda_core.latent.model import PRIOR, LatentArchitecture
from zsda_core.nn.batches import Batch
from zsda_core.nn.layers import Dense
from zsda_core.nn.likelihoods import Likelihood
from zsda_core.nn.network import Loss, Network

# A few sources' vectors say little of where a new domain's will lie, and z takes from the shared
# weights whatever differs between those sources. So with fewer than this many, a plain network is
# trained on the pooled rows as well. It predicts where nothing is known of z.
ENOUGH_SOURCES = 10


class MixedModel(Network):
    """f(x, z) = f₀(x + A z) + Σ_k z_k f_k(x + A z), where each f_k is a linear layer on h."""

    source_moments: Tensor

    def __init__(
        self, architecture: LatentArchitecture, likelihood: Likelihood, generator: Generator
    ) -> None:
        super().__init__(likelihood, generator)
        K, C = architecture.n_latent, likelihood.n_outputs
        M, D = architecture.n_features, architecture.n_domains
        self.pooled: nn.Module | None = None
        if D < ENOUGH_SOURCES:
            h = architecture.build_h(generator)
            self.pooled = nn.Sequential(h, Dense(h.n_outputs, C, generator))
        self.h = architecture.build_h(generator)
        self.output = Dense(self.h.n_outputs, C, generator)
        self.shift = Dense(K, M, generator, spread=0.1)
        self.departure = Dense(self.h.n_outputs, K * C, generator, spread=0.1)
        # Each source's own posterior over z.
        self.means = nn.Parameter(0.1 * torch.randn(D, K, generator=generator))
        self.log_stds = nn.Parameter(torch.full((D, K), -1.0))
        # As in the paper's model, q(z | X) is a function of the mean of η(x) over X.
        self.eta, self.q = Moments(M), VectorRegression(M, K)
        self.register_buffer("source_moments", torch.zeros(D, 2 * M))

    def features(self, x: Tensor, z: Tensor) -> Tensor:
        """h of the rows as z shifts them. The leading dimensions of x and z broadcast."""
        return self.h(x + self.shift(z))

    def outputs(self, x: Tensor, z: Tensor) -> Tensor:
        features = self.features(x, z)
        departures = self.departure(features).unflatten(-1, (z.shape[-1], -1))
        return self.output(features) + (z.unsqueeze(-1) * departures).sum(dim=-2)

    def forward(self, x: Tensor, z: Tensor) -> Tensor:
        """Rows (N, M) and vectors (D, K) give outputs (D, N, C)."""
        return self.outputs(x, z.unsqueeze(1))

    def sources(self) -> Normal:
        return Normal(self.means, self.log_stds.exp(), validate_args=False)

    def loss(self, batch: Batch) -> Loss:
        """Minus the paper's lower bound (Eq. 5) for each row, with a draw of z for every row."""
        q = self.sources()
        mean, std = q.mean[batch.domain], q.stddev[batch.domain]
        z = mean + std * torch.randn(mean.shape, generator=self.generator).to(mean)
        log_likelihood = self.likelihood.log_prob(self.outputs(batch.x, z), batch.y).mean()
        kl = kl_divergence(q, PRIOR).sum(dim=-1)[batch.domain] / batch.domain_size
        loss = kl.mean() - log_likelihood
        if self.pooled is not None:
            loss = loss - self.likelihood.log_prob(self.pooled(batch.x), batch.y).mean()
        return Loss(loss, log_likelihood)

    def predict(self, x: Tensor, draws: Tensor) -> Tensor:
        """The mean prediction over ``draws`` of shape (L, K), as in the paper's Eq. 7."""
        each = [self.likelihood.expectation(self.outputs(x, z)) for z in draws]
        return torch.stack(each).mean(dim=0)
