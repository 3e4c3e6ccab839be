"""Feature scaling that is fitted with a model and stored in it."""

from dataclasses import dataclass

import numpy as np

PREPROCESSING = ("auto", "none", "l2", "standardise")

# Pixels and a network's features come at least this many at a time; fewer columns are a table.
_WIDE = 64


def unit_rows(X: np.ndarray) -> np.ndarray:
    """Each row divided by its ℓ2 norm. An all-zero row stays zero."""
    norms = np.sqrt(np.einsum("ij,ij->i", X, X, dtype=np.float64))
    scaled: np.ndarray = X / np.where(norms > 0, norms, 1).astype(X.dtype)[:, None]
    return scaled


def resolve_preprocessing(kind: str, X: np.ndarray) -> str:
    """What ``"auto"`` means for these rows: standardise columns that are not in one unit."""
    if kind not in PREPROCESSING:
        raise ValueError(f"preprocessing must be one of {', '.join(PREPROCESSING)}; got {kind!r}.")
    if kind != "auto":
        return kind
    return "none" if _in_one_unit(X) else "standardise"


def _in_one_unit(X: np.ndarray) -> bool:
    """Whether the values are of a handy size, and every column varies visibly beside the largest.

    Wide data get more room. Their mostly-zero columns, such as an image's corners, say nothing
    about the unit.
    """
    high, low = X.max(axis=0), X.min(axis=0)
    largest, judged = max(high.max(), -low.min()), high > low
    if X.shape[1] < _WIDE:
        return bool(0.1 <= largest <= 10 * np.min((high - low)[judged], initial=2))
    judged &= np.count_nonzero(X, axis=0) > len(X) / 2
    spans = np.append((high - low)[judged], largest)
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

    def transform(self, X: np.ndarray) -> np.ndarray:
        """The scaled rows, in the floating-point type of ``X``; ``X`` itself for ``none``."""
        if self.kind == "l2":
            return unit_rows(X)
        if self.mean is None or self.scale is None:
            return X
        scaled: np.ndarray = np.subtract(X, self.mean, out=np.empty_like(X), casting="same_kind")
        return np.divide(scaled, self.scale, out=scaled, casting="same_kind")
