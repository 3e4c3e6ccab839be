"""The rows on which shift is looked for, and how models are cross-validated on them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import PredefinedSplit

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.encoding.scaling import Preprocessor
from zsda_core.experiments.evaluation import groups_of
from zsda_core.nn.rows import group_numbers

MOST_DOMAINS, FEWEST_ROWS, MOST_ROWS_EACH, MOST_CELLS = 200, 10, 500, 4_000_000
_MOST_ROWS = 20_000
_N_FOLDS, _N_DIRECTIONS, _N_KERNELS = 5, 40, 60
_PENALTIES = np.array([0.01, 0.3, 10, 300])
# So many columns of targets are enough to choose a penalty, which takes much memory for each.
_MOST_JUDGES = 20


@dataclass(frozen=True, eq=False)
class Sample:
    """Some ``rows`` of each domain, in a random order. ``domain`` holds indices into ``names``.

    A patient's rows resemble each other, which would pass for a difference between hospitals. So
    the tests count *units*: the rows of one group in one domain, or without groups, single rows.
    Each row's ``unit`` is numbered from 0, and so is its ``whole``, which no fold splits: its group
    in all domains or, if groups are fewer than folds, its unit.
    """

    data: DomainDataset
    names: list[str]
    rows: np.ndarray
    domain: np.ndarray
    whole: np.ndarray
    unit: np.ndarray

    @classmethod
    def of(
        cls,
        data: DomainDataset,
        rows: np.ndarray,
        most_each: int = MOST_ROWS_EACH,
        most: int | None = None,
    ) -> "Sample | None":
        """At most so many of ``rows`` in each domain, and in all. None without two domains."""
        rows = np.random.default_rng(0).permutation(rows)
        sizes = pd.Series(data.domain[rows]).value_counts()
        usable = set(sizes[sizes >= FEWEST_ROWS].head(MOST_DOMAINS).index)
        names = [name for name in data.domain_names if name in usable]
        if len(names) < 2:
            return None
        domain = pd.Index(names).get_indexer(data.domain[rows])
        rows, domain = rows[domain >= 0], domain[domain >= 0]
        group = group_numbers(groups_of(data, rows), len(rows))
        unit = pd.factorize(group * len(names) + domain)[0]
        most = most or min(_MOST_ROWS, MOST_CELLS // data.X.shape[1])
        kept = _evenly(domain, unit, int(np.clip(most // len(names), FEWEST_ROWS, most_each)))
        group, unit = pd.factorize(group[kept])[0], pd.factorize(unit[kept])[0]
        whole = group if group.max() + 1 >= _N_FOLDS else unit
        return cls(data, names, rows[kept], domain[kept], whole, unit)

    @cached_property
    def firsts(self) -> np.ndarray:
        """The place of each unit's first row."""
        return np.unique(self.unit, return_index=True)[1]

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of units in each domain."""
        return np.bincount(self.domain[self.firsts])

    @cached_property
    def directions(self) -> np.ndarray:
        """The scaled rows or, if they are wide, their principal components."""
        X = self.data.X[self.rows].astype(np.float64)
        X = Preprocessor.fit("auto", X).transform(X)
        if X.shape[1] > _N_DIRECTIONS:
            X = PCA(min(_N_DIRECTIONS, len(X)), random_state=0).fit_transform(X)
        return X

    @cached_property
    def domain_scores(self) -> np.ndarray:
        """How far each row leans towards each domain, for a classifier that never saw its group."""
        X, counts = with_kernels(self.directions), np.bincount(self.domain)
        # Dividing by a domain's size makes large and small ones count alike.
        membership = np.diag(1 / counts)
        scores = np.zeros((len(X), len(counts)), np.float32)
        for train, test in self.folds.split():
            model = ridge(X[train], membership[self.domain[train]], self.whole[train])
            scores[test] = model.predict(X[test])
        return scores

    @cached_property
    def folds(self) -> PredefinedSplit:
        """With an equal part of every domain in each fold."""
        firsts = np.unique(self.whole, return_index=True)[1]
        turn = np.argsort(np.argsort(self.domain[firsts], kind="stable"))
        return PredefinedSplit(turn[self.whole] % _N_FOLDS)


def with_kernels(X: np.ndarray) -> np.ndarray:
    """The rows, and kernel features of them on which a linear model can curve."""
    X = (X - X.mean(axis=0)) / (np.sqrt(X.var(axis=0).sum()) or 1)
    kernels = Nystroem(gamma=1, n_components=min(_N_KERNELS, len(X)), random_state=0)
    return np.hstack([X, kernels.fit_transform(X)])


def ridge(
    X: np.ndarray, y: np.ndarray, group: np.ndarray, weights: np.ndarray | None = None
) -> Ridge | RidgeCV:
    """A fitted ridge regression, with the penalty that best predicts a group that is left out."""
    weights = np.ones(len(X)) if weights is None else weights
    firsts = np.unique(group, return_index=True)[1]
    if len(firsts) == len(X) and y.shape[1] <= _MOST_JUDGES:
        return RidgeCV(_PENALTIES).fit(X, y, weights)
    # Leaving out one of a patient's many rows would reward learning that patient by heart.
    penalty = _PENALTIES[-1]
    if len(firsts) > 2:
        judges = y[firsts, :: 1 + y.shape[1] // _MOST_JUDGES]
        penalty = RidgeCV(_PENALTIES).fit(X[firsts], judges, weights[firsts]).alpha_
    return Ridge(penalty * len(X) / len(firsts)).fit(X, y, weights)


def _evenly(domain: np.ndarray, unit: np.ndarray, each: int) -> np.ndarray:
    """The mask of at most ``each`` rows of every domain, from as many units as possible.

    A unit gives no more rows than is typical of any domain, so that all units' means are about
    as steady, and any could stand for any other.
    """
    unit_domain = domain[np.unique(unit, return_index=True)[1]]
    typical = pd.Series(np.bincount(unit)).groupby(unit_domain).median().min()
    rows_each = max(1, min(typical, each // np.bincount(unit_domain).max()))
    return np.asarray((_place_in(unit) < rows_each) & (_place_in(unit_domain)[unit] < each))


def _place_in(kind: np.ndarray) -> np.ndarray:
    return np.asarray(pd.Series(kind).groupby(kind).cumcount())
