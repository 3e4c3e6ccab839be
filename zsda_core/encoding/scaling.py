"""Feature scaling that is fitted with a model and stored in it."""

from dataclasses import dataclass, replace

import numpy as np

from zsda_core.validation import check_choice

PREPROCESSING = ("auto", "none", "l2", "standardise")

# Pixels and a network's features come at least this many at a time; fewer columns are a table.
_WIDE = 64
# The share of such columns that may lie further from zero than their own range.
_MOST_FAR_COLUMNS = 0.05


def unit_rows(X: np.ndarray) -> np.ndarray:
    """Each row divided by its ℓ2 norm. An all-zero row stays zero."""
    norms = np.sqrt(np.einsum("ij,ij->i", X, X, dtype=np.float64))
    return X / np.where(norms > 0, norms, 1).astype(X.dtype)[:, None]


def resolve_preprocessing(kind: str, X: np.ndarray) -> str:
    """What ``"auto"`` means for these rows: standardise all but pixels and a network's features."""
    check_choice("preprocessing", kind, PREPROCESSING)
    if kind != "auto":
        return kind
    return "none" if X.shape[1] >= _WIDE and _share_a_scale(X) else "standardise"


def _share_a_scale(X: np.ndarray) -> bool:
    """Whether the columns lie near zero, are of a moderate size, and all vary visibly.

    Mostly-zero columns, such as an image's corners, say nothing about the scale.
    """
    high, low = X.max(axis=0), X.min(axis=0)
    largest, spans = max(high.max(), -low.min()), high - low
    judged = (spans > 0) & (np.count_nonzero(X, axis=0) > len(X) / 2)
    gap_to_zero = np.maximum(low, -high)
    if np.mean(judged & (gap_to_zero > spans)) > _MOST_FAR_COLUMNS:
        return False
    spans = np.append(spans[judged], largest)
    usual = np.quantile(spans, 0.05, method="lower")
    return bool(0.01 <= largest <= min(1000, 100 * usual, 1000 * spans.min()))


@dataclass(frozen=True)
class Preprocessor:
    """A fitted scaling. ``mean`` and ``scale``, of shape (n_features,), serve ``standardise``."""

    kind: str
    mean: np.ndarray | None = None
    scale: np.ndarray | None = None

    @classmethod
    def fit(cls, kind: str, X: np.ndarray) -> "Preprocessor":
        kind = resolve_preprocessing(kind, X)
        if kind != "standardise":
            return cls(kind)
        varies = X.max(axis=0) > X.min(axis=0)
        spread = np.where(varies, X.std(axis=0, dtype=np.float64), 1.0)
        return cls(kind, X.mean(axis=0, dtype=np.float64), spread)

    @classmethod
    def fit_for_network(cls, kind: str, X: np.ndarray) -> "Preprocessor":
        """As ``fit``, but "auto" only centres a column of 0 and 1.

        If one row in a thousand holds the 1, standardising turns it into 32, where most features
        lie within ±2. A network fits such rows first, and then gives wild answers for new ones.
        """
        scaling = cls.fit(kind, X)
        if kind != "auto" or scaling.scale is None:
            return scaling
        yes_or_no = np.isin(X, (0, 1)).all(axis=0)
        return replace(scaling, scale=np.where(yes_or_no, 1.0, scaling.scale))

    def moved(self, offset: np.ndarray) -> "Preprocessor":
        """With ``offset`` added to the point that standardising moves to zero."""
        return self if self.mean is None else replace(self, mean=self.mean + offset)

    def transform(self, X: np.ndarray) -> np.ndarray:
        """The scaled rows, in the floating-point type of ``X``; ``X`` itself for ``none``."""
        if self.kind == "l2":
            return unit_rows(X)
        if self.mean is None or self.scale is None:
            return X
        scaled: np.ndarray = np.subtract(X, self.mean, out=np.empty_like(X), casting="same_kind")
        return np.divide(scaled, self.scale, out=scaled, casting="same_kind")
