"""The Unseen classes page: one trial of the zero-shot condition, beside its baseline."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import plotly.graph_objects as go

from zsda_core.experiments.known_classes import ZeroShotResult, random_known_classes
from zsda_core.experiments.split import Split
from zsda_core.experiments.zero_shot import run_zero_shot
from zsda_core.figures import unseen as figures
from zsda_core.figures.clouds import drawn_rows
from zsda_core.figures.parts import Chart, Finding, Part, Text
from zsda_core.inspection.layouts import Drawn, Layout
from zsda_core.inspection.slpp_effect import cloud_in, space_of
from zsda_core.methods.protocols import Model, has_subspace
from zsda_core.registry import METHODS, baseline_settings
from zsda_core.views.cache import figure, hover_images, key_of, shared
from zsda_core.views.link import Link
from zsda_core.views.phrases import method_label, plain
from zsda_core.views.running import Runner
from zsda_core.views.settings import Settings, UnsuitedError
from zsda_core.views.split_choice import SplitChoice
from zsda_core.views.subspace.flattening import Flattening, what_is_hidden
from zsda_core.views.subspace.slpp_choice import SlppChoice, read_domains
from zsda_core.words import percent, sampled


@dataclass(frozen=True)
class UnseenSettings(Settings):
    """``learner`` is the method, and ``mark`` what the colours stand for."""

    page = "unseen"

    domains: SplitChoice
    learner: str
    slpp: SlppChoice
    seed: int
    known: tuple[str, ...]
    mark: str
    unseen_tab: str
    flattening: Flattening | None = None

    @classmethod
    def read(cls, link: Link) -> Self:
        why = "This page learns from some of a target's labels, and there is none."
        domains = read_domains(link, why)
        split, data = domains.split, domains.split.data
        if not split.scored or data.classes is None:
            raise UnsuitedError(
                "This page needs target labels, both to learn from and to score, and the held-out "
                "domains have none. The CAPLS page works without them."
            )
        suited = [
            name
            for name, entry in METHODS.items()
            if entry.sees == "some labels" and entry.supports(data.task)
        ]
        learner, seed = link.choice("learner", suited), link.seed()
        classes = [str(label) for label in data.classes]
        at_random = [str(label) for label in random_known_classes(data, None, seed, split.sources)]
        return cls(
            domains,
            learner,
            SlppChoice.read(link, data, "subspace" in METHODS[learner].offers),
            seed,
            link.choices("known", classes, at_random, under=(data, seed)),
            link.choice("mark", ["class", "right or wrong"]),
            link.choice("unseen-tab", ["By class", "Confusion", "Take away"]),
        )

    @property
    def params(self) -> dict[str, Any]:
        """The known classes, and those of the settings that the method has."""
        names = METHODS[self.learner].settings("classification")
        chosen = {name: value for name, value in self.slpp.params.items() if value is not None}
        return {"known": sorted(self.known)} | {n: v for n, v in chosen.items() if n in names}


@dataclass(frozen=True, eq=False)
class Outcome:
    """``results`` are by label: the method's, then any baseline's. ``classes`` are the model's."""

    fingerprint: object
    model: Model
    classes: np.ndarray
    results: dict[str, ZeroShotResult]
    drawn: Drawn
    layout: Layout
    flattening: Flattening

    @property
    def result(self) -> ZeroShotResult:
        return next(iter(self.results.values()))


@shared
def _fit(split: Split, method: str, params: dict[str, Any]) -> ZeroShotResult:
    return run_zero_shot(method, split.data, split.targets, split.sources, **params)


@shared
def _scores_only(split: Split, method: str, params: dict[str, Any]) -> ZeroShotResult:
    """The cache is spared the model, since a nearest-neighbour one is a copy of the data."""
    result = run_zero_shot(method, split.data, split.targets, split.sources, **params)
    return replace(result, model=None)


def _fitting(split: Split, method: str, params: dict[str, Any]) -> Iterator[int]:
    model = _fit(split, method, params).model
    yield model.n_components_ if has_subspace(model) else 0


def with_flattening(settings: UnseenSettings, link: Link, run: Runner) -> UnseenSettings:
    """Its options depend on the dimensions of the method's subspace, and so on the fit."""
    split, method = settings.domains.split, settings.learner
    doing = f"Fitting {method_label(method)}"
    n_eigenvectors = run("unseen-fit", doing, _fitting, split, method, settings.params)
    return replace(settings, flattening=Flattening.read(link, n_eigenvectors, settings.seed))


def _laying_out(
    split: Split, method: str, params: dict[str, Any], way: Flattening
) -> Iterator[Outcome]:
    data, result = split.data, _fit(split, method, params)
    model, results = result.model, {method_label(method): result}
    assert model is not None
    if baseline := METHODS[method].baseline:
        same = baseline_settings(model, baseline, data.task) | {"known": params["known"]}
        results[method_label(baseline)] = _scores_only(split, baseline, same)
    drawn = drawn_rows(split, result.test_rows)
    taught = np.concatenate([split.source_rows, result.labelled_rows])
    layout = way.lay_out(cloud_in(space_of(model, data, taught), data.X[drawn.rows]))
    key = key_of([split, method, params, way])
    yield Outcome(key, model, np.unique(data.y[taught]), results, drawn, layout, way)


def laid_out(settings: UnseenSettings, run: Runner) -> Outcome:
    """For settings ``with_flattening``."""
    split, way = settings.domains.split, settings.flattening
    assert way is not None
    doing = f"Drawing by {way.flat}"
    return run("unseen", doing, _laying_out, split, settings.learner, settings.params, way)


def finding(outcome: Outcome) -> Finding:
    result, (name, *others) = outcome.result, outcome.results
    n_known, n_classes = len(result.known), len(outcome.classes)
    if n_known == n_classes:
        return Finding("Every class has target labels, so none is unseen.")
    sentence = (
        f"With target labels for {n_known} of {n_classes} classes, {plain(name)} gets "
        f"**{percent(result.unseen_accuracy)}** of the other classes right"
    )
    for other in others:
        sentence += f", and {plain(other)} **{percent(outcome.results[other].unseen_accuracy)}**"
    return Finding(f"{sentence}.")


def _projection(outcome: Outcome, by_verdict: bool) -> go.Figure:
    titles = outcome.flattening.axis_titles
    return figures.projection(
        outcome.result, outcome.classes, outcome.drawn, outcome.layout, by_verdict, titles
    )


def picture(settings: UnseenSettings, outcome: Outcome) -> list[Part]:
    split, model, drawn = settings.domains.split, outcome.model, outcome.drawn
    if has_subspace(model):
        hidden = what_is_hidden(outcome.layout, drawn, model.n_components_)
    else:
        hidden = "This method has no subspace, so these are the features. "
        hidden += what_is_hidden(outcome.layout, drawn, split.data.X.shape[1])
    rows = figure(_projection, outcome, settings.mark == "right or wrong")
    label = "The test rows among the sources, with the unseen classes marked"
    sheet = hover_images(split.data, drawn.rows)
    n_rows = len(split.source_rows) + len(outcome.result.test_rows)
    return [
        Chart(rows, "projection", label, 460, str(outcome.flattening), sheet=sheet),
        Text(hidden, small=True),
        Text(sampled(len(drawn.rows), n_rows), small=True),
    ]


def scores(outcome: Outcome) -> list[Part]:
    lines = ["| Accuracy | known | unseen | harmonic mean |", "| - | -: | -: | -: |"]
    lines += [
        f"| {plain(name)} | {percent(result.known_accuracy)} | {percent(result.unseen_accuracy)} "
        f"| **{percent(result.harmonic_mean)}** |"
        for name, result in outcome.results.items()
    ]
    name, *others = outcome.results
    defeats = [
        Text(f"On these data, {plain(name)} does not beat {plain(other)}.", small=True)
        for other in others
        if outcome.results[other].harmonic_mean > outcome.result.harmonic_mean
    ]
    return [Text("\n".join(lines)), *defeats]


@shared
def by_class(outcome: Outcome) -> list[Part]:
    bars = figures.class_accuracies(outcome.results).to_json()
    note = (
        f"Scores are balanced, as means over classes, on the {len(outcome.result.test_rows):,} "
        "rows of the test half. The harmonic mean is high only if both the others are, so it needs "
        "classes of both kinds."
    )
    return [Chart(bars, "classes", "Accuracy on each class", 270), Text(note, small=True)]


@shared
def confusion(outcome: Outcome) -> list[Part]:
    matrix = figures.mistakes(outcome.result, outcome.classes).to_json()
    note = "★ marks an unseen class. Look for its rows in the columns of known classes."
    return [Chart(matrix, "confusion", "The confusion matrix", 330), Text(note, small=True)]
