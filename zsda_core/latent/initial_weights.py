"""Where training starts, so that the map of the domains does not fold.

The first epochs fix the map's layout for good. From random weights, ρ sees the domains along
random directions, which can put two unlike domains side by side. And all domains' z run off
together, since the part of η(x) that all rows share outweighs their differences.
"""

import torch

from zsda_core.latent.inference import mean_eta_by_domain
from zsda_core.latent.model import LatentDomainModel
from zsda_core.nn.devices import tensor_for
from zsda_core.nn.layers import CentredDense
from zsda_core.nn.rows import TrainingRows


@torch.no_grad()
def spread_the_sources(model: LatentDomainModel, rows: TrainingRows) -> None:
    """Centre η's inputs, and point ρ along the directions in which the sources differ most."""
    x = tensor_for(model, rows.X)
    for part in model.eval().eta.modules():
        if isinstance(part, CentredDense):
            part.centre.copy_(x.mean(dim=0))
    means = mean_eta_by_domain(model, x, rows.domain)
    if not means.isfinite().all():
        return  # The first epoch will report that.
    centre = means.mean(dim=0)
    directions = torch.linalg.svd(means - centre, full_matrices=False).Vh
    # The first half of ρ's outputs is μ. D sources span at most D − 1 directions.
    mean_weights = model.rho.weight.chunk(2)[0]
    for row, direction in zip(mean_weights, directions[: len(means) - 1], strict=False):
        row.copy_(direction * row.norm())
    # The average source starts at the prior: μ = 0 and ln σ² = 0.
    model.rho.bias.copy_(-model.rho.weight @ centre)
