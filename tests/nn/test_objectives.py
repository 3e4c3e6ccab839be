"""Each method's loss and its gradient, against a statement of it that goes row by row."""

import math

import pytest
import torch
from torch.nn import functional

from zsda_core.baselines.ccsa import CCSANetwork
from zsda_core.baselines.crossgrad import CrossGradNetwork
from zsda_core.baselines.pooled import PooledNetwork
from zsda_core.latent.model import LatentArchitecture, LatentDomainModel
from zsda_core.nn.architecture import Architecture
from zsda_core.nn.batches import Batch
from zsda_core.nn.likelihoods import Categorical, Gaussian

SIZES = {"n_features": 16, "n_domains": 3, "hidden": (7,), "encoder": (5, 6)}
likelihoods = pytest.mark.parametrize("likelihood", [Categorical(3), Gaussian(0, 1)], ids=repr)


def seeded(seed=0):
    return torch.Generator().manual_seed(seed)


def rows(likelihood, *shape):
    x = torch.randn(*shape, 16, generator=seeded(1))
    if isinstance(likelihood, Gaussian):
        return x, torch.randn(shape, generator=seeded(2)) / 2
    return x, torch.randint(3, shape, generator=seeded(2))


def plain_batch(likelihood):
    domain = torch.randint(3, (24,), generator=seeded(3))
    return Batch(*rows(likelihood, 24), domain, torch.full((24,), 8.0), torch.full((24,), 1 / 24))


def misfit(outputs, y):
    """Minus the mean log-likelihood; for numbers, at the variance that is likeliest."""
    if outputs.shape[1] > 1:
        return functional.cross_entropy(outputs, y)
    error = ((outputs[:, 0] - y) ** 2).mean()
    variance = error.detach() + 1e-4
    return (torch.log(2 * math.pi * variance) + error / variance) / 2


def assert_same(found, expected, network):
    torch.testing.assert_close(found, expected)
    gradients = (
        torch.autograd.grad(loss, list(network.parameters())) for loss in (found, expected)
    )
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=2e-6)


@pytest.mark.parametrize("K", [1, 3])
def test_the_latent_loss_is_eq_6_over_the_number_of_rows(K):
    D, N, C, J = 3, 6, 3, 7
    design = LatentArchitecture(**SIZES, n_latent=K, film=False)
    model, (X, y) = LatentDomainModel(design, Categorical(C), seeded()), rows(Categorical(C), D, N)
    model.generator.manual_seed(5)
    batch = Batch(X, y, torch.arange(D), torch.full((D,), float(N)), torch.full((D,), 1 / D))
    loss, epsilon = model.loss(batch).value, torch.randn(D, K, generator=seeded(5))
    bound = 0
    for d in range(D):
        tau = model.rho(sum(model.eta(x) for x in X[d]) / N)
        mu, variance = tau[:K], tau[K:].exp()
        bound -= (mu**2 + variance - 1 - variance.log()).sum() / 2
        g = torch.tanh(model.g(mu + epsilon[d] * variance.sqrt())).view(C, J)
        for x, label in zip(X[d], y[d], strict=True):
            f = torch.stack([model.h(x) @ g[c] for c in range(C)])
            bound += torch.log(f[label].exp() / f.exp().sum())
    assert_same(loss, -bound / (D * N), model)


def test_a_set_stands_for_all_its_domains_rows_against_one_kl_term():
    design = LatentArchitecture(**SIZES, n_latent=2, film=True)
    model, (X, y) = LatentDomainModel(design, Gaussian(0, 1), seeded()), rows(Gaussian(0, 1), 2, 6)
    N = torch.tensor([6.0, 600.0])
    model.generator.manual_seed(5)
    loss = model.loss(Batch(X, y, torch.arange(2), N, N / N.sum())).value
    model.generator.manual_seed(5)
    _, mean_log_likelihood = model.lower_bound(X, y, N)
    q = model.posterior(X)
    kl = ((q.mean**2 + q.variance - 1 - q.variance.log()) / 2).sum()
    assert_same(loss, (kl - N @ mean_log_likelihood) / 606, model)


@likelihoods
def test_baseline(likelihood):
    model, batch = (
        PooledNetwork(Architecture(**SIZES), likelihood, seeded()),
        plain_batch(likelihood),
    )
    assert_same(model.loss(batch).value, misfit(model.output(model.h(batch.x)), batch.y), model)


@likelihoods
def test_ccsa(likelihood):
    model = CCSANetwork(Architecture(**SIZES), likelihood, seeded(), gamma=0.5)
    batch = plain_batch(likelihood)
    hidden, near, far = model.h(batch.x), [], []
    for i in range(len(hidden)):
        for j in range(i + 1, min(i + 3, len(hidden))):
            if batch.domain[i] != batch.domain[j]:
                equal = abs(batch.y[i] - batch.y[j]) <= 0.25
                (near if equal else far).append((hidden[i] - hidden[j]).norm())
    hinges = (1 - torch.stack(far)).relu()
    assert near and hinges.min() == 0 < hinges.max()
    alignment = (torch.cat([torch.stack(near), hinges]) ** 2 / 2).mean()
    expected = misfit(model.output(hidden), batch.y) + 0.5 * alignment
    assert_same(model.loss(batch).value, expected, model)


@likelihoods
def test_crossgrad(likelihood):
    model = CrossGradNetwork(Architecture(**SIZES), likelihood, seeded(), alpha=0.25, epsilon=2.0)
    batch = plain_batch(likelihood)

    def label_loss(X, through_encoder=False):
        encoded = model.encoder(X)
        joined = torch.cat([X, encoded if through_encoder else encoded.detach()], dim=1)
        return misfit(model.output(model.h(joined)), batch.y)

    def domain_loss(X):
        return functional.cross_entropy(model.domain_output(model.encoder(X)), batch.domain)

    def moved(loss):
        X = batch.x.clone().requires_grad_()
        return batch.x + 2.0 * torch.autograd.grad(len(X) * loss(X), X)[0]

    clean = label_loss(batch.x) + domain_loss(batch.x)
    perturbed = label_loss(moved(domain_loss)) + domain_loss(moved(lambda X: label_loss(X, True)))
    assert_same(model.loss(batch).value, 0.75 * clean + 0.25 * perturbed, model)
