"""Is a map real? It should come back under other seeds, and go when the domains are shuffled."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import pdist

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.inspection.latent_space import posteriors
from zsda_core.latent.posterior import Posterior
from zsda_core.methods.protocols import VectorModel

LOW_AGREEMENT = 0.7
_MOST_COMPARED = 1000  # sources, whose pairs are half a million


@dataclass(frozen=True, eq=False)
class Refits:
    """The fits so far.

    Attributes
    ----------
    models : those with other seeds.
    means : each one's vectors for the domains that were asked for, by a name such as "seed 1".
    control : the model of shuffled domain names, with its ``control_posterior`` for each name.
    """

    models: tuple[VectorModel, ...] = ()
    means: dict[str, np.ndarray] = field(default_factory=dict)
    control: VectorModel | None = None
    control_posterior: Posterior | None = None


def iter_refits(trial: Trial, domains: Sequence[str]) -> Iterator[Refits]:
    """Fit under the next two seeds, and then the control. Yields what is done after each epoch."""
    done, sources = Refits(), trial.split.sources
    for seed in (trial.seed + 1, trial.seed + 2):
        model = yield from replace(trial, seed=seed).fit_yielding(done)
        means = {f"seed {seed}": posteriors(model, trial.data, domains).mean}
        done = Refits((*done.models, model), done.means | means)
    shuffled = with_shuffled_domains(trial.data, sources)
    control = yield from replace(trial, split=Split(shuffled, (), sources)).fit_yielding(done)
    yield replace(done, control=control, control_posterior=posteriors(control, shuffled, sources))


def agreement(model: VectorModel, refits: Sequence[VectorModel]) -> float | None:
    """The lowest correlation between the model's source-to-source distances and a refit's.

    Distances do not change when a map is turned or mirrored. None with under four sources.
    """
    if (n_sources := len(model.source_domains_)) < 4:
        return None
    every = math.ceil(n_sources / _MOST_COMPARED)
    own, *others = (pdist(each.source_posterior_.mean[::every]) for each in (model, *refits))
    if not all(np.ptp(distances) for distances in (own, *others)):
        return 0.0
    return float(min(np.corrcoef(own, other)[0, 1] for other in others))


def align(points: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """``points`` moved, turned and mirrored to lie nearest to ``onto``. They keep their size."""
    centred = points - points.mean(axis=0)
    turn, _ = orthogonal_procrustes(centred, onto - onto.mean(axis=0))
    return np.asarray(centred @ turn + onto.mean(axis=0))


def with_shuffled_domains(data: DomainDataset, domains: Sequence[str]) -> DomainDataset:
    """The rows of ``domains`` with their domain names dealt out at random: a control."""
    rows = data.rows(domains)
    names = np.random.default_rng(0).permutation(data.domain[rows])
    X, y, labelled = data.X[rows], data.y[rows], data.labelled[rows]
    return DomainDataset(X, y, names, labelled, data.task, feature_names=data.feature_names)
