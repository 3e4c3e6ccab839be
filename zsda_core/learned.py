"""What an estimator has learned, as arrays of declared shapes that a model file can hold."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np


class Array(NamedTuple):
    """A fitted attribute: the names of its axes, with spaces between, and NumPy's dtype kinds."""

    axes: str
    kinds: str = "f"


def arrays_of(model: Any, declared: Mapping[str, Array]) -> dict[str, Any]:
    """The declared attributes, without the underscore that ends their names."""
    return {name: getattr(model, f"{name}_") for name in declared}


def restore_arrays(model: Any, declared: Mapping[str, Array], state: Mapping[str, Any]) -> None:
    """Set them from a file, which may be a stranger's. Axes of one name must be equally long.

    The model fixes four of those: ``features``; ``terms``, which adds the bias; ``classes``; and
    ``outputs``, which is 1 for a number or for two classes.
    """
    n_classes = len(getattr(model, "classes_", []))
    lengths = {
        "features": model.n_features_in_,
        "terms": model.n_features_in_ + 1,
        "classes": n_classes,
        "outputs": n_classes if n_classes > 2 else 1,
    }
    for name, (axes, kinds) in declared.items():
        array, names = state[name], axes.split()
        # There may be no stored domain, and an empty list has only one axis.
        if names[0] == "domains" and len(array) == 0:
            names = names[:1]
        elif array.size == 0:
            raise ValueError(f"its array {name} is empty")
        expected = tuple(map(lengths.setdefault, names, array.shape))
        if array.ndim != len(names) or array.shape != expected:
            raise ValueError(f"its array {name} has the wrong shape")
        if array.dtype.kind not in kinds or (kinds != "O" and not np.isfinite(array).all()):
            raise ValueError(f"its array {name} has the wrong type, or is not finite")
        setattr(model, f"{name}_", array)
