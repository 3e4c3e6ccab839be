"""Which pseudo-labelled target rows the next step is fitted on."""

import math
from fractions import Fraction

import numpy as np

RULES = ("class", "all", "global", "none")


def select(
    rule: str, labels: np.ndarray, confidence: np.ndarray, step: int, n_iter: int
) -> np.ndarray:
    """The mask of rows for step ``step`` of ``n_iter``. Of equally confident rows, the first wins.

    ``"class"`` takes the ``ceil(n · step / n_iter)`` most confident of the n rows in each class,
    and ``"global"`` that share of all rows, whatever their class.
    """
    if rule == "all":
        return np.ones(len(labels), dtype=bool)
    selected = np.zeros(len(labels), dtype=bool)
    if rule == "none":
        return selected
    groups = labels if rule == "class" else np.zeros_like(labels)
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        most_confident_first = members[np.argsort(-confidence[members], kind="stable")]
        selected[most_confident_first[: math.ceil(len(members) * Fraction(step, n_iter))]] = True
    return selected
