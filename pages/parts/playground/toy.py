"""The playground's problems, and the two models' regions as they form."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from pages.parts.common import controls, drawing, live
from pages.parts.runtime import jobs, state
from pages.parts.runtime.lanes import TRAINING
from pages.parts.runtime.work import Work
from pages.parts.vectors.models import Models, Recipe, train
from zsda_core import metrics
from zsda_core.datasets import synthetic
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments import few_labels
from zsda_core.experiments.split import Split
from zsda_core.figures import style
from zsda_core.figures.parts import Chart, Part, Player, Text
from zsda_core.figures.regions import Canvas
from zsda_core.inspection import playground
from zsda_core.inspection.playground import DRAWN
from zsda_core.registry import METHODS
from zsda_core.views.cache import figure, key_of, shared
from zsda_core.views.map_view import spaced_epochs
from zsda_core.views.phrases import method_label
from zsda_core.words import counted

EPOCHS = 100
MOST_DABS = 200
MOST_LABELS = 10
VECTORS, WITH_LABELS, CAPLS, OTHERS = (
    "Domain vectors",
    "With a few labels",
    "CAPLS",
    "Other methods",
)
_CLASSIC = (
    "coral",
    "centred",
    "subspace-alignment",
    "optimal-transport",
    "importance-weighting",
    "label-shift",
    "dann",
    "boosting",
    "linear",
)
_DRAWING = Work("drawing")
Dab = tuple[float, float, int]


@dataclass(frozen=True)
class Problem:
    """A family of domains and the one held out. The names are those of the page's link."""

    shape: str = "moons"
    shift: str = "rotation"
    size: float = 1.0
    noise: float = 0.1
    domains: int = 7
    held: str = "2"
    seed: int = 0
    dabs: tuple[Dab, ...] = ()

    @property
    def family(self) -> DomainDataset:
        return _family(self.shape, self.shift, self.size, self.noise, self.domains, self.seed)

    @property
    def data(self) -> DomainDataset:
        return playground.with_drawing(self.family, self.dabs) if self.dabs else self.family

    @property
    def canvas(self) -> Canvas:
        """Around the family, so that it stays put while points are drawn."""
        return replace(Canvas.around(self.family).squared(), data=self.data)

    @property
    def is_blank(self) -> bool:
        return self.held == DRAWN and not self.dabs


_family = shared(synthetic.shifted_family)


def _parse_dabs(texts: list[str]) -> tuple[Dab, ...]:
    coordinate, label = controls.within(-100.0, 100.0), controls.within(0, 1)
    dabs = json.loads(texts[-1] or "[]")
    if len(dabs) > MOST_DABS:
        raise ValueError(len(dabs))
    return tuple((coordinate([x]), coordinate([y]), label([c])) for x, y, c in dabs)


def _read_dabs() -> tuple[Dab, ...]:
    return _DRAWING.read((), _parse_dabs)


def _write_dabs(dabs: tuple[Dab, ...]) -> None:
    _DRAWING.write([json.dumps(dabs)] if dabs else [])


def _dab(place: live.Point, pen: str) -> None:
    if len(dabs := _read_dabs()) >= MOST_DABS:
        st.toast(f"The drawing is full, with {MOST_DABS} dabs.")
        return
    _write_dabs((*dabs, (round(place[0], 2), round(place[1], 2), int(pen == "1"))))


def pick() -> Problem:
    usual = Problem()
    with st.sidebar:
        shape = controls.choice("Shape", "shape", list(synthetic.SHAPES))
        shift = controls.choice(
            "Kind of shift",
            "shift",
            synthetic.SHIFTS,
            help="What changes from one domain to the next. Under a changed label rule the points "
            "stay, and only their classes change.",
        )
        size = controls.number("Size of the shift", "size", 0.0, 1.0, usual.size, step=0.05)
        noise = controls.number("Noise", "noise", 0.0, 0.4, usual.noise, step=0.02)
        domains = controls.number("Number of domains", "domains", 3, 15, usual.domains)
        held = controls.choice(
            "Held-out domain",
            "held",
            [*map(str, range(1, domains + 1)), DRAWN],
            usual.held,
            format_func=lambda name: "Draw it by hand" if name == DRAWN else name,
        )
        with controls.fold("More settings"):
            seed = controls.seed()
    if released := state.take("dabs", usual.dabs, _parse_dabs):  # a first-release state file's
        _write_dabs(released)
    if held != DRAWN:
        return Problem(shape, shift, size, noise, domains, held, seed)
    _DRAWING.mark_address()
    return Problem(shape, shift, size, noise, domains, held, seed, _read_dabs())


def pick_method() -> str:
    """One of the three that play step by step, or the registry's name of another."""
    kinds = VECTORS, WITH_LABELS, CAPLS, OTHERS
    kind = controls.segments("Method", "toy", kinds, label_visibility="collapsed")
    if kind != OTHERS:
        return kind
    return controls.choice(
        "Other method",
        "classic",
        _CLASSIC,
        format_func=method_label,
        label_visibility="collapsed",
        width=230,
    )


def _pad(problem: Problem) -> go.Figure:
    family, data = problem.family, problem.data
    others = style.sample_rows(np.flatnonzero(family.domain != problem.held), 700)
    rows = np.flatnonzero(data.domain == problem.held)
    dragging = False if problem.held == DRAWN else "zoom"
    return _to_scale(problem.canvas.domains(others, rows)).update_layout(dragmode=dragging)


def _to_scale(plot: go.Figure) -> go.Figure:
    """With one unit on both axes, so that a rotation looks like one."""
    return plot.update_xaxes(constrain="domain").update_yaxes(
        constrain="domain", constraintoward="top", scaleanchor="x"
    )


def show_domains(problem: Problem, height: int) -> None:
    """The held-out points over the sources'. A hand-drawn domain grows by clicks here."""
    label, by_hand = "The held-out domain's points over the sources'", problem.held == DRAWN
    pad = figure(_pad, problem)
    live.chart(pad, "pad", label, height, pen="pen", on_dab=_dab if by_hand else None)
    if by_hand:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls.segments("Click to draw class", "pen", [0, 1])
            st.button("Undo", on_click=_DRAWING.undo)
            st.button("Clear", on_click=_write_dabs, args=((),))


def _snapshots(split: Split, seed: int) -> Iterator[tuple[Models, ...]]:
    """The newest weights, at more epochs early on. A drawing never changes the training."""
    kept: tuple[Models, ...] = ()
    for models in train(split, Recipe(seed=seed, max_epochs=EPOCHS)):
        if models.epochs in spaced_epochs(EPOCHS):
            newest = models.latent.latest(), models.baseline.latest()
            kept = (*kept, Models(*newest, key_of(["newest", models])))
            yield kept


@dataclass(frozen=True)
class Stage:
    """Regions and held-out accuracy, without adaptation and with it, at one epoch or step.

    ``shown`` holds the held-out rows whose labels were used.
    """

    name: str
    regions: tuple[style.Trace, ...]
    accuracies: tuple[float, ...]
    shown: tuple[int, ...] = ()

    @property
    def fingerprint(self) -> str:
        """Within one problem, the name settles the rest."""
        return self.name


def _stage(problem: Problem, name: str, *predictors: Any, unscored: Any = ()) -> Stage:
    data, canvas = problem.data, problem.canvas
    rows = np.setdiff1d(data.rows(problem.held), unscored)
    X, y = data.X[rows], data.y[rows]
    accuracies = [metrics.score(data.task, y, each.predict(X)) or 0.0 for each in predictors]
    return Stage(name, tuple(map(canvas.paint, predictors)), tuple(accuracies))


@shared
def _epoch_stage(problem: Problem, models: Models) -> Stage:
    data = problem.data
    adapted = models.latent.adapt(data.X[data.rows(problem.held)])
    return _stage(problem, f"Epoch {models.epochs}", models.baseline, adapted)


def _capls_stages(problem: Problem) -> Iterator[list[Stage]]:
    steps = playground.lifted_capls(problem.data, problem.held, problem.seed)
    alone = [_stage(problem, f"Step {i}", step) for i, step in enumerate(steps)]
    source_only = alone[0]  # painted once, to stand beside every step
    yield [
        Stage(one.name, source_only.regions + one.regions, source_only.accuracies + one.accuracies)
        for one in alone
    ]


def _classic_stages(problem: Problem, method: str) -> Iterator[list[Stage]]:
    predictors = playground.beside_baseline(method, problem.data, problem.held, problem.seed)
    yield [_stage(problem, method_label(method), *predictors)]


def _train_mixed(split: Split, seed: int) -> Iterator[Models | None]:
    for models in train(split, Recipe.usual("latent-mixed", split, seed)):  # noqa: B007
        yield None
    yield models


@shared
def _label_stages(problem: Problem, models: Models) -> list[Stage]:
    """Both sides get the same labels, and are scored on the points whose labels neither gets."""
    data, found = problem.data, []
    aside = few_labels.set_aside(data, problem.held, MOST_LABELS, problem.seed)
    for count in range(len(aside) + 1):
        predictors = (
            few_labels.predictor_with_labels(model, data, problem.held, aside[:count])
            for model in (models.baseline, models.latent)
        )
        stage = _stage(problem, counted(count, "held-out label"), *predictors, unscored=aside)
        found.append(replace(stage, shown=tuple(aside[:count].tolist())))
    return found


def stages(problem: Problem, method: str) -> tuple[list[Stage], bool]:
    """The stages computed so far, and whether they are all."""
    if method == CAPLS:
        found, done = jobs.run("toy", "Running CAPLS", _capls_stages, problem)
        return found or [], done
    if method in METHODS:
        found, done = jobs.run("toy", "Fitting", _classic_stages, problem, method)
        return found or [], done
    split = Split.of(problem.family, [] if problem.held == DRAWN else [problem.held])
    if method == WITH_LABELS:
        pair, done = jobs.run("toy", "Training", _train_mixed, split, problem.seed, lane=TRAINING)
        return _label_stages(problem, pair) if pair else [], done
    kept, done = jobs.run("toy", "Training", _snapshots, split, problem.seed, lane=TRAINING)
    return [_epoch_stage(problem, models) for models in kept or ()], done


def controls_of(method: str, so_far: list[Stage], start: float | None = None) -> Part:
    """The player or, for a method with a single stage, what it assumes."""
    if method in METHODS:
        return Text(f"What it assumes: {METHODS[method].assumes}")
    form = "held-out accuracy {:.0%} without adaptation, {:.0%} with it"
    if method == WITH_LABELS:
        form = "accuracy on the other points {:.0%} for the plain rival, {:.0%} with a vector"
    captions = [f"{stage.name}: {form.format(*stage.accuracies)}" for stage in so_far]
    count = len(spaced_epochs(EPOCHS)) if method == VECTORS else len(so_far)
    return Player("moment", captions, count, start, interval=250)


def show_player(problem: Problem, method: str, so_far: list[Stage]) -> None:
    drawing.draw([controls_of(method, so_far)], under=[replace(problem, dabs=()), method])


def _regions(problem: Problem, method: str, so_far: list[Stage], side: int) -> go.Figure:
    regions, rows = [stage.regions[side] for stage in so_far], problem.data.rows(problem.held)
    ringed = [stage.shown for stage in so_far] if method == WITH_LABELS else []
    return _to_scale(problem.canvas.figure(regions, rows, ringed=ringed))


def titles(method: str) -> tuple[str, str]:
    """Of the side without adaptation, and of that with it."""
    if method in METHODS:
        return method_label(METHODS[method].baseline or method), method_label(method)
    return {
        VECTORS: ("Baseline", "With its domain vector"),
        WITH_LABELS: ("Plain rival, given the ringed labels", "Mixed model, given the same"),
        CAPLS: ("Source only", "CAPLS"),
    }[method]


def regions(
    problem: Problem, method: str, so_far: list[Stage], side: int, height: int
) -> list[Part]:
    """The regions without adaptation (``side`` 0) or with it (1), under the held-out points."""
    title, picture = titles(method)[side], figure(_regions, problem, method, so_far, side)
    chart = Chart(picture, f"regions-{side}", f"Decision regions: {title}", height, player="moment")
    return [Text(f"**{title}**"), chart]
