"""Looking into a latent model: where domains lie, and how good the model at any point is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import domain_posterior, features_for
from zsda_core.latent.posterior import Posterior
from zsda_core.methods.protocols import VectorModel
from zsda_core.metrics import default_metric

_SET_SIZES = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)
_SUBSETS = 40
# Subsets are drawn from at most this many of a domain's rows.
_SUBSET_POOL = 20_000
# Points predicted at once, and the bytes of their predictions, which may be long names.
_POINTS_AT_ONCE, _BYTES_AT_ONCE = 32, 2**25
# Where hundreds of points are scored: the most rows for each, and the most rows × classes.
_MOST_SCORED_ROWS, _MOST_SCORES = 10_000, 400_000


@dataclass(frozen=True, eq=False)
class Plane:
    """A plane in the latent space: ``origin + axes @ place``, with orthonormal ``axes`` (K, 2).

    For K = 1 it is a line, and the second axis is zero.
    """

    origin: np.ndarray
    axes: np.ndarray
    titles: tuple[str, str]

    @classmethod
    def through(cls, means: np.ndarray, coordinates: tuple[int, int] | None = None) -> "Plane":
        """The plane through the centre of ``means``: the principal one, or two coordinates'."""
        centre, n_latent = means.mean(axis=0), means.shape[1]
        if n_latent == 1:
            return cls(np.zeros(1), np.array([[1.0, 0.0]]), ("z", ""))
        if coordinates is None and n_latent > 2:
            axes = np.linalg.svd(means - centre, full_matrices=len(means) < 2)[2][:2].T
            axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
            titles = "principal axis 1 of z", "principal axis 2 of z"
        else:
            first, second = coordinates or (0, 1)
            axes = np.eye(n_latent)[:, [first, second]]
            titles = f"z{first + 1}", f"z{second + 1}"
        return cls(centre - axes @ (axes.T @ centre), axes, titles)

    @property
    def is_line(self) -> bool:
        return len(self.axes) == 1

    def project(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(points @ self.axes)

    def lift(self, places: np.ndarray) -> np.ndarray:
        return np.asarray(self.origin + places @ self.axes.T)

    def covariance(self, std: np.ndarray) -> np.ndarray:
        """The exact marginal, on this plane, of a diagonal Gaussian."""
        return np.asarray((self.axes.T * std**2) @ self.axes)


def stack(posteriors: Sequence[Posterior]) -> Posterior:
    return Posterior(np.array([p.mean for p in posteriors]), np.array([p.std for p in posteriors]))


def posteriors(model: VectorModel, data: DomainDataset, domains: Sequence[str]) -> Posterior:
    """Each domain's posterior of shape (n_domains, K)."""
    return stack([domain_posterior(model, data, domain) for domain in domains])


def scores_at(
    model: VectorModel, data: DomainDataset, rows: np.ndarray, points: np.ndarray
) -> np.ndarray:
    """The score, on the labelled ones of ``rows``, of the model at each point; NaN with none."""
    known = rows[data.labelled[rows]]
    if not len(known):
        return np.full(len(points), np.nan)
    X, truth = features_for(model, data, known), data.y[known]
    answer_bytes = len(known) * getattr(model, "classes_", truth).itemsize
    at_once = min(_POINTS_AT_ONCE, max(_BYTES_AT_ONCE // answer_bytes, 1))
    batches = np.array_split(points, math.ceil(len(points) / at_once))
    metric = default_metric(data.task)
    return np.concatenate([metric.score_each(truth, model.predict_at(X, z)) for z in batches])


def scored_rows(model: VectorModel, data: DomainDataset, domain: str) -> np.ndarray:
    """The labelled rows on which many points are scored: of a large domain, a fixed sample."""
    rows = data.labelled_rows(domain)
    most = min(_MOST_SCORED_ROWS, _MOST_SCORES // len(getattr(model, "classes_", [None])))
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def domain_scores_at(
    model: VectorModel, data: DomainDataset, domains: Sequence[str], point: np.ndarray
) -> pd.Series:
    """The score on each labelled domain of the model at one point."""
    rows = data.rows(domains)
    known = rows[data.labelled[rows]]
    truth, names = data.y[known], data.domain[known]
    predicted = model.predict_at(features_for(model, data, known), [point])
    parts = pd.Series(names).groupby(names, sort=False).indices
    metric = default_metric(data.task)
    scores = {d: metric.score_each(truth[i], predicted[:, i])[0] for d, i in parts.items()}
    return pd.Series(scores, dtype=float).reindex(domains)


@dataclass(frozen=True, eq=False)
class SetSizes:
    """Posterior means (n_sizes, n_subsets, K) of random subsets of a domain, and each one's score.

    A score is that of the model at the subset's mean, on the domain's ``scored_rows``.
    """

    sizes: list[int]
    means: np.ndarray
    scores: np.ndarray


def subset_sizes(n_rows: int) -> list[int]:
    return [size for size in _SET_SIZES if size < n_rows]


def set_sizes(model: VectorModel, data: DomainDataset, domain: str) -> SetSizes:
    rows, rng = data.rows(domain), np.random.default_rng(0)
    sizes = subset_sizes(len(rows))
    pool = rows if len(rows) <= _SUBSET_POOL else rng.choice(rows, _SUBSET_POOL, replace=False)
    # Each subset grows by taking further rows, so its mean traces a path to the domain's.
    orders = np.array([rng.permutation(len(pool)) for _ in range(_SUBSETS)])
    X = features_for(model, data, pool)
    parts = [model.subset_posteriors(X, orders[:, :size]).mean for size in sizes]
    whole = model.posterior(features_for(model, data, rows)).mean
    means = np.array([*parts, np.tile(whole, (_SUBSETS, 1))])
    points = means.reshape(-1, len(whole))
    scores = scores_at(model, data, scored_rows(model, data, domain), points)
    return SetSizes([*sizes, len(rows)], means, scores.reshape(len(means), -1))


def nearest_domains(names: Sequence[str], means: np.ndarray, domain: str) -> pd.Series:
    """The distance in z from ``domain`` to each other one, nearest first."""
    gaps = np.linalg.norm(means - means[list(names).index(domain)], axis=1)
    return pd.Series(gaps, list(names)).drop(domain).sort_values(kind="stable")


def feature_names(model: VectorModel, data: DomainDataset | None) -> list[str]:
    """In the order in which the model takes them."""
    numbered = [f"feature {i + 1}" for i in range(model.n_features_in_)]
    return list(getattr(model, "feature_names_in_", (data and data.feature_names) or numbered))


def differing_features(data: DomainDataset, domain: str, others: Sequence[str]) -> pd.Series:
    """The domain's mean minus the others', for each feature, in standard deviations of all."""
    own, rest = data.X[data.rows(domain)], data.X[data.rows(others)]
    spread = np.vstack([own, rest]).std(axis=0, dtype=np.float64)
    gap = own.mean(axis=0, dtype=np.float64) - rest.mean(axis=0, dtype=np.float64)
    names = data.feature_names or [f"feature {i + 1}" for i in range(len(gap))]
    return pd.Series(gap / np.where(spread > 0, spread, 1), index=names)


def attributes(data: DomainDataset) -> dict[str, pd.Series]:
    """All that is known of whole domains, each as values by domain."""
    known = {name: pd.Series(values) for name, values in data.attributes.items()}
    if data.task == "regression":
        labels = pd.Series(data.y[data.labelled].astype(float))
        known["mean label"] = labels.groupby(data.domain[data.labelled]).mean()
    return known | {"number of rows": pd.Series(data.domain).value_counts()}


def order_along_axis(means: np.ndarray, values: Sequence[float]) -> float:
    """The size of Spearman's correlation of ``values`` with the means' first principal axis."""
    centred = means - means.mean(axis=0)
    return abs(float(spearmanr(values, centred @ np.linalg.svd(centred)[2][0]).statistic))
