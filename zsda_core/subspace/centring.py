"""Where to centre the rows when one class is much larger than the others.

The paper centres on the mean of all rows (Eq. 7), and then scales each row to length 1 (Eq. 8). A
large class sits almost on that mean, so the scaling scatters it in all directions. Balanced
centring moves the centre to where it would be if the classes were equally large.
"""

import numpy as np

from zsda_core.subspace._solver.problem import class_sums
from zsda_core.validation import check_choice

CENTRINGS = ("auto", "paper", "balanced")

# "auto" balances once the largest class lies at less than this share of its usual distance from
# the centre: with two classes, beyond 62.5% of the rows, and with ten, beyond 32.5%.
_TOO_NEAR = 0.75


def resolve_centring(kind: str, labels: np.ndarray) -> str:
    """What ``"auto"`` means for the labels of these source rows."""
    check_choice("centring", kind, CENTRINGS)
    if kind != "auto":
        return kind
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    # Only the other classes pull the centre away from the largest one.
    pull, usual_pull = 1 - shares.max(), 1 - 1 / len(shares)
    return "balanced" if pull < _TOO_NEAR * usual_pull else "paper"


def balancing_offset(
    X: np.ndarray, labels: np.ndarray, rows: np.ndarray | None = None
) -> np.ndarray:
    """The mean of the class means of ``X[rows]``, less their plain mean."""
    sizes = np.bincount(labels)
    sums = class_sums(X, labels, len(sizes), rows)
    return np.asarray((sums / sizes[:, None]).mean(axis=0) - sums.sum(axis=0) / len(labels))
