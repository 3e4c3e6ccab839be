"""Edge-direction features of small grey images: which way the strokes run, and where."""

import numpy as np
from scipy.ndimage import gaussian_filter, gaussian_filter1d

_MARGIN = 2
_SMOOTHING = 0.8
_DIRECTIONS = 8
_GRID = 4


def edge_features(images: np.ndarray) -> np.ndarray:
    """From square images (n, side, side) to 8 directions × 4 × 4 places. Nothing is learned."""
    padded = np.pad(images.astype(np.float64), [(0, 0), (_MARGIN, _MARGIN), (_MARGIN, _MARGIN)])
    down = gaussian_filter(padded, _SMOOTHING, order=(1, 0), axes=(1, 2))
    across = gaussian_filter(padded, _SMOOTHING, order=(0, 1), axes=(1, 2))
    length = np.hypot(down, across)
    angle = np.arctan2(down, across) * _DIRECTIONS / (2 * np.pi)
    pool = _blur_and_sample(padded.shape[1])
    maps = []
    for direction in range(_DIRECTIONS):
        # A gradient's length is shared between the two directions on either side of it.
        gap = np.abs((angle - direction + _DIRECTIONS / 2) % _DIRECTIONS - _DIRECTIONS / 2)
        maps.append(pool @ (length * np.maximum(1 - gap, 0)) @ pool.T)
    return np.sqrt(np.stack(maps, axis=1)).reshape(len(images), -1).astype(np.float32)


def _blur_and_sample(side: int) -> np.ndarray:
    """The matrix that blurs a line of pixels by half a cell, and reads it at each cell's middle."""
    cell = side / _GRID
    middles = ((np.arange(_GRID) + 0.5) * cell).astype(int)
    return gaussian_filter1d(np.eye(side), cell / 2, axis=0)[middles]
