"""A CAPLS run as it unfolds, with an aligned view of each step; and branches from one."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import joblib
import numpy as np

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.experiments.exports import report_line
from zsda_core.experiments.run import evaluate, fit_arguments, fit_method, iter_fit
from zsda_core.inspection.history import History
from zsda_core.inspection.views import Cloud, Drawn, View, aligned_view, principal_view
from zsda_core.registry import make_estimator
from zsda_core.subspace.recognition import distances

PHASES = ("select", "refit", "relabel")

_BRANCH_SCRIPT = """
branch = model.branch(*data.pack(targets, sources), {arguments})
{report}
"""


class Moment(NamedTuple):
    """The steps whose selection, subspace and pseudo-labels are in force at one time."""

    selection: int
    subspace: int
    labels: int

    @property
    def phase(self) -> str:
        """The one of ``PHASES`` that has just ended."""
        return PHASES[self.count(self.selection) - 1]


def moments(n_steps: int, phases: bool = False) -> list[Moment]:
    """The end of every step or, after step 0, of every phase."""
    every = [Moment((i + 2) // 3, (i + 1) // 3, i // 3) for i in range(3 * n_steps - 2)]
    return every if phases else every[::3]


@dataclass(frozen=True)
class Branch:
    """What a branch changes after ``step``, as in ``CAPLS.branch``."""

    step: int
    params: Mapping[str, Any] = field(default_factory=dict)
    corrections: Mapping[int, Any] = field(default_factory=dict)
    banned: Sequence[int] = ()

    @property
    def arguments(self) -> dict[str, Any]:
        edits = {"corrections": dict(self.corrections), "banned": list(self.banned)}
        return {"step": self.step, **{k: v for k, v in edits.items() if v}, **self.params}

    @property
    def fingerprint(self) -> str:
        return repr(self.arguments)

    def script(self, scored: bool = True) -> str:
        """Lines that take this branch at the end of the run's ``repeat_script``."""
        keywords = (f"{name}={value!r}" for name, value in self.arguments.items())
        return _BRANCH_SCRIPT.format(
            arguments=", ".join(keywords), report=report_line("branch", scored)
        )


@dataclass(frozen=True, eq=False)
class Recording:
    """A run so far. ``views`` flatten the ``drawn`` rows at each step. It holds no features.

    ``baseline`` has the scores of source-only SLPP: step 0's, unless this is a variant.
    """

    model: Any
    history: History
    drawn: Drawn
    views: tuple[View, ...]
    baseline: dict[str, float | None]

    @property
    def n_steps(self) -> int:
        """The number of steps, step 0 included, once the run is over."""
        return int(self.model.n_iter) + 1

    @property
    def last_fork(self) -> int:
        """The last step after which a branch still has a step to differ in."""
        return self.n_steps - 2

    @cached_property
    def fingerprint(self) -> str:
        arrays = [getattr(self.history, part.name) for part in fields(self.history)]
        return str(
            joblib.hash([self.model.get_params(), self.model.branched_at_, self.drawn, arrays])
        )


def record(
    method: str, data: DomainDataset, targets: Names, sources: Names, drawn: Drawn, **params: Any
) -> Iterator[Recording]:
    """Fit one of the CAPLS methods, yielding the run so far after each step."""
    model = make_estimator(method, data.task, **params)
    shared = {name: getattr(model, name) for name in ("n_components", "preprocessing", "solver")}
    is_plain = (model.projection, model.labelling) == ("slpp", "nearest")
    steps = iter_fit(model, data, targets, sources)
    first = next(steps)
    source_only = model if is_plain else fit_method("slpp", data, targets, sources, **shared)
    baseline = evaluate(source_only, data, targets).scores
    yield from _follow(model, chain([first], steps), data, targets, drawn, (), baseline)


def record_branch(
    trunk: Recording, branch: Branch, data: DomainDataset, targets: Names, sources: Names
) -> Iterator[Recording]:
    """As ``record``, for a branch from ``trunk``, which was recorded on these same data."""
    given = fit_arguments(trunk.model, data, targets, sources)
    model, steps = trunk.model.iter_branch(
        given["X"], given["y"], given["sample_domain"], **branch.arguments
    )
    views = trunk.views[: branch.step + 1]
    return _follow(model, steps, data, targets, trunk.drawn, views, trunk.baseline)


def _follow(
    model: Any,
    steps: Iterator[Any],
    data: DomainDataset,
    targets: Names,
    drawn: Drawn,
    views: tuple[View, ...],
    baseline: dict[str, float | None],
) -> Iterator[Recording]:
    X = data.X[drawn.rows]
    for step in steps:
        cloud = Cloud(step.transform(X), step.class_means)
        views = (*views, aligned_view(cloud, views[-1]) if views else principal_view(cloud))
        yield Recording(copy.copy(model), History.of(model, data, targets), drawn, views, baseline)


def nearest_sources(
    step: Any, data: DomainDataset, rows: np.ndarray, source_rows: np.ndarray, count: int
) -> np.ndarray:
    """For each of ``rows``, its ``count`` nearest ``source_rows`` in the subspace of ``step``."""
    gaps = distances(step.transform(data.X[rows]), step.transform(data.X[source_rows]))
    nearest: np.ndarray = source_rows[np.argsort(gaps, axis=1, kind="stable")[:, :count]]
    return nearest
