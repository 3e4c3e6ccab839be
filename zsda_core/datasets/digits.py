"""The built-in digit sets, made at load time from a committed subset of MNIST."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.edges import edge_features

ANGLES = (0, 15, 30, 45, 60, 75)
_DISJOINT_ROWS = 830
_ROTATED_SIDE = 16
_SOURCES_SIDE = 8
_EDGES_SIDE = 16


@cache
def _mnist() -> tuple[np.ndarray, np.ndarray]:
    with np.load(Path(__file__).parent / "files" / "mnist-subset.npz") as subset:
        return subset["images"], subset["labels"].astype(np.int64)


def _pixels(images: list[Image.Image], side: int) -> np.ndarray:
    small = [np.asarray(image.resize((side, side), Image.Resampling.BOX)) for image in images]
    return np.reshape(small, (len(small), -1)).astype(np.float32) / 255


def turned_digits(angle: float, rows: slice = slice(1000)) -> tuple[np.ndarray, np.ndarray]:
    """MNIST digits turned anticlockwise by ``angle`` degrees, as 16 × 16 pixels, and labels."""
    images, labels = _mnist()
    turned = [
        Image.fromarray(image).rotate(angle, Image.Resampling.BILINEAR) for image in images[rows]
    ]
    return _pixels(turned, _ROTATED_SIDE), labels[rows]


def _rotations(name: str, description: str) -> DomainDataset:
    X, y = zip(*(turned_digits(angle, digits_of(name, angle)) for angle in ANGLES), strict=True)
    return DomainDataset(
        np.vstack(X),
        np.concatenate(y),
        np.repeat(ANGLES, len(y[0])),
        name=name,
        description=description,
        attributes={"angle": {str(angle): angle for angle in ANGLES}},
        image_shape=(_ROTATED_SIDE, _ROTATED_SIDE),
    )


def digits_of(name: str, angle: int) -> slice:
    """Which MNIST digits a rotated set has at one of its angles."""
    if name == "rotated-digits":
        return slice(1000)
    first = _DISJOINT_ROWS * ANGLES.index(angle)
    return slice(first, first + _DISJOINT_ROWS)


def rotated_digits() -> DomainDataset:
    return _rotations(
        "rotated-digits",
        "The same 1,000 MNIST digits, turned by 0° to 75°. Held-out images are therefore turned "
        "copies of training images.",
    )


def rotated_digits_disjoint() -> DomainDataset:
    return _rotations(
        "rotated-digits-disjoint",
        "MNIST digits turned by 0° to 75°, with 830 different digits at each angle.",
    )


def _two_collections() -> tuple[list[Image.Image], np.ndarray, np.ndarray]:
    """The UCI digits and 1,800 of MNIST, each cropped to its box; their labels; their domains."""
    from sklearn.datasets import load_digits

    uci = load_digits()
    images, labels = (array[:1800] for array in _mnist())
    whole = map(Image.fromarray, [*np.round(uci.images * 255 / 16).astype(np.uint8), *images])
    domain = np.repeat(["uci", "mnist"], [len(uci.target), len(labels)])
    return [image.crop(image.getbbox()) for image in whole], np.append(uci.target, labels), domain


def digit_sources() -> DomainDataset:
    images, labels, domain = _two_collections()
    return DomainDataset(
        _pixels(images, _SOURCES_SIDE),
        labels,
        domain,
        name="digit-sources",
        description="Digits from two collections, UCI optical digits and MNIST, both cropped to "
        "8 × 8: other writers, pens and scanners, and a shift that nobody synthesised.",
        image_shape=(_SOURCES_SIDE, _SOURCES_SIDE),
    )


def digit_edges() -> DomainDataset:
    images, labels, domain = _two_collections()
    size = _EDGES_SIDE, _EDGES_SIDE
    pictures = np.stack(
        [np.asarray(image.resize(size, Image.Resampling.BICUBIC)) for image in images]
    )
    return DomainDataset(
        edge_features(pictures / 255),
        labels,
        domain,
        name="digit-edges",
        description="Digits from two collections, UCI optical digits (Alpaydin and Kaynak) and "
        "MNIST (LeCun, Cortes and Burges). Each is described by how much of its outline runs in "
        "each of 8 directions, at 16 places.",
        pictures=np.pad(pictures, [(0, 0), (3, 3), (3, 3)]),  # a margin, to stand side by side
    )
