"""A convolutional front for h, over square grey images. PyTorch differentiates it."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch.nn import functional

from zsda_core.latent.layers import Dense

_KERNEL = 3
_IMAGES_AT_ONCE = 256

# The most that a training image is zoomed, and shifted as a share of its side.
_ZOOM, _SHIFT = 0.2, 0.06


class Convolutions:
    """Per entry of ``channels``: a 3 × 3 convolution, 2 × 2 max pooling and a ReLU."""

    def __init__(self, n_features: int, channels: tuple[int, ...]) -> None:
        self.side = math.isqrt(n_features)
        shrink = 2 ** len(channels)
        if self.side**2 != n_features or self.side < shrink:
            raise ValueError(
                f"network='conv' needs square images of at least {shrink} × {shrink} pixels, but "
                f"these rows have {n_features} features. Choose network='deep'."
            )
        # A convolution is a dense layer on each patch.
        self.layers = [
            Dense(n_in * _KERNEL**2, n_out)
            for n_in, n_out in zip((1, *channels), channels, strict=False)
        ]
        self.n_outputs = channels[-1] * (self.side // shrink) ** 2

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        weights = [(layer.weight, layer.bias) for layer in self.layers]
        parts = self._images(x).split(_IMAGES_AT_ONCE)
        return torch.cat([_convolve(images, weights) for images in parts]).T

    def trace(
        self, x: torch.Tensor, rng: np.random.Generator
    ) -> tuple[torch.Tensor, Callable[[torch.Tensor], None]]:
        """The maps, and a function that adds to the gradient given the slope at them."""
        weights = [
            (layer.weight.detach().requires_grad_(), layer.bias.detach().requires_grad_())
            for layer in self.layers
        ]
        with torch.enable_grad():
            maps = _convolve(jitter(self._images(x), rng), weights)

        def learn(slope: torch.Tensor) -> None:
            maps.backward(slope.T)
            for layer, (weight, bias) in zip(self.layers, weights, strict=True):
                layer.weight_gradient += weight.grad
                layer.bias_gradient += bias.grad

        return maps.detach().T, learn

    def _images(self, x: torch.Tensor) -> torch.Tensor:
        return x.T.reshape(-1, self.side, self.side, 1).permute(0, 3, 1, 2)


def jitter(images: torch.Tensor, rng: np.random.Generator) -> torch.Tensor:
    """Each image zoomed and shifted at random. None is turned: that may be the domain shift."""
    affine = np.zeros((len(images), 2, 3), np.float32)
    affine[:, 0, 0] = affine[:, 1, 1] = rng.uniform(1 - _ZOOM, 1 + _ZOOM, len(images))
    affine[:, :, 2] = 2 * rng.uniform(-_SHIFT, _SHIFT, (len(images), 2))
    shape = list(images.shape)
    grid = functional.affine_grid(images.new_tensor(affine), shape, align_corners=False)
    return functional.grid_sample(images, grid, padding_mode="border", align_corners=False)


def _convolve(maps: torch.Tensor, weights: list[tuple[torch.Tensor, torch.Tensor]]) -> torch.Tensor:
    """Channels come last in memory throughout, which is the fast layout for pooling."""
    for weight, bias in weights:
        kernel = weight.reshape(len(weight), _KERNEL, _KERNEL, -1).permute(0, 3, 1, 2)
        maps = functional.max_pool2d(functional.conv2d(maps, kernel, bias, padding=1), 2).relu()
    return maps.permute(0, 2, 3, 1).flatten(1)
