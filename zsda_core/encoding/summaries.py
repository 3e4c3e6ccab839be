"""What each source's columns were like, to notice later rows that are unlike all of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.readers.tables.table import numbered
from zsda_core.words import in_digits, listing

_STATISTICS: dict[str, Any] = {"mean": np.mean, "std": np.std, "low": np.min, "high": np.max}
_FEW_ROWS = 5
_OTHER_UNIT = 3  # as a factor: a metre is 3.3 feet


@dataclass(frozen=True, eq=False)
class SourceSummaries:
    """Of the features as they were encoded, before any scaling.

    Attributes
    ----------
    names, counts : array of shape (n_sources,)
        Each source's name and number of rows.
    mean, std, low, high : array of shape (n_sources, n_features)
    """

    names: np.ndarray
    counts: np.ndarray
    mean: np.ndarray
    std: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, data: DomainDataset, sources: Sequence[str]) -> Self:
        """From all the rows of these domains. No label is read."""
        found = defaultdict(list)
        for name in sources:
            X = data.X[data.rows(name)]
            found["counts"].append(len(X))
            for key, statistic in _STATISTICS.items():
                found[key].append(statistic(X, axis=0))
        return cls(np.array(sources, str), **{key: np.array(rows) for key, rows in found.items()})

    def state(self) -> dict[str, Any]:
        """Arrays of numbers, and the list of names."""
        return vars(self) | {"names": self.names.tolist()}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Checked, since a model file may be a stranger's."""
        names, counts = state.get("names"), np.asarray(state.get("counts"))
        tables = {key: np.asarray(state.get(key)) for key in _STATISTICS}
        shape = tables["mean"].shape
        if not (
            isinstance(names, list)
            and all(isinstance(name, str) and len(name) <= 1000 for name in names)
            and (counts.dtype.kind, counts.shape) == ("i", (len(names),))
            and (counts > 0).all()
            and len(shape) == 2
            and shape[0] == len(names) > 0
            and all((each.dtype.kind, each.shape) == ("f", shape) for each in tables.values())
        ):
            raise ValueError("The summaries of the sources are damaged.")
        return cls(np.array(names, str), counts, **tables)

    def far_columns(self, X: np.ndarray) -> np.ndarray:
        """The indices of the columns in which one domain's rows lie far outside every source's.

        Their median must be a standard deviation beyond all the sources' values, or three for a
        few rows. A smaller unit crowds positive values into the short space above zero, and so
        needs a second test, by ratios.
        """
        middle, low, high = np.median(X, axis=0), self.low.min(axis=0), self.high.max(axis=0)
        beyond = np.maximum(low - middle, middle - high)
        spread = np.sqrt(np.mean(self.std**2, axis=0) + self.mean.var(axis=0))
        if len(X) < _FEW_ROWS:
            is_distant, is_crowded = beyond > 3 * spread, middle < low / 2
        else:
            least = self.mean.min(axis=0)
            is_distant = beyond > spread
            is_crowded = (middle < least / _OTHER_UNIT) & ((middle < low) | (X.max(axis=0) < least))
        return np.flatnonzero(is_distant | (is_crowded & (low >= 0) & (middle > 0)))

    def warnings(self, data: DomainDataset, targets: Sequence[str]) -> list[str]:
        """A sentence that names the ``far_columns`` of these domains, if there are any."""
        names = data.feature_names or numbered(data.X.shape[1])
        is_measured = np.full(len(names), True)  # unlike a category, or a count of a rare word
        if data.encoder and data.encoder.features:
            is_measured[:] = [feature.is_number for feature in data.encoder.features]
        domains = []
        examples: dict[int, float] = {}
        for target in targets:
            X = data.X[data.rows(target)]
            if far := [index for index in self.far_columns(X) if is_measured[index]]:
                domains.append(target)
                examples = {index: np.median(X[:, index]) for index in far} | examples
        if not domains:
            return []
        first = min(examples)
        means = self.mean[:, first]
        own, least, most = (in_digits(x, ".4g") for x in (examples[first], min(means), max(means)))
        return [
            f"In {listing(domains)}, the values of {listing(names[i] for i in sorted(examples))} "
            f"lie far outside every source's: {names[first]} is typically {own}, "
            f"and the sources' means run from {least} to {most}. Check the units."
        ]
