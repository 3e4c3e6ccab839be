"""The built-in digit sets, made at load time from a committed subset of MNIST."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.ndimage import grey_dilation, grey_erosion

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.edges import edge_features

ANGLES = (0, 15, 30, 45, 60, 75)
_DISJOINT_ROWS = 830
_ROTATED_SIDE = 16
_SOURCES_SIDE = 8
_EDGES_SIDE = 16

# The tilted set's sources are drawn from the first 4,000 digits, and its other domains lie between.
SOURCE_TILTS = tuple(range(-90, 91, 15))
TILTS_BETWEEN = tuple(tilt + 7.5 for tilt in SOURCE_TILTS[:-1])
TRAINING_DIGITS, TEST_DIGITS = slice(4000), slice(4000, 4500)
_TILTED_ROWS, _DISTORTION = 600, 0.06


@cache
def mnist() -> tuple[np.ndarray, np.ndarray]:
    with np.load(Path(__file__).parent / "files" / "mnist-subset.npz") as subset:
        return subset["images"], subset["labels"].astype(np.int64)


def _pixels(images: list[Image.Image], side: int) -> np.ndarray:
    small = [np.asarray(image.resize((side, side), Image.Resampling.BOX)) for image in images]
    return np.reshape(small, (len(small), -1)).astype(np.float32) / 255


def turned_digits(angle: float, rows: slice = slice(1000)) -> tuple[np.ndarray, np.ndarray]:
    """MNIST digits turned anticlockwise by ``angle`` degrees, as 16 × 16 pixels, and labels."""
    images, labels = mnist()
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


def _in_four_pens(images: np.ndarray) -> np.ndarray:
    """Each digit thinned, as it is, with hard edges, and thickened: (4, n_digits, 28, 28)."""
    thin, thick = grey_erosion(images, (1, 2, 2)), grey_dilation(images, (1, 2, 2))
    return np.stack([thin, images, np.where(images > 127, 255, 0).astype(np.uint8), thick])


def _distorted(image: np.ndarray, tilt: float, noise: np.ndarray) -> Image.Image:
    """A digit turned about its middle, with ``noise`` added to the 2 × 3 map that turns it."""
    cos, sin, half = np.cos(np.radians(tilt)), np.sin(np.radians(tilt)), len(image) / 2
    (a, b, right), (c, d, down) = np.array([[cos, -sin, 0], [sin, cos, 0]]) + noise
    affine = a, b, half * (1 + right - a - b), c, d, half * (1 + down - c - d)
    return Image.fromarray(image).transform(
        image.shape, Image.Transform.AFFINE, affine, Image.Resampling.BILINEAR
    )


def tilted_sources(n_rows: int, digits: slice = TRAINING_DIGITS) -> DomainDataset:
    """``n_rows`` random digits for each source, in random pens. A digit's copies are one group."""
    images, labels = (array[digits] for array in mnist())
    rng, tilts = np.random.default_rng(0), np.repeat(SOURCE_TILTS, n_rows)
    rows = rng.integers(len(images), size=len(tilts))
    written = _in_four_pens(images)[rng.integers(4, size=len(rows)), rows]
    noise = rng.normal(scale=_DISTORTION, size=(len(rows), 2, 3))
    X = _pixels(list(map(_distorted, written, tilts, noise)), _ROTATED_SIDE)
    return DomainDataset(X, labels[rows], tilts, groups=rows)


def tilted_digits() -> DomainDataset:
    sources, tested = tilted_sources(_TILTED_ROWS), range(TEST_DIGITS.start, TEST_DIGITS.stop)
    X, y = zip(*(turned_digits(tilt, TEST_DIGITS) for tilt in TILTS_BETWEEN), strict=True)
    tilts = np.append(sources.domain.astype(float), np.repeat(TILTS_BETWEEN, len(tested)))
    by_tilt = np.argsort(tilts, kind="stable")
    return DomainDataset(
        np.vstack([sources.X, *X])[by_tilt],
        np.concatenate([sources.y, *y])[by_tilt],
        [f"{tilt:g}" for tilt in tilts[by_tilt]],
        groups=np.append(np.asarray(sources.groups), np.tile(tested, len(y)))[by_tilt],
        name="tilted-digits",
        description="MNIST digits in four pens, slightly distorted, and tilted by −90° to 90° in "
        "steps of 15°. The twelve domains between those hold 500 other digits.",
        attributes={"angle": {f"{tilt:g}": float(tilt) for tilt in np.unique(tilts)}},
        image_shape=(_ROTATED_SIDE, _ROTATED_SIDE),
    )


def _two_collections() -> tuple[list[Image.Image], np.ndarray, np.ndarray]:
    """The UCI digits and 1,800 of MNIST, each cropped to its box; their labels; their domains."""
    from sklearn.datasets import load_digits

    uci = load_digits()
    images, labels = (array[:1800] for array in mnist())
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
