"""Where training starts: with one rule for all domains, and a map that will not fold.

The first epochs settle two things for good. One is the map's layout: from random weights, ρ sees
the domains along random directions, which can put two unlike domains side by side. The other is how
much rests on z: if it tells the sources apart from the first update, each learns a rule of its own,
and a new domain falls between rules that share nothing.
"""

import torch

from zsda_core.latent.inference import mean_eta_by_domain
from zsda_core.latent.model import LatentDomainModel
from zsda_core.nn.devices import tensor_for
from zsda_core.nn.layers import CentredDense
from zsda_core.nn.rows import TrainingRows

# The sources' means start this close together, under posteriors that are wider than the prior.
# So z is at first noise, and training narrows it only where that pays.
_SPREAD = 0.01
_LOG_VARIANCE = 2.0
# Under FiLM that noise shakes every hidden layer, so there they are only as wide as the prior.
_FILM_LOG_VARIANCE = 0.0


@torch.no_grad()
def spread_the_sources(model: LatentDomainModel, rows: TrainingRows, film: bool) -> None:
    """Centre η's inputs, and point ρ, faintly, along the directions in which the sources differ."""
    x = tensor_for(model, rows.X)
    for part in model.eval().eta.modules():
        if isinstance(part, CentredDense):
            part.centre.copy_(x.mean(dim=0))
    means = mean_eta_by_domain(model, x, rows.domain)
    if not means.isfinite().all():
        return  # The first epoch will report that.
    centre = means.mean(dim=0)
    # The first half of ρ's outputs is μ, and the second is ln σ².
    mean_weights, variance_weights = model.rho.weight.chunk(2)
    mean_bias, variance_bias = model.rho.bias.chunk(2)

    # D sources span at most D − 1 directions. The SVD is on the CPU, since Apple's GPUs lack one.
    directions = torch.linalg.svd((means - centre).cpu(), full_matrices=False).Vh
    directions = directions[: len(means) - 1].to(means.device)
    for row, direction in zip(mean_weights, directions, strict=False):
        row.copy_(direction * row.norm())
    widest = (means @ mean_weights.T).std(dim=0, correction=0).max()
    if widest > _SPREAD:
        mean_weights *= _SPREAD / widest
    mean_bias.copy_(-mean_weights @ centre)
    variance_weights.zero_()
    variance_bias.fill_(_FILM_LOG_VARIANCE if film else _LOG_VARIANCE)
