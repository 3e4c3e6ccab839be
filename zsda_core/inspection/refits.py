"""Is a map real? It should come back under other seeds, and go when the domains are shuffled."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import pdist

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.methods.protocols import VectorModel

LOW_AGREEMENT = 0.7
_MOST_COMPARED = 1000  # sources, whose pairs are half a million


@dataclass(frozen=True, eq=False)
class Refits:
    """Fitted models by their seed, and then the ``control``, which was fitted on ``shuffled``."""

    by_seed: dict[int, VectorModel]
    shuffled: Split
    control: VectorModel | None = None


def iter_refits(trial: Trial) -> Iterator[Refits]:
    """Fit under the next two seeds, and then the control. Yields what is done after each epoch."""
    sources = trial.split.sources
    done = Refits({}, Split(with_shuffled_domains(trial.data, sources), (), sources))
    for seed in (trial.seed + 1, trial.seed + 2):
        for model in replace(trial, seed=seed).iter_fit():  # noqa: B007  (the last is kept)
            yield done
        done = replace(done, by_seed=done.by_seed | {seed: model})
    for model in replace(trial, split=done.shuffled).iter_fit():  # noqa: B007
        yield done
    yield replace(done, control=model)


def agreement(model: VectorModel, refits: Sequence[VectorModel]) -> float | None:
    """The lowest correlation between the model's source-to-source distances and a refit's.

    Distances do not change when a map is turned or mirrored. None with under four sources.
    """
    some = slice(None, None, math.ceil(len(model.source_domains_) / _MOST_COMPARED))
    own, *others = (pdist(each.source_posterior_.mean[some]) for each in (model, *refits))
    if len(model.source_domains_) < 4:
        return None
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
    return DomainDataset(
        data.X[rows],
        data.y[rows],
        names,
        data.labelled[rows],
        data.task,
        feature_names=data.feature_names,
    )
