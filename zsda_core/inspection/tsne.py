"""t-SNE of rows and class means, carried on from one step to the next.

It keeps each row near its neighbours. The sizes of clusters and the gaps between them mean nothing.
"""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from zsda_core.inspection.layouts import Cloud, Layout, layout_of, principal_layout
from zsda_core.subspace.recognition import distances

PERPLEXITY = 30

# Rounds of (iterations, exaggeration). Exaggeration pulls neighbours together harder. All end at
# the same one, so that no change between two pictures comes from the layout's own settings.
FRESH = ((125, 12.0), (250, 1.5))
NEXT_STEP = ((40, 1.5),)
OTHER_SPACE = ((100, 6.0), (150, 1.5))

Schedule = tuple[tuple[int, float], ...]


def tsne_layout(
    cloud: Cloud, previous: Layout | None = None, seed: int = 0, schedule: Schedule = NEXT_STEP
) -> Layout:
    """Starts from PCA, or else goes on from where ``previous`` left each row, by ``schedule``."""
    from openTSNE import TSNEEmbedding, affinity, initialization

    stacked = np.vstack(cloud).astype(np.float64)
    if min(stacked.shape) < 2 or not np.ptp(stacked, axis=0).any():
        return principal_layout(cloud)
    if previous is None:
        start, schedule = initialization.pca(stacked, random_state=seed), FRESH
    else:
        start = np.vstack([previous.places, previous.means]).astype(np.float64)
    perplexity = min(PERPLEXITY, (len(stacked) - 1) / 3)
    closeness = affinity.PerplexityBasedNN(stacked, perplexity, method="exact")
    embedding = TSNEEmbedding(start, closeness, negative_gradient_method="bh", random_state=seed)
    for n_iter, exaggeration in schedule:
        embedding.optimize(n_iter, exaggeration=exaggeration, inplace=True)
    return _split(cloud, np.asarray(embedding))


def _split(cloud: Cloud, places: np.ndarray) -> Layout:
    return layout_of(cloud, places[: len(cloud.points)], places[len(cloud.points) :])


@dataclass(frozen=True, eq=False)
class StoredLayouts:
    """Layouts that were computed beforehand. Each serves only the cloud that it was made from."""

    signatures: list[np.ndarray] = field(default_factory=list)
    places: list[np.ndarray] = field(default_factory=list)

    @classmethod
    def load(cls, path: Path) -> "StoredLayouts":
        with np.load(path) as stored:
            return cls(list(stored["signatures"]), list(stored["places"]))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, signatures=self.signatures, places=self.places)

    def add(self, cloud: Cloud, previous: Layout | None, layout: Layout) -> None:
        self.signatures.append(_signature(cloud, previous))
        self.places.append(np.vstack([layout.places, layout.means]).astype(np.float16))

    def find(self, cloud: Cloud, previous: Layout | None) -> Layout | None:
        wanted = _signature(cloud, previous)
        for signature, places in zip(self.signatures, self.places, strict=True):
            if signature.shape == wanted.shape and np.allclose(signature, wanted, rtol=1e-5):
                return _split(cloud, places.astype(np.float64))
        return None


def _signature(cloud: Cloud, previous: Layout | None) -> np.ndarray:
    """A few numbers that tell one layout's input from another's, and that rounding hardly moves."""
    gaps = distances(cloud.points.astype(np.float64), cloud.means)
    weights = np.arange(len(gaps))  # so that the rows' order counts
    start = 0.0 if previous is None else np.abs(previous.places).mean(dtype=np.float64)
    return np.append(weights @ gaps, [len(gaps), start])
