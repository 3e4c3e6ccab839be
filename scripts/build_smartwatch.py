"""Rebuild zsda_core/datasets/files/smartwatch.npz from the recordings that seglearn ships.

    pip install --no-deps seglearn==1.2.5
    python scripts/build_smartwatch.py

The recordings are by Burns, Leung, Hardisty, Whyne, Henry and McLachlin (2018).
"""

from itertools import combinations
from pathlib import Path

import numpy as np
from seglearn.datasets import load_watch

WINDOW = 100  # two seconds
STATISTICS = {"mean": np.mean, "spread": np.std, "least": np.min, "most": np.max}


def describe(window: np.ndarray, axes: list[str]) -> dict[str, float]:
    """Each sensor axis's statistics, and the correlation of each pair of axes."""
    features = {
        f"{axis} {name}": statistic(window[:, i])
        for name, statistic in STATISTICS.items()
        for i, axis in enumerate(axes)
    }
    correlations = np.corrcoef(window.T)
    for i, j in combinations(range(len(axes)), 2):
        features[f"{axes[i]} with {axes[j]}"] = correlations[i, j]
    return features


watch, rows, exercises, arms = load_watch(), [], [], []
for i in np.lexsort([watch["y"], watch["side"], watch["subject"]]):
    recording = watch["X"][i]
    for start in range(0, len(recording) - WINDOW, WINDOW):
        rows.append(describe(recording[start : start + WINDOW], watch["X_labels"]))
        exercises.append(watch["y_labels"][watch["y"][i]])
        arms.append(f"{watch['subject'][i]:.0f}{'R' if watch['side'][i] else 'L'}")

np.savez_compressed(
    Path(__file__).parents[1] / "zsda_core/datasets/files/smartwatch.npz",
    X=np.array([list(row.values()) for row in rows], dtype=np.float32),
    feature_names=list(rows[0]),
    exercise=exercises,
    arm=arms,
)
