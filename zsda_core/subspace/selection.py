"""Which pseudo-labelled target rows the next step is fitted on."""

import numpy as np

RULES = ("class", "all", "global", "none")


def select(
    rule: str, labels: np.ndarray, confidence: np.ndarray, step: int, n_iter: int
) -> np.ndarray:
    """The mask of rows for step ``step`` of ``n_iter``. Of equally confident rows, the first wins.

    ``"class"`` takes the ``ceil(n · step / n_iter)`` most confident of the n rows in each class,
    and ``"global"`` that share of all rows, whatever their class.
    """
    if rule in ("all", "none"):
        return np.full(len(labels), rule == "all")
    groups = labels if rule == "class" else np.zeros_like(labels)
    sizes = np.bincount(groups)
    order = np.lexsort((-confidence, groups))
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    selected: np.ndarray = rank < -(-sizes * step // n_iter)[groups]
    return selected
