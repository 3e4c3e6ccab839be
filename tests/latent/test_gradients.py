"""Every method's explicit gradient, against autograd on a row-by-row statement of its loss."""

import math

import numpy as np
import pytest
import torch
from torch.nn import functional

from zsda_core.baselines import ccsa
from zsda_core.baselines.crossgrad import CrossGradNetwork
from zsda_core.baselines.pooled import PooledNetwork
from zsda_core.latent.backend import Backend, TorchBackend
from zsda_core.latent.batches import Batch
from zsda_core.latent.convolutions import jitter
from zsda_core.latent.layers import dropout_mask
from zsda_core.latent.likelihoods import Categorical, Gaussian
from zsda_core.latent.model import LatentNetwork
from zsda_core.latent.network import Architecture
from zsda_core.latent.training import Adam, Checkpoint

N_FEATURES, N_SETS, SET_SIZE = 16, 4, 6
SET_DOMAINS, DOMAIN_SIZES = np.array([2, 0, 1, 0]), np.array([9.0, 40, 7, 40], dtype=np.float32)

likelihoods = pytest.mark.parametrize("likelihood", [Categorical(3), Gaussian(0, 1)], ids=repr)
backends = pytest.mark.parametrize("backend", [Backend(), TorchBackend("cpu")], ids=["np", "torch"])


class Case:
    """A network's gradient on one batch, and the same weights as a leaf for autograd."""

    def __init__(self, network, backend):
        rng = np.random.default_rng(0)
        X = rng.normal(size=(N_SETS * SET_SIZE, N_FEATURES)).astype(np.float32)
        classes = isinstance(network.likelihood, Categorical)
        y = rng.integers(3, size=len(X)) if classes else rng.normal(0, 0.5, len(X)).astype("f")
        domain = SET_DOMAINS if network.in_sets else rng.integers(3, size=len(X))
        weights = network.initial_weights(rng)
        self.network = network.bind(backend, weights)
        network.gradient[:] = 0
        put = backend.put
        batch = Batch(put(X).T, put(y), put(domain), put(DOMAIN_SIZES))
        self.log_likelihood = float(network.learn(batch, np.random.default_rng(1)))
        self.rng = np.random.default_rng(1)
        self.X, self.y = torch.tensor(X).double(), torch.tensor(y)
        self.domain = torch.tensor(domain)
        self.leaf = torch.tensor(weights).double().requires_grad_()
        sizes = [layer.size for layer in network.layers]
        self.parts = dict(zip(network.layers, self.leaf.split(sizes), strict=True))

    def weights(self, layer):
        weight, bias = self.parts[layer].split([layer.size - layer.n_out, layer.n_out])
        return weight.view(layer.n_out, -1), bias

    def dense(self, layer, x):
        return functional.linear(x, *self.weights(layer))

    def stack(self, stack, x, z=None):
        for depth, layer in enumerate(stack.dense):
            x = self.dense(layer, x)
            if stack.films:
                gain, shift = self.dense(stack.films[depth], z).chunk(2, dim=1)
                x = x * (1 + gain) + shift
            x = x.relu()
            if stack.dropout:
                kept = dropout_mask(x.shape[::-1], stack.dropout, self.rng)
                x = x * torch.tensor(kept.T) / (1 - stack.dropout)
        return x

    def inputs(self):
        if not self.network.convolutions:
            return self.X
        maps = jitter(self.X.view(-1, 1, 4, 4), self.rng)
        for layer in self.network.convolutions.layers:
            weight, bias = self.weights(layer)
            kernel = weight.view(layer.n_out, 3, 3, -1).permute(0, 3, 1, 2)
            maps = functional.max_pool2d(functional.conv2d(maps, kernel, bias, padding=1).relu(), 2)
        return maps.permute(0, 2, 3, 1).flatten(1)

    def misfit(self, outputs):
        if outputs.shape[1] > 1:
            return functional.cross_entropy(outputs, self.y)
        variance = ((outputs[:, 0] - self.y) ** 2).mean() + 1e-4
        return (torch.log(2 * math.pi * variance) + 1) / 2

    def check(self, loss, misfit):
        (expected,) = torch.autograd.grad(loss, self.leaf)
        found = self.network.backend.fetch(self.network.gradient)
        np.testing.assert_allclose(found, expected, rtol=1e-3, atol=2e-6)
        assert self.log_likelihood == pytest.approx(-misfit.item(), rel=1e-4)


def architecture(**changes):
    sizes = {"n_features": N_FEATURES, "n_domains": 3, "hidden": (7,), "encoder": (5, 6)}
    return Architecture(**(sizes | changes))


def check_lower_bound(design, likelihood, backend):
    case = Case(model := LatentNetwork(design, likelihood), backend)
    pooled = torch.stack([case.stack(model.eta, rows).mean(0) for rows in case.X.split(SET_SIZE)])
    mean, log_variance = case.dense(model.rho, pooled).chunk(2, dim=1)
    posterior = torch.distributions.Normal(mean, (log_variance / 2).exp())
    noise = torch.tensor(case.rng.standard_normal((design.n_latent, N_SETS), dtype=np.float32).T)
    z = (mean + noise * posterior.stddev).repeat_interleave(SET_SIZE, 0)
    heads = case.dense(model.g, z).tanh().view(len(z), likelihood.n_outputs, -1)
    misfit = case.misfit(torch.einsum("nj,ncj->nc", case.stack(model.h, case.inputs(), z), heads))
    kl = torch.distributions.kl_divergence(posterior, torch.distributions.Normal(0, 1)).sum(1)
    case.check(misfit + (kl / torch.tensor(DOMAIN_SIZES)).mean(), misfit)


@backends
@likelihoods
@pytest.mark.parametrize(
    "changes",
    [
        {"n_latent": 2},
        {"n_latent": 1, "encoder": (5,)},
        {"n_latent": 3, "film": True, "hidden": (7, 8), "dropout": 0.25},
    ],
    ids=["paper", "one-dimension", "film"],
)
def test_latent_model(changes, likelihood, backend):
    check_lower_bound(architecture(**changes), likelihood, backend)


@likelihoods
def test_latent_model_with_convolutions(likelihood):
    design = architecture(n_latent=2, film=True, channels=(3, 4))
    check_lower_bound(design, likelihood, TorchBackend("cpu"))


@backends
@likelihoods
@pytest.mark.parametrize("changes", [{}, {"hidden": (7, 8), "dropout": 0.25}], ids=str)
def test_baseline(changes, likelihood, backend):
    case = Case(model := PooledNetwork(architecture(**changes), likelihood), backend)
    misfit = case.misfit(case.dense(model.output, case.stack(model.h, case.X)))
    case.check(misfit, misfit)


@backends
@likelihoods
def test_ccsa(likelihood, backend):
    case = Case(model := ccsa.CCSANetwork(architecture(), likelihood, gamma=0.5), backend)
    hidden = case.stack(model.h, case.X)
    near, far = [], []
    for i in range(len(hidden)):
        for j in range(i + 1, min(i + 3, len(hidden))):
            if case.domain[i] != case.domain[j]:
                equal = abs(case.y[i] - case.y[j]) <= 0.25
                (near if equal else far).append((hidden[i] - hidden[j]).norm())
    hinges = (1 - torch.stack(far)).relu()
    assert near and hinges.min() == 0 < hinges.max()
    alignment = (torch.cat([torch.stack(near), hinges]) ** 2 / 2).mean()
    misfit = case.misfit(case.dense(model.output, hidden))
    case.check(misfit + 0.5 * alignment, misfit)


@backends
@likelihoods
def test_crossgrad(likelihood, backend):
    model = CrossGradNetwork(architecture(), likelihood, alpha=0.25, epsilon=2.0)
    case = Case(model, backend)

    def label_loss(X, through_encoder=False):
        encoded = case.stack(model.encoder, X)
        joined = torch.cat([X, encoded if through_encoder else encoded.detach()], dim=1)
        return case.misfit(case.dense(model.output, case.stack(model.h, joined)))

    def domain_loss(X):
        outputs = case.dense(model.domain_output, case.stack(model.encoder, X))
        return functional.cross_entropy(outputs, case.domain)

    def moved(loss):
        X = case.X.clone().requires_grad_()
        return case.X + 2.0 * torch.autograd.grad(len(X) * loss(X), X)[0]

    clean = label_loss(case.X) + domain_loss(case.X)
    perturbed = label_loss(moved(domain_loss)) + domain_loss(moved(lambda X: label_loss(X, True)))
    case.check(0.75 * clean + 0.25 * perturbed, label_loss(case.X))


@backends
def test_adam_matches_pytorch(backend):
    network, rng = PooledNetwork(architecture(), Categorical(3)), np.random.default_rng(0)
    weights = network.initial_weights(rng)
    expected = torch.tensor(weights, requires_grad=True)
    theirs = torch.optim.Adam([expected], lr=0.01)
    ours = Adam(network.bind(backend, weights), 0.01, Checkpoint([], weights, 0, 0.0, weights))
    scales = 10.0 ** rng.integers(-10, 3, network.size)
    for _ in range(120):
        gradient = (scales * rng.normal(size=network.size)).astype(np.float32)
        expected.grad, network.gradient[:] = torch.tensor(gradient), backend.put(gradient)
        theirs.step()
        ours.step()
    np.testing.assert_allclose(backend.fetch(network.weights), expected.detach(), atol=1e-5)
