"""Flat pictures of points in many dimensions, and how much each picture hides."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import joblib
import numpy as np
from sklearn.utils.extmath import randomized_svd

from zsda_core.subspace.recognition import distances


class Cloud(NamedTuple):
    """Rows and class means in one space, of shapes (n_rows, d) and (n_classes, d)."""

    points: np.ndarray
    means: np.ndarray


class Drawn(NamedTuple):
    """The rows of a data set that a picture shows. Its points are the sources', then the rest."""

    source: np.ndarray
    target: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        return np.concatenate([self.source, self.target])


@dataclass(frozen=True, eq=False)
class Layout:
    """A cloud, flattened.

    Attributes
    ----------
    places, means : arrays of shape (n_rows, 2) and (n_classes, 2)
    variance_shown : float or None
        The share of the points' variance that lies in the plane. None for t-SNE, which has none.
    is_kept : array of bool of shape (n_rows,)
        Whether a point's nearest class mean in the picture is truly its nearest.
    """

    places: np.ndarray
    means: np.ndarray
    variance_shown: float | None
    is_kept: np.ndarray

    def nearest_kept(self, drawn: Drawn) -> float:
        """The share of the target's points for which that holds; with no target, of all."""
        return float(
            np.mean(self.is_kept[len(drawn.source) :] if len(drawn.target) else self.is_kept)
        )

    @cached_property
    def fingerprint(self) -> str:
        return str(joblib.hash([self.places, self.means]))


# Flattens a cloud, going on from the layout of the same rows a step before, if there is one.
LayOut = Callable[[Cloud, Layout | None], Layout]


def principal_layout(cloud: Cloud) -> Layout:
    """The plane in which the points vary most."""
    centred = cloud.points - cloud.points.mean(axis=0)
    _, _, directions = randomized_svd(centred, min(2, *centred.shape), random_state=0)
    return _plane_layout(cloud, directions.T)


def pair_layout(cloud: Cloud, pair: tuple[int, int]) -> Layout:
    """Two of the coordinates, counted from 0. In a learned subspace, these are eigenvectors."""
    width = cloud.points.shape[1]
    if pair[0] == pair[1] or not all(0 <= axis < width for axis in pair):
        raise ValueError(f"Choose two different axes of the {width} that the subspace has.")
    return _plane_layout(cloud, np.eye(width)[:, list(pair)])


def aligned_layout(cloud: Cloud, previous: Layout | None) -> Layout:
    """The plane that shows the same rows most as ``previous`` did (orthogonal Procrustes).

    Eigenvectors flip and turn from one fit to the next, and so would each fit's principal plane.
    With no ``previous`` layout, this is the principal one.
    """
    if previous is None:
        return principal_layout(cloud)
    centred = cloud.points - cloud.points.mean(axis=0)
    return _plane_layout(cloud, _procrustes(centred, previous.places))


def turned_like(layout: Layout, other: Layout) -> Layout:
    """``layout``, turned or mirrored in its own plane to match a layout of the same rows."""
    turn = _procrustes(layout.places, other.places).astype(np.float32)
    return replace(layout, places=layout.places @ turn, means=layout.means @ turn)


def _procrustes(points: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(points.T @ wanted, full_matrices=False)
    axes: np.ndarray = left @ right
    return axes


def _plane_layout(cloud: Cloud, axes: np.ndarray) -> Layout:
    axes = np.pad(axes, [(0, 0), (0, 2 - axes.shape[1])])
    centre = cloud.points.mean(axis=0)
    places, total = (cloud.points - centre) @ axes, cloud.points.var(axis=0).sum()
    shown = float(places.var(axis=0).sum() / total) if total else 1.0
    return layout_of(cloud, places, (cloud.means - centre) @ axes, shown)


def layout_of(
    cloud: Cloud, places: np.ndarray, means: np.ndarray, shown: float | None = None
) -> Layout:
    kept = distances(places, means).argmin(axis=1) == distances(*cloud).argmin(axis=1)
    return Layout(places.astype(np.float32), means.astype(np.float32), shown, kept)
