"""The latent domain model of Kumagai and Iwata: Eqs. 1 to 7, and the gradient of Eq. 6."""

import math

import numpy as np

from zsda_core.latent.backend import Array
from zsda_core.latent.batches import Batch, Sources
from zsda_core.latent.layers import Dense, Stack, Trace
from zsda_core.latent.likelihoods import Likelihood
from zsda_core.latent.network import Architecture, Assessment, Network
from zsda_core.latent.records import Posterior

# Keeps exp(ln σ²) finite and positive for rows far from any that the network has seen.
_LOG_VARIANCE_RANGE = (-30.0, 10.0)

# Each epoch's posteriors come from a domain's validation rows, filled up to this many.
_WATCHED_ROWS = 64


class LatentNetwork(Network):
    """Outputs h(x) · g(z) (Eq. 1), with z from ρ(mean of η(x)) (Eqs. 3 and 4)."""

    in_sets = True

    def __init__(self, architecture: Architecture, likelihood: Likelihood) -> None:
        super().__init__(architecture, likelihood)
        hidden, encoder, n_latent = architecture.hidden, architecture.encoder, architecture.n_latent
        self.h = Stack(
            (self.n_inputs, *hidden), architecture.dropout, n_latent if architecture.film else 0
        )
        # A weak g and a strong ρ start the domains apart, and their heads clear of tanh's plateau.
        self.g = Dense(n_latent, likelihood.n_outputs * hidden[-1], spread=0.3, centred=True)
        self.eta = Stack((architecture.n_features, *encoder))
        self.rho = Dense(encoder[-1], 2 * n_latent, spread=3)
        self.layers += [*self.h.layers, self.g, *self.eta.layers, self.rho]

    def learn(self, batch: Batch, rng: np.random.Generator) -> Array:
        """The loss is minus Eq. 6 with L = 1, divided by the number of training rows."""
        xp, n_sets = self.backend.xp, len(batch.domain)
        set_size = len(batch.y) // n_sets
        embedded = self.eta.trace(batch.x)
        pooled = self.backend.row_sums(embedded.output.reshape(-1, set_size)) / set_size
        pooled = pooled.reshape(-1, n_sets)
        mean, std = self._gaussian(pooled)
        noise = std * self.backend.put(rng.standard_normal(mean.shape, dtype=np.float32))

        log_likelihood, z_slope = self._learn_predictor(batch, mean + noise, rng)

        # A set stands for its share of the domain's rows, and carries that share of its KL term.
        kl_weight = 1 / (n_sets * batch.domain_size)
        mean_slope = z_slope + kl_weight * mean
        log_variance_slope = (z_slope * noise + kl_weight * (std * std - 1)) / 2
        pooled_slope = self.rho.backward(pooled, xp.concatenate([mean_slope, log_variance_slope]))
        self._learn_encoder(embedded, pooled, pooled_slope / set_size)
        return log_likelihood

    def _learn_encoder(self, embedded: Trace, pooled: Array, slope: Array) -> None:
        """η's part. Every row of a set has that set's ``slope``, of shape (n_units, n_sets)."""
        by_set = embedded.output.reshape(*slope.shape, -1)
        if len(self.eta.dense) > 1:
            row_slope = self.backend.xp.empty_like(by_set)
            row_slope[...] = slope[:, :, None]
            self.eta.backward(embedded, row_slope.reshape(embedded.output.shape))
            return
        # Pooling silences about half of the units for good, and their gradient is zero.
        firing = (pooled > 0).any(1)
        row_slope = slope[firing][:, :, None] * (by_set[firing] > 0)
        x = embedded.activations[0]
        self.eta.dense[0].learn_units(x, row_slope.reshape(len(row_slope), x.shape[1]), firing)

    def _learn_predictor(
        self, batch: Batch, z: Array, rng: np.random.Generator
    ) -> tuple[Array, Array]:
        """The likelihood term for h and g. Gives its value, and the loss's slope at ``z``."""
        xp, n_sets = self.backend.xp, z.shape[1]
        inputs, learn_inputs = self.training_inputs(batch.x, rng)
        trace, heads = self.h.trace(inputs, rng, z), self._heads(z)
        features = _by_set(trace.output, n_sets)
        log_likelihood, slope = self.likelihood.slope(
            self.backend, _side_by_side(heads @ features), batch.y
        )
        slope, feature_slope = _by_set(slope, n_sets), xp.empty_like(trace.output)
        product = xp.multiply if self.likelihood.n_outputs == 1 else xp.matmul
        product(heads.mT, slope, out=_by_set(feature_slope, n_sets))
        learn_inputs(self.h, self.h.backward(trace, feature_slope))
        head_slope = (slope @ features.mT) * (1 - heads * heads)
        z_slope = self.g.backward(z, head_slope.reshape(n_sets, -1).T)
        return log_likelihood, z_slope + trace.z_slope

    def _gaussian(self, pooled: Array) -> tuple[Array, Array]:
        mean, log_variance = self.rho(pooled).reshape(2, self.architecture.n_latent, -1)
        return mean, self.backend.xp.exp(log_variance.clip(*_LOG_VARIANCE_RANGE) / 2)

    def _heads(self, z: Array) -> Array:
        """g(z), of shape (n_sets, n_outputs, n_hidden)."""
        heads = self.backend.xp.tanh(self.g(z)).T.flatten()
        return heads.reshape(z.shape[1], self.likelihood.n_outputs, -1)

    def embed(self, X: np.ndarray) -> np.ndarray:
        """η of each row, of shape (n_units, n_rows)."""
        return self.backend.fetch(self.eta(self.backend.put(X).T))

    def posterior(self, pooled: np.ndarray) -> Posterior:
        """The posteriors of sets whose means of η are the columns of ``pooled``."""
        mean, std = self._gaussian(self.backend.put(pooled))
        return Posterior(*(self.backend.fetch(part).T.astype(np.float64) for part in (mean, std)))

    def domain_posteriors(self, X: np.ndarray, domain: np.ndarray) -> Posterior:
        """One posterior per domain index."""
        embedded = self.embed(X)[:, np.argsort(domain, kind="stable")]
        return self.posterior(_run_means(embedded, np.bincount(domain)))

    def outputs_at(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        """Eq. 1 for all rows at each of the points ``Z``: (n_points, n_outputs, n_rows)."""
        inputs, z = self.inputs(self.backend.put(X).T), self.backend.put(Z.astype(X.dtype)).T
        heads = self._heads(z)
        if self.architecture.film:
            each = [head @ self.h(inputs, z[:, i : i + 1]) for i, head in enumerate(heads)]
            return self.backend.fetch(self.backend.xp.stack(each))
        outputs = heads.reshape(-1, heads.shape[-1]) @ self.h(inputs)
        return self.backend.fetch(outputs).reshape(len(Z), -1, len(X))

    def assessment(self, sources: Sources) -> Assessment:
        """Validation rows are predicted at their domain's posterior mean."""
        watched, sizes = _watched_rows(sources)
        x_watched = self.backend.put(sources.X[watched].T.copy())
        X, domain = sources.X[sources.held_back], sources.domain[sources.held_back]
        blocks, block_domain, places = _equal_blocks(domain)
        x = self.backend.put(X[blocks].T.copy())

        def assess() -> tuple[np.ndarray, Posterior]:
            posterior = self.posterior(_run_means(self.backend.fetch(self.eta(x_watched)), sizes))
            if not len(X):
                return np.empty((self.likelihood.n_outputs, 0)), posterior
            z = self.backend.put(posterior.mean[block_domain].T.astype(np.float32))
            outputs = self._heads(z) @ _by_set(self.h(self.inputs(x), z), len(block_domain))
            return self.backend.fetch(_side_by_side(outputs))[:, places], posterior

        return assess


def _by_set(columns: Array, n_sets: int) -> Array:
    """A view of (n_units, n_sets * set_size) as (n_sets, n_units, set_size)."""
    return columns.reshape(len(columns), n_sets, -1).swapaxes(0, 1)


def _side_by_side(sets: Array) -> Array:
    return sets.swapaxes(0, 1).reshape(sets.shape[1], -1)


def _run_means(columns: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The means of consecutive runs of columns."""
    return np.add.reduceat(columns, np.cumsum(sizes) - sizes, axis=1) / sizes


def _watched_rows(sources: Sources) -> tuple[np.ndarray, np.ndarray]:
    """The rows behind each epoch's posteriors, sorted by domain, and their number in each."""
    # A table may be sorted by class, so its first rows would not do as a sample.
    mixed = np.random.default_rng(0).random(len(sources.domain))
    order = np.lexsort((mixed, ~sources.held_back, sources.domain))
    domain = sources.domain[order]
    rank = np.arange(len(order)) - np.searchsorted(domain, domain)
    chosen = sources.held_back[order] | (rank < _WATCHED_ROWS)
    return order[chosen], np.bincount(domain[chosen])


def _equal_blocks(domain: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows cut into equal blocks of one domain each, so that one batched product serves all.

    Gives the row at each place (row 0 pads), each block's domain, and each row's place.
    """
    sizes = np.bincount(domain)
    width = max(1, math.ceil(len(domain) / max(1, len(np.flatnonzero(sizes)))))
    n_blocks = -(-sizes // width)
    padding = n_blocks * width - sizes
    order = np.argsort(domain, kind="stable")
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) + (np.cumsum(padding) - padding)[domain[order]]
    rows = np.zeros(n_blocks.sum() * width, dtype=np.int64)
    rows[places] = np.arange(len(places))
    return rows, np.repeat(np.arange(len(sizes)), n_blocks), places
