"""Whether a subspace suits the data at all, judged on the rows that it was fitted on."""

import numpy as np

from zsda_core.subspace._solver.problem import class_sums
from zsda_core.subspace.recognition import Subspace, distances

_MOST_ROWS = 2000
_CLEARLY_WORSE = 0.05


class PoorFitWarning(UserWarning):
    """The subspace labels its own source rows clearly worse than a plain nearest mean does."""


def poor_fit(subspace: Subspace, X: np.ndarray, rows: np.ndarray, labels: np.ndarray) -> str | None:
    """A message if so, for the source rows ``X[rows]`` and their class indices."""
    sample = np.random.default_rng(0).permutation(len(rows))[:_MOST_ROWS]
    X, labels = X[rows[sample]], labels[sample]
    ours = np.mean(distances(subspace.transform(X), subspace.class_means).argmin(axis=1) == labels)
    _, present = np.unique(labels, return_inverse=True)
    scaled = subspace.preprocessor.transform(X).astype(np.float64)
    means = class_sums(scaled, present, present.max() + 1) / np.bincount(present)[:, None]
    plain = np.mean(distances(scaled, means).argmin(axis=1) == present)
    if ours > plain - _CLEARLY_WORSE:
        return None
    return (
        f"This subspace labels only {ours:.0%} of its own source rows correctly, where the nearest "
        f"class mean of the plain features gets {plain:.0%}. Rows are scaled to length 1, so with "
        "few features or dimensions, classes that lie in one direction from the centre merge. Keep "
        "more dimensions, or use another method."
    )
