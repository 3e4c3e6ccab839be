"""Which domains of a data set are held out, and which are learned from."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset, Names


@dataclass(frozen=True)
class Split:
    """A data set with its target and its source domains. ``name`` is its heading in a table.

    Examples
    --------
    >>> from zsda_core import load_dataset
    >>> Split.of(load_dataset("digit-sources"), "mnist").sources
    ('uci',)
    """

    data: DomainDataset
    targets: tuple[str, ...]
    sources: tuple[str, ...]
    name: str = ""

    @classmethod
    def of(
        cls, data: DomainDataset, targets: Names = None, sources: Names = None, name: str = ""
    ) -> Self:
        """Checked, with all other labelled domains as the sources unless some are named."""
        held_out, chosen = data.roles(targets, sources)
        return cls(data, tuple(held_out), tuple(chosen), name)

    def folds(self, most: int) -> list["Split"]:
        """Splits of the sources alone, in which each source is held out once."""
        names = sorted(self.sources)
        parts = [tuple(names[i::most]) for i in range(min(most, len(names)))]
        return [
            Split(self.data, part, tuple(name for name in names if name not in part))
            for part in parts
        ]

    @property
    def fingerprint(self) -> tuple[object, ...]:
        return self.data.full_fingerprint, self.targets, self.sources

    @property
    def target_rows(self) -> np.ndarray:
        return self.data.rows(self.targets)

    @property
    def source_rows(self) -> np.ndarray:
        return self.data.labelled_rows(self.sources)

    @property
    def scored(self) -> bool:
        """Whether any held-out row has a label to score against."""
        return bool(self.data.labelled[self.target_rows].any())


def default_targets(data: DomainDataset, sources: Names = None) -> list[str]:
    """The domains with no labels. If there is none, those in which at least half have none."""
    shares = pd.Series(data.labelled).groupby(data.domain, sort=False).mean()
    is_free = ~shares.index.isin(data.domain[data.rows(sources)])
    for chosen in (shares == 0, is_free & (shares <= 0.5)):
        if chosen.any() and not chosen.all():
            return [str(name) for name in shares.index[chosen]]
    return []
