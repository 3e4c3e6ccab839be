"""A trained model on any number of rows, which pass through it a chunk at a time."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor
from torch.distributions import Normal

from zsda_core.latent.mixed_model import MixedModel
from zsda_core.latent.model import LatentDomainModel
from zsda_core.latent.posterior import Posterior
from zsda_core.nn.devices import in_chunks, moved_like, tensor_for, to_array

Model = LatentDomainModel | MixedModel

# L of Eq. 7.
N_DRAWS = 10

# ``expect_at`` takes about this many numbers at once: a row's features or outputs, at each point.
_NUMBERS_AT_ONCE = 2**22


def fixed_noise(seed: int, n_latent: int) -> np.ndarray:
    """ε of Eq. 7, fixed so that the same rows get the same answer. Opposite pairs shift no mean."""
    half = np.random.default_rng([seed, 3]).standard_normal((N_DRAWS // 2, n_latent))
    return np.vstack([half, -half])


def eta_of_each(model: Model, x: Tensor) -> Tensor:
    return torch.cat([model.eta(chunk) for chunk in in_chunks(x)])


def mean_eta(model: Model, x: Tensor) -> Tensor:
    """The mean in Eq. 4. It is summed in float64, so the rows' order leaves no trace in float32."""
    sums = [model.eta(chunk).cpu().sum(dim=0, dtype=torch.float64) for chunk in in_chunks(x)]
    return moved_like(torch.stack(sums).sum(dim=0) / len(x), x)


def mean_eta_by_domain(model: Model, x: Tensor, domain: np.ndarray) -> Tensor:
    """That mean for every domain at once. ``domain`` numbers them from 0."""
    sizes = torch.from_numpy(np.bincount(domain))
    sums = torch.zeros(len(sizes), model.eta.n_outputs, dtype=torch.float64)
    for rows, indices in zip(in_chunks(x), in_chunks(torch.from_numpy(domain)), strict=True):
        sums.index_add_(0, indices, model.eta(rows).cpu().double())
    return moved_like(sums / sizes[:, None], x)


def posterior_from(model: Model, means_of_eta: Tensor) -> Posterior:
    return as_posterior(model.q(means_of_eta))


def as_posterior(q: Normal) -> Posterior:
    return Posterior(to_array(q.mean).astype(np.float64), to_array(q.stddev).astype(np.float64))


def predict(model: Model, x: Tensor, draws: Tensor) -> Tensor:
    # Filled in place, since a list of results would fragment the memory that the chunks free.
    # A regressor's are float64 on the CPU, whatever the rows are.
    like = model.likelihood.expectation(x.new_empty(0, model.likelihood.n_outputs))
    expected = like.new_empty(len(x), model.likelihood.n_outputs)
    scores = len(draws) * model.likelihood.n_outputs
    for chunk, place in zip(in_chunks(x, scores), in_chunks(expected, scores), strict=True):
        place.copy_(model.predict(chunk, draws))
    return expected


def expect_at(model: Model, x: Tensor, Z: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Some rows at a time, with their expectations of shape (n_points, n_rows, n_outputs)."""
    points = tensor_for(model, Z)
    width = max(x.shape[1], model.likelihood.n_outputs, model.h.n_outputs)
    step = max(_NUMBERS_AT_ONCE // (width * max(len(points), N_DRAWS)), 1)
    for start in range(0, len(x), step):
        rows = slice(start, start + step)
        yield rows, to_array(model.likelihood.expectation(model(x[rows], points)))


def predict_pooled(model: MixedModel, x: Tensor) -> Tensor:
    assert model.pooled is not None
    return torch.cat([model.likelihood.expectation(model.pooled(chunk)) for chunk in in_chunks(x)])


def by_domain(function: Callable[[Tensor], Tensor], x: Tensor, codes: np.ndarray) -> Tensor:
    """``function`` of each domain's rows, with the results back in the order of ``x``."""
    order = np.argsort(codes, kind="stable")
    domains = np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)
    if len(domains) == 1:
        return function(x)
    return torch.cat([function(x[rows]) for rows in domains])[np.argsort(order)]
