"""The rows on which shift is looked for, and how sure a finding must be."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.kernel_approximation import Nystroem
from sklearn.model_selection import PredefinedSplit

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.encoding.scaling import Preprocessor

# The chance that one kind of test finds something among domains of one distribution.
LEVEL = 0.001

MOST_DOMAINS, FEWEST_ROWS = 200, 10
_MOST_ROWS_EACH, _MOST_ROWS, _MOST_CELLS = 500, 20_000, 4_000_000
_N_FOLDS, _N_DIRECTIONS, _N_KERNELS = 5, 40, 60


@dataclass(frozen=True, eq=False)
class Sample:
    """Some ``rows`` of each domain, in a random order. ``domain`` holds indices into ``names``."""

    data: DomainDataset
    names: list[str]
    rows: np.ndarray
    domain: np.ndarray

    @classmethod
    def of(cls, data: DomainDataset, domains: Sequence[str]) -> "Sample":
        rows = np.random.default_rng(0).permutation(data.rows(domains))
        rows = _one_of_each_group(data, rows)
        sizes = pd.Series(data.domain[rows]).value_counts()
        usable = set(sizes[sizes >= FEWEST_ROWS].head(MOST_DOMAINS).index)
        names = [name for name in data.domain_names if name in usable]
        if len(names) < 2:
            raise ValueError(f"Shift needs two domains with at least {FEWEST_ROWS} rows each.")
        total = min(_MOST_ROWS, _MOST_CELLS // data.X.shape[1])
        each = int(np.clip(total // len(names), FEWEST_ROWS, _MOST_ROWS_EACH))
        domain = pd.Index(names).get_indexer(data.domain[rows])
        kept = (domain >= 0) & (_place_in(domain) < each)
        return cls(data, names, rows[kept], domain[kept])

    @cached_property
    def directions(self) -> np.ndarray:
        """The scaled rows or, if they are wide, their principal components."""
        X = self.data.X[self.rows].astype(np.float64)
        X = Preprocessor.fit("auto", X).transform(X)
        if X.shape[1] > _N_DIRECTIONS:
            X = PCA(min(_N_DIRECTIONS, len(X)), random_state=0).fit_transform(X)
        return X


def with_kernels(X: np.ndarray) -> np.ndarray:
    """The rows, and kernel features of them on which a linear model can curve."""
    X = (X - X.mean(axis=0)) / (np.sqrt(X.var(axis=0).sum()) or 1)
    kernels = Nystroem(gamma=1, n_components=min(_N_KERNELS, len(X)), random_state=0)
    return np.hstack([X, kernels.fit_transform(X)])


def folds(domain: np.ndarray) -> PredefinedSplit:
    """For cross-validation, with an equal part of every domain in each fold."""
    return PredefinedSplit(_place_in(domain) % _N_FOLDS)


def _place_in(domain: np.ndarray) -> np.ndarray:
    return np.asarray(pd.Series(domain).groupby(domain).cumcount())


def _one_of_each_group(data: DomainDataset, rows: np.ndarray) -> np.ndarray:
    """A patient's rows resemble each other, which would pass for a difference between hospitals."""
    if data.groups is None:
        return rows
    table = pd.DataFrame({"domain": data.domain[rows], "group": data.groups[rows]})
    firsts = table.drop_duplicates()
    return rows[firsts.index] if firsts["domain"].value_counts().median() >= FEWEST_ROWS else rows
