"""How the sources are held out, so that each fold's task is as hard as the target's."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.advice.periods import order_of, times_of
from zsda_core.experiments.split import Split

MOST_FOLDS = 4


@dataclass(frozen=True)
class Folds:
    """Splits of the sources alone.

    Attributes
    ----------
    kind : str
        "domains" holds out each source once, and so does "between", for a target that lies among
        the sources in time. "forward" and "backward" hold out periods beyond those that are
        learned from. "rows" holds out parts of the only source.
    steps, wanted : tuple of int
        How many periods beyond its sources each fold predicts, and how many the targets lie.
    """

    splits: list[Split]
    kind: Literal["domains", "between", "forward", "backward", "rows"]
    steps: tuple[int, ...] = ()
    wanted: tuple[int, ...] = ()


def folds_for(split: Split, ordered: bool | None = None) -> Folds:
    """``ordered`` says whether the domains follow one another. By default, their names do."""
    if len(split.sources) == 1:
        return Folds(_random_parts(split).folds(MOST_FOLDS), "rows")
    if (times := _times(split, ordered)) is None:
        return Folds(split.folds(MOST_FOLDS), "domains")
    sources, targets = times[list(split.sources)], times[list(split.targets)]
    if targets.empty or targets.max() > sources.max():
        return _beyond(split.data, sources, targets, "forward")
    if targets.min() < sources.min():
        return _beyond(split.data, -sources, -targets, "backward")
    return Folds(split.folds(MOST_FOLDS), "between")


def _times(split: Split, ordered: bool | None) -> pd.Series | None:
    if ordered is False:
        return None
    data, used = split.data, {*split.sources, *split.targets}
    names = [name for name in data.domain_names if name in used]
    column = data.encoder.earlier.roles.get("domain_column") if data.encoder else None
    times = times_of(names, column or "")
    if times is None and ordered:
        times = order_of(names)
    return None if times is None else pd.Series(times, names)


def _beyond(
    data: DomainDataset,
    sources: pd.Series,
    targets: pd.Series,
    kind: Literal["forward", "backward"],
) -> Folds:
    """Each fold stops at one of the latest sources, and predicts as far on as the targets lie."""
    sources = sources.sort_values()
    distances = (targets[targets > sources.max()] - sources.max()) / sources.diff().median()
    wanted = sorted({max(1, round(distance)) for distance in distances}) or [1]
    # No further than leaves two folds, since one alone gives no range.
    names = list(sources.index)
    steps = sorted({min(step, max(1, len(names) - 2)) for step in wanted})
    splits = [
        Split(data, tuple(names[last + step] for step in steps), tuple(names[: last + 1]))
        for last in range(len(names) - steps[-1])[-MOST_FOLDS:]
    ]
    return Folds(splits, kind, tuple(steps), tuple(wanted))


def _random_parts(split: Split) -> Split:
    """The one source, cut into parts that stand in for domains. A group stays in one part."""
    data, rows = split.data, split.source_rows
    groups = None if data.groups is None else data.groups[rows]
    unit, distinct = pd.factorize(rows if groups is None else groups, use_na_sentinel=False)
    if len(distinct) < 2 * MOST_FOLDS:
        raise ValueError(
            f"The one source has too few labelled rows or groups ({len(distinct)}) to compare "
            "methods on. To judge a method at a new site takes two labelled domains or more."
        )
    part = np.random.default_rng(0).permutation(len(distinct))[unit] % MOST_FOLDS
    return Split.of(DomainDataset(data.X[rows], data.y[rows], part, task=data.task, groups=groups))
