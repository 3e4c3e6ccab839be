"""A CAPLS run as it unfolds, with an aligned layout of each step; and branches from one."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import joblib
import numpy as np

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import features_for
from zsda_core.experiments.exports import target_places
from zsda_core.experiments.scripts import report_line
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.inspection.capls_history import History
from zsda_core.inspection.layouts import Cloud, Drawn, LayOut, Layout, aligned_layout
from zsda_core.methods.protocols import SteppedModel
from zsda_core.registry import baseline_settings
from zsda_core.subspace.recognition import Subspace, distances

PHASES = ("select", "refit", "relabel")

_PLACES_SCRIPT = """
from zsda_core.experiments.exports import target_places

place = target_places(data, targets)  # from a row's (domain, id) to its place in the target"""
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
        if self.subspace < self.selection:
            return "select"
        if self.labels < self.subspace:
            return "refit"
        return "relabel"


def moments(n_steps: int, phases: bool = False) -> list[Moment]:
    """The end of every step or, after step 0, of every phase."""
    found = [Moment(0, 0, 0)]
    for t in range(1, n_steps):
        if phases:
            found.append(Moment(selection=t, subspace=t - 1, labels=t - 1))
            found.append(Moment(selection=t, subspace=t, labels=t - 1))
        found.append(Moment(selection=t, subspace=t, labels=t))
    return found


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

    def script(self, split: Split) -> str:
        """Lines that take this branch at the end of the run's exported script."""
        names = list(target_places(split.data, split.targets))
        arguments = {name: repr(value) for name, value in self.arguments.items()}
        # Rows whose ids repeat can be told apart only by their place.
        by_name = (self.corrections or self.banned) and len(names) == len(split.target_rows)
        if by_name:
            corrections = [f"place[{names[i]!r}]: {to!r}" for i, to in self.corrections.items()]
            arguments["corrections"] = f"{{{', '.join(corrections)}}}"
            arguments["banned"] = f"[{', '.join(f'place[{names[i]!r}]' for i in self.banned)}]"
        keywords = ", ".join(f"{name}={text}" for name, text in arguments.items())
        script = _BRANCH_SCRIPT.format(
            arguments=keywords, report=report_line("branch", split.scored)
        )
        return _PLACES_SCRIPT + script if by_name else script


@dataclass(frozen=True, eq=False)
class Recording:
    """A run so far. ``layouts`` flatten the ``drawn`` rows at each step. It holds no features.

    ``baseline`` has the scores of source-only SLPP: step 0's, unless this is a variant.
    """

    model: SteppedModel
    history: History
    drawn: Drawn
    layouts: tuple[Layout, ...]
    baseline: dict[str, float | None]

    @property
    def n_steps(self) -> int:
        """The number of steps, step 0 included, once the run is over."""
        return self.model.n_iter + 1

    @property
    def last_fork(self) -> int:
        """The last step after which a branch still has a step to differ in."""
        return self.n_steps - 2

    @cached_property
    def fingerprint(self) -> str:
        arrays = [getattr(self.history, part.name) for part in fields(self.history)]
        run = [self.model.get_params(), self.model.branched_at_, self.drawn, arrays]
        return str(joblib.hash([*run, self.layouts[-1].fingerprint]))


def record(trial: Trial, drawn: Drawn, lay_out: LayOut = aligned_layout) -> Iterator[Recording]:
    """Fit a method that has steps, yielding the run so far after each."""
    split, fits = trial.split, trial.iter_fit()
    source_only = model = next(fits)
    if trial.name != "capls":
        settings = baseline_settings(model, "slpp", split.data.task)
        source_only = Trial.of("slpp", split, params=settings).fit()
    run = _caught_up(model, split, drawn, (), trial.evaluate(source_only).scores, lay_out)
    yield run
    for _ in fits:
        run = _caught_up(model, split, drawn, run.layouts, run.baseline, lay_out)
        yield run


def record_branch(
    trunk: Recording, branch: Branch, split: Split, lay_out: LayOut = aligned_layout
) -> Iterator[Recording]:
    """As ``record``, for a branch from ``trunk``, which was recorded on this same split."""
    given = Trial.of(trunk.model, split).fit_arguments(trunk.model)
    model, steps = trunk.model.iter_branch(
        given["X"], given["y"], given["sample_domain"], **branch.arguments
    )
    layouts = trunk.layouts[: branch.step + 1]
    for _ in steps:
        run = _caught_up(model, split, trunk.drawn, layouts, trunk.baseline, lay_out)
        layouts = run.layouts
        yield run


def replay(model: SteppedModel, split: Split, drawn: Drawn, lay_out: LayOut) -> Recording:
    """The recording of a model that is already fitted on ``split``."""
    own, X = model.steps_[-1].pseudo_labels, features_for(model, split.data, split.target_rows)
    # Rounding may turn a near tie, so a few rows may get another label than in the fit.
    if len(own) != len(X) or np.mean(own == model.predict(X)) <= 0.9:
        raise ValueError("This model was fitted for another target. Name the one that it had.")
    run = _caught_up(model, split, drawn, (), {}, lay_out)
    return replace(run, baseline=run.history.progress.iloc[0].to_dict())


def _caught_up(
    model: SteppedModel,
    split: Split,
    drawn: Drawn,
    layouts: tuple[Layout, ...],
    baseline: dict[str, float | None],
    lay_out: LayOut,
) -> Recording:
    """A recording of ``model`` as it is now. ``layouts`` are those of its earlier steps."""
    X = split.data.X[drawn.rows]
    for step in model.steps_[len(layouts) :]:
        cloud = Cloud(step.transform(X), step.class_means)
        layouts = (*layouts, lay_out(cloud, layouts[-1] if layouts else None))
    history = History.of(model, split.data, split.targets)
    return Recording(copy.copy(model), history, drawn, layouts, baseline)


def nearest_sources(
    subspace: Subspace, data: DomainDataset, rows: np.ndarray, source_rows: np.ndarray, count: int
) -> np.ndarray:
    """For each of ``rows``, its ``count`` nearest ``source_rows`` in ``subspace``."""
    gaps = distances(subspace.transform(data.X[rows]), subspace.transform(data.X[source_rows]))
    nearest: np.ndarray = source_rows[np.argsort(gaps, axis=1, kind="stable")[:, :count]]
    return nearest
