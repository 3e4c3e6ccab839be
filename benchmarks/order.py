"""Whether the map of MNIST-r keeps the order of its angles, on uneven splits."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import spearmanr

from benchmarks.measure import DATA, Row
from zsda_core import DomainDataset, LatentDomainClassifier
from zsda_core.datasets.downloads import read_download

N_SEEDS = 20
IN_ORDER = 0.9


def rank_correlation(data: DomainDataset, seed: int) -> float:
    """Between the angles and their places along the map's longest axis.

    The seed also draws two inner angles to hold out, and a source to cut to half its rows.
    """
    rng, angles = np.random.default_rng(seed), data.domain_names
    held_out = rng.choice(angles[1:-1], 2, replace=False).tolist()
    sources = [angle for angle in angles if angle not in held_out]
    X, y, domain = data.pack(sources=sources)
    halved = np.flatnonzero(domain == rng.choice(np.unique(domain)))
    kept = np.delete(np.arange(len(X)), rng.choice(halved, len(halved) // 2, replace=False))
    model = LatentDomainClassifier(random_state=seed).fit(X[kept], y[kept], domain[kept])
    means = np.array([model.posterior(data.X[data.rows(angle)]).mean for angle in angles])
    means -= means.mean(axis=0)
    longest_axis = np.linalg.svd(means)[2][0]
    return abs(spearmanr(means @ longest_axis, np.arange(len(angles))).statistic)


def rows() -> Iterator[Row]:
    data = read_download("mnist-r", DATA / "mnist-r")
    correlations = np.array([rank_correlation(data, seed) for seed in range(N_SEEDS)])
    n_in_order = int(np.sum(correlations >= IN_ORDER))
    yield Row(
        "The map of MNIST-r, two inner angles held out and one source halved",
        f"lowest rank correlation {correlations.min():.2f}",
        f"{N_SEEDS} seeds",
        f"{n_in_order} in order (at least {IN_ORDER})",
        f"at least {N_SEEDS - 1}",
        n_in_order >= N_SEEDS - 1,
    )
