"""Families of domains that fit in a flat picture."""

from collections.abc import Callable

import numpy as np

from zsda_core.datasets.dataset import DomainDataset

Shape = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def _on_circle(angles: np.ndarray | float) -> np.ndarray:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def _turn(X: np.ndarray, degrees: float) -> np.ndarray:
    cos, sin = _on_circle(np.radians(degrees))
    turned: np.ndarray = X @ np.array([[cos, sin], [-sin, cos]])
    return turned


def _moons(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    arc = _on_circle(rng.uniform(0, np.pi, len(y))) - [0.5, 0.25]
    return np.where(y[:, None] == 0, arc, -arc)


def _blobs(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.outer(1.4 * y - 0.7, [1, 0]) + rng.normal(0, [0.2, 0.35], (len(y), 2))


def _rings(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    radii = np.outer(0.5 + 0.8 * y, [1, 0.6])
    return radii * _on_circle(rng.uniform(0, 2 * np.pi, len(y)))


SHAPES: dict[str, Shape] = {"moons": _moons, "blobs": _blobs, "rings": _rings}
SHIFTS = ("rotation", "translation", "scale", "class balance", "label rule")


def shifted_domain(
    shape: str, shift: str, amount: float, noise: float, n_rows: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Points and labels of one domain. ``amount`` runs from -1 to 1, and 0 is the plain shape.

    Under ``"label rule"`` the points stay where they are, and the class is the side of a line that
    turns with ``amount``: the one shift that unlabelled rows cannot reveal.
    """
    if shape not in SHAPES or shift not in SHIFTS:
        raise ValueError(f"Choose a shape from {list(SHAPES)} and a shift from {list(SHIFTS)}.")
    share = 0.5 + 0.45 * amount if shift == "class balance" else 0.5
    y = (np.arange(n_rows) < round(share * n_rows)).astype(np.int64)
    X = SHAPES[shape](y, rng) + rng.normal(0, noise, (n_rows, 2))
    if shift == "rotation":
        X = _turn(X, 80 * amount)
    elif shift == "translation":
        X = X + amount * np.array([1.2, 0.9])
    elif shift == "scale":
        X = X * 2.0**amount
    elif shift == "label rule":
        y = (_turn(X, -120 * amount)[:, 0] > 0).astype(np.int64)
    return X, y


def _family(
    parts: dict[str, tuple[np.ndarray, np.ndarray]], attribute: str, **details: str
) -> DomainDataset:
    """A data set whose domains are named by the value of one attribute."""
    X, y = zip(*parts.values(), strict=True)
    return DomainDataset(
        np.vstack(X).astype(np.float32),
        np.concatenate(y),
        np.repeat(list(parts), [len(labels) for labels in y]),
        labelled=None,
        task=None,
        attributes={attribute: {name: float(name) for name in parts}},
        **details,
    )


def shifted_family(
    shape: str, shift: str, size: float, noise: float, n_domains: int, seed: int = 0
) -> DomainDataset:
    """Domains at even steps from ``-size`` to ``size``, numbered from 1, of 150 rows each."""
    rng = np.random.default_rng(seed)
    parts = {
        str(i + 1): shifted_domain(shape, shift, amount, noise, 150, rng)
        for i, amount in enumerate(np.linspace(-size, size, n_domains))
    }
    return _family(parts, "position", name=f"{shape} under {shift}")


def turning_moons() -> DomainDataset:
    rng = np.random.default_rng(0)
    parts = {}
    for angle in range(0, 360, 15):
        X, y = shifted_domain("moons", "rotation", 0, 0.1, 200, rng)
        # Off centre, since two moons look the same after half a turn.
        parts[str(angle)] = _turn(X + np.array([0.3, 0]), angle), y
    return _family(
        parts,
        "angle",
        name="turning-moons",
        description="Two moons that turn about a point beside their centre, in 24 steps. The same "
        "spot belongs to one class in some domains and to the other in others.",
    )


def drifting_curves() -> DomainDataset:
    rng = np.random.default_rng(0)
    parts = {}
    for centre in np.arange(-10, 11) / 10:
        x = rng.uniform(-2, 2, 200) + centre
        y = np.sin(1.5 * x + 1.5 * centre) + 0.5 * centre + rng.normal(0, 0.1, len(x))
        parts[f"{centre:.1f}"] = x[:, None], y
    return _family(
        parts,
        "centre",
        name="drifting-curves",
        description="A wave y(x) in 21 domains. Where a domain's x values lie also sets the wave's "
        "phase and height, so the same x has a different y in each.",
    )
