"""What a direction on the map does: the rule along the line from one domain to another."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import features_for
from zsda_core.inspection.latent_space import feature_names
from zsda_core.latent.sensitivity import feature_weights
from zsda_core.methods.protocols import VectorModel

SHARES = np.linspace(0, 1, 11)


@dataclass(frozen=True, eq=False)
class Direction:
    """The same rows under the model at each of ``points``, which lie ``SHARES`` of the way.

    ``predicted`` has a line for each point and a column for each row. ``weights`` has a line for
    each point, with each feature's share in moving the answer.
    """

    points: np.ndarray
    predicted: np.ndarray
    weights: pd.DataFrame

    @classmethod
    def of(
        cls, model: VectorModel, data: DomainDataset, rows: np.ndarray, ends: list[np.ndarray]
    ) -> Self:
        X, points = features_for(model, data, rows), np.linspace(ends[0], ends[1], len(SHARES))
        weights = [feature_weights(model, X, z) for z in points]
        names = feature_names(model, data)
        return cls(points, model.predict_at(X, points), pd.DataFrame(weights, columns=names))

    @property
    def flipped(self) -> np.ndarray:
        """At each point, the share of rows whose class is no longer what it was at the start."""
        return np.asarray(np.mean(self.predicted != self.predicted[0], axis=1))

    @property
    def flips(self) -> pd.DataFrame:
        """At each point, how many rows have gone from one class to another, by "old → new"."""
        first = self.predicted[0]
        counts = [
            Counter(f"{old} → {new}" for old, new in zip(first, now, strict=True) if old != new)
            for now in self.predicted
        ]
        return pd.DataFrame(counts, dtype=float).fillna(0)

    @property
    def gains(self) -> pd.DataFrame:
        """At each point, the weight that each feature has gained since the start."""
        return self.weights - self.weights.iloc[0].to_numpy()
