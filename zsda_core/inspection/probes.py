"""New domains, made by changing a known one by degrees, and what a latent model makes of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.digits import digits_of, turned_digits
from zsda_core.experiments.evaluation import features_for
from zsda_core.experiments.run import evaluate
from zsda_core.inspection import latent_space
from zsda_core.latent.posterior import Posterior
from zsda_core.methods.protocols import Model, VectorModel
from zsda_core.metrics import Metric

# How much was changed, and the domain that results.
Stages = Iterator[tuple[float, DomainDataset]]

_NAME = "probe"
_SHARES = np.linspace(0, 1, 11)


def _domain(data: DomainDataset, rows: np.ndarray, X: np.ndarray | None = None) -> DomainDataset:
    """These rows as the one domain of a new data set, with the features ``X`` if given."""
    X = data.X[rows] if X is None else X
    y, labelled, names = data.y[rows], data.labelled[rows], np.full(len(rows), _NAME)
    return DomainDataset(X, y, names, labelled, data.task, feature_names=data.feature_names)


def rotations(name: str, domain: str) -> Stages:
    """The digits that a built-in rotated set has in ``domain``, turned from -45° to 135°."""
    for angle in range(-45, 136, 5):
        X, y = turned_digits(angle, digits_of(name, int(domain)))
        yield angle, DomainDataset(X, y, np.full(len(y), _NAME))


def mixtures(data: DomainDataset, domain: str, other: str) -> Stages:
    """A growing share of the rows comes from ``other``."""
    rng = np.random.default_rng(0)
    own, foreign = rng.permutation(data.rows(domain)), rng.permutation(data.rows(other))
    size = min(len(own), len(foreign))
    for share in _SHARES:
        taken = round(share * size)
        yield share, _domain(data, np.concatenate([foreign[:taken], own[taken:size]]))


def noises(data: DomainDataset, domain: str) -> Stages:
    """Gaussian noise of up to twice each feature's own standard deviation."""
    rows = data.rows(domain)
    X = data.X[rows]
    noise = np.random.default_rng(0).standard_normal(X.shape, dtype=np.float32) * X.std(axis=0)
    for level in 2 * _SHARES:
        yield level, _domain(data, rows, X + float(level) * noise)


def skews(data: DomainDataset, domain: str, label: Any) -> Stages:
    """One class takes a growing share of the rows, which are drawn with replacement."""
    rows = data.rows(domain)
    rows = np.random.default_rng(0).permutation(rows[data.labelled[rows]])
    favoured, rest = rows[data.y[rows] == label], rows[data.y[rows] != label]
    if not len(favoured) or not len(rest):
        raise ValueError("To skew the balance, the domain needs that class and one other.")
    for share in _SHARES:
        taken = round(share * len(rows))
        parts = np.resize(favoured, taken), np.resize(rest, len(rows) - taken)
        yield share, _domain(data, np.concatenate(parts))


@dataclass(frozen=True, eq=False)
class Path:
    """For each amount of change: the posterior, and the scores, which are NaN without labels."""

    amounts: np.ndarray
    posterior: Posterior
    scores: np.ndarray
    baseline_scores: np.ndarray

    def doubtful(self, metric: Metric) -> np.ndarray:
        """Where the model has lost a fifth of its best accuracy, or doubled its least error."""
        if metric.higher_is_better:
            return np.asarray(self.scores < 0.8 * np.nanmax(self.scores))
        return np.asarray(self.scores > 2 * np.nanmin(self.scores))


def trace(model: VectorModel, baseline: Model, stages: Stages) -> Iterator[Path]:
    """The path so far, after each stage."""
    amounts, found, ours, theirs = [], [], [], []
    for amount, probe in stages:
        amounts.append(amount)
        found.append(model.posterior(features_for(model, probe, probe.rows(_NAME))))
        ours.append(evaluate(model, probe, _NAME).score)
        theirs.append(evaluate(baseline, probe, _NAME).score)
        scores = np.array(ours, dtype=float), np.array(theirs, dtype=float)
        yield Path(np.array(amounts), latent_space.stack(found), *scores)
