"""The mixed model's q(z | X): a ridge regression from a domain's column means and spreads to z."""

import numpy as np
import torch
from sklearn.linear_model import RidgeCV
from torch import Tensor, nn
from torch.distributions import Normal

# With fewer sources, leaving one out cannot show whether the regression works.
MIN_SOURCES = 5

# The regression is used if its error on a left-out source is below this share of z's variance.
REQUIRED_GAIN = 0.6

# In units of the total variance of the sources' summaries.
_PENALTIES = np.logspace(-3, 3, 13)


class Moments(nn.Module):
    """η(x) = (x, x²), whose mean over a set of rows gives each column's mean and spread."""

    def __init__(self, n_features: int) -> None:
        super().__init__()
        self.n_outputs = 2 * n_features

    def forward(self, x: Tensor) -> Tensor:
        return torch.cat([x, x**2], dim=-1)


def means_and_spreads(moments: Tensor) -> Tensor:
    means, squares = moments.chunk(2, dim=-1)
    return torch.cat([means, (squares - means**2).clamp(min=0).sqrt()], dim=-1)


class VectorRegression(nn.Module):
    """q(z | X) from the mean of ``Moments``. Its width is the error on sources that were left out.

    Where the rows say nothing of z, it gives the sources' centre and their whole spread.
    """

    weight: Tensor
    bias: Tensor
    std: Tensor
    low: Tensor
    high: Tensor
    # Whether a domain's rows say anything of its z.
    is_informed = False

    def __init__(self, n_features: int, n_latent: int) -> None:
        super().__init__()
        # They follow from the model's weights, and so are not stored with them.
        self.register_buffer("weight", torch.zeros(n_latent, 2 * n_features), persistent=False)
        for name in ("bias", "std", "low", "high"):
            self.register_buffer(name, torch.zeros(n_latent), persistent=False)

    def forward(self, moments: Tensor) -> Normal:
        mean = nn.functional.linear(means_and_spreads(moments), self.weight, self.bias)
        mean = mean.clamp(self.low, self.high)
        return Normal(mean, self.std.expand_as(mean), validate_args=False)

    def fit(self, moments: Tensor, sources: Normal) -> None:
        summaries = means_and_spreads(moments.cpu().double()).numpy()
        z, widths = (each.cpu().double().numpy() for each in (sources.mean, sources.stddev))
        weight, bias, error = _regress(summaries, z)
        self.is_informed = bool(weight.any())
        std = np.sqrt(error + (widths**2).mean(axis=0))
        # The network has seen no z far beyond the sources', so a prediction may not go there.
        margin = np.ptp(z, axis=0) / 2
        found = weight, bias, std, z.min(axis=0) - margin, z.max(axis=0) + margin
        for buffer, values in zip(self.buffers(), found, strict=True):
            buffer.copy_(torch.from_numpy(values).to(buffer.dtype))


def _regress(summaries: np.ndarray, z: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Weights, biases, and each coordinate's mean squared error on a source that is left out."""
    n_sources, n_latent = z.shape
    variance = summaries.var(axis=0).sum()
    if n_sources >= MIN_SOURCES and variance > 0:
        ridge = RidgeCV(_PENALTIES * variance, store_cv_results=True).fit(summaries, z)
        errors = ridge.cv_results_.reshape(n_sources, n_latent, -1).mean(axis=0)
        error = errors[:, errors.sum(axis=0).argmin()]
        if error.sum() < REQUIRED_GAIN * z.var(axis=0).sum():
            return ridge.coef_.reshape(n_latent, -1), np.reshape(ridge.intercept_, -1), error
    return np.zeros((n_latent, summaries.shape[1])), z.mean(axis=0), z.var(axis=0)
