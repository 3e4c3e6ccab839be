"""Whether a target lies further from the sources than they lie from each other."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.experiments.split import Split

# A target is unlike the sources beyond this many times the widest gap between neighbouring ones.
FURTHER = 1.5


def unlike_targets(split: Split) -> list[str]:
    """Those whose columns' means and spreads are far from every source's. No label is read."""
    data = split.data
    if not split.targets:
        return []
    scaling = Preprocessor.fit("auto", data.X[data.rows(split.sources)])

    def summary(domain: str) -> np.ndarray:
        X = scaling.transform(data.X[data.rows(domain)])
        return np.concatenate([X.mean(axis=0), X.std(axis=0)])

    sources = np.array([summary(name) for name in split.sources])
    neighbours = NearestNeighbors(n_neighbors=1).fit(sources)
    widest_gap = neighbours.kneighbors()[0].max() if len(sources) > 1 else 0.0
    distances = neighbours.kneighbors([summary(name) for name in split.targets])[0][:, 0]

    # Two samples of one distribution differ too, and small ones more.
    variance = np.mean(np.sum(np.split(sources, 2, axis=1)[1] ** 2, axis=1))
    source_size = len(data.rows(split.sources)) / len(sources)
    sizes = np.array([len(data.rows(name)) for name in split.targets])
    chance = np.sqrt(1.5 * variance * (1 / sizes + 1 / source_size))
    is_unlike = distances > FURTHER * widest_gap + 3 * chance
    return [name for name, unlike in zip(split.targets, is_unlike, strict=True) if unlike]
