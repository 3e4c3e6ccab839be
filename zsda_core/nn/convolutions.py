"""A convolutional front for h, over square grey images."""

import math
from itertools import pairwise

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional

from zsda_core.nn.layers import start_uniform

# The most that a training image is zoomed, and shifted as a share of its side.
_ZOOM, _SHIFT = 0.2, 0.06


class Convolution(nn.Conv2d):
    """A 3 × 3 ``nn.Conv2d`` that keeps the image's size, started from ``generator``."""

    def __init__(self, n_in: int, n_out: int, generator: Generator) -> None:
        super().__init__(n_in, n_out, kernel_size=3, padding=1)
        start_uniform(self, generator)

    def reset_parameters(self) -> None:
        """Do nothing, where ``nn.Conv2d`` would draw from the global generator."""


class Convolutions(nn.Module):
    """For each entry of ``channels``: a 3 × 3 convolution, 2 × 2 max pooling and a ReLU."""

    def __init__(self, n_features: int, channels: tuple[int, ...], generator: Generator) -> None:
        super().__init__()
        self.side, self.generator = math.isqrt(n_features), generator
        shrink = 2 ** len(channels)
        if self.side**2 != n_features or self.side < shrink:
            raise ValueError(
                f"network='conv' needs square images of at least {shrink} × {shrink} pixels, but "
                f"these rows have {n_features} features. Choose network='deep'."
            )
        self.layers = nn.ModuleList(
            Convolution(n_in, n_out, generator) for n_in, n_out in pairwise((1, *channels))
        )
        self.n_outputs = channels[-1] * (self.side // shrink) ** 2

    def forward(self, x: Tensor) -> Tensor:
        """From rows of shape (..., n_pixels) to their maps, of shape (..., n_outputs)."""
        maps = x.reshape(-1, 1, self.side, self.side)
        if self.training:
            maps = jitter(maps, self.generator)
        # Pooling is several times faster when the channels come last in memory.
        maps = maps.to(memory_format=torch.channels_last)
        for layer in self.layers:
            maps = functional.max_pool2d(layer(maps), 2).relu()
        return maps.permute(0, 2, 3, 1).reshape(*x.shape[:-1], self.n_outputs)


def jitter(images: Tensor, generator: Generator) -> Tensor:
    """Each image zoomed and shifted at random. None is turned: that may be the domain shift."""
    if images.device.type == "mps":  # whose grid_sample has neither a border nor a gradient
        return jitter(images.cpu(), generator).to(images.device)
    zoom = torch.empty(len(images), 1, 1).uniform_(1 - _ZOOM, 1 + _ZOOM, generator=generator)
    # An image spans -1 to 1, so its side is 2.
    shift = 2 * torch.empty(len(images), 2, 1).uniform_(-_SHIFT, _SHIFT, generator=generator)
    affine = torch.cat([zoom * torch.eye(2), shift], dim=2).to(images)
    grid = functional.affine_grid(affine, list(images.shape), align_corners=False)
    return functional.grid_sample(images, grid, padding_mode="border", align_corners=False)
