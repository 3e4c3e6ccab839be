"""One trial of the zero-shot condition on a page: the method, its baseline and its picture."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from pages.parts.common.text import finding
from pages.parts.runtime import jobs
from pages.parts.subspace import flat
from zsda_core.experiments.known_classes import ZeroShotResult
from zsda_core.experiments.split import Split
from zsda_core.experiments.zero_shot import run_zero_shot
from zsda_core.figures import unseen
from zsda_core.figures.clouds import drawn_rows
from zsda_core.inspection.flat_views import Drawn, View
from zsda_core.inspection.separability import cloud_in, space_of
from zsda_core.registry import METHODS
from zsda_core.views.cache import key_of, shared
from zsda_core.views.phrases import plain
from zsda_core.words import percent


@dataclass(frozen=True, eq=False)
class Shown:
    """``results`` are by method label: the method's, and then any baseline's."""

    fingerprint: object
    results: dict[str, ZeroShotResult]
    drawn: Drawn
    view: View
    width: int
    flattening: flat.Flattening

    @property
    def result(self) -> ZeroShotResult:
        return next(iter(self.results.values()))

    @property
    def model(self) -> Any:
        return self.result.model


@shared
def _fit(split: Split, method: str, params: dict[str, Any]) -> ZeroShotResult:
    return run_zero_shot(method, split.data, split.targets, split.sources, **params)


@shared
def _yardstick(split: Split, method: str, params: dict[str, Any]) -> ZeroShotResult:
    """The scores alone, since a nearest-neighbour model is a copy of the data."""
    return replace(
        run_zero_shot(method, split.data, split.targets, split.sources, **params), model=None
    )


def _fitting(split: Split, method: str, params: dict[str, Any]) -> Iterator[int]:
    model = _fit(split, method, params).model
    yield model.n_components_ if "subspace" in METHODS[method].offers else 0


def n_axes(split: Split, method: str, params: dict[str, Any]) -> int:
    """The dimensions of the method's subspace, or 0. The page ends here until it is fitted."""
    doing = f"Fitting {METHODS[method].label}"
    return jobs.result("unseen-fit", doing, _fitting, split, method, params)


def fit_and_draw(
    split: Split, method: str, params: dict[str, Any], way: flat.Flattening
) -> Iterator[Shown]:
    result = _fit(split, method, params)
    results = {METHODS[method].label: result}
    if baseline := METHODS[method].baseline:
        taken = {"known", "preprocessing"} & {"known", *METHODS[baseline].settings(split.data.task)}
        same = {name: value for name, value in params.items() if name in taken}
        results[METHODS[baseline].label] = _yardstick(split, baseline, same)
    drawn = drawn_rows(split, result.test_rows)
    taught = np.concatenate([split.source_rows, result.labelled_rows])
    cloud = cloud_in(space_of(result.model, split.data, taught), split.data.X[drawn.rows])
    key = key_of([split, method, params, way])
    yield Shown(key, results, drawn, way.view(cloud), cloud.points.shape[1], way)


def run(split: Split, method: str, params: dict[str, Any], way: flat.Flattening) -> Shown:
    """``params`` hold ``known``. The page ends here until the result is in."""
    return jobs.result("unseen", f"Drawing by {way.kind}", fit_and_draw, split, method, params, way)


def projection(split: Split, found: Shown, by_verdict: bool) -> go.Figure:
    parts = (found.result, found.drawn, found.view, by_verdict, found.flattening.titles)
    return unseen.projection(split.data, *parts)


def class_accuracies(found: Shown) -> go.Figure:
    return unseen.class_accuracies(found.results)


def mistakes(split: Split, found: Shown) -> go.Figure:
    return unseen.mistakes(split.data, found.result)


def lead(found: Shown) -> None:
    result, (name, *others) = found.result, found.results
    n_known, n_classes = len(result.known), len(result.model.classes_)
    if n_known == n_classes:
        finding("Every class has target labels, so none is unseen.")
        return
    sentence = (
        f"With target labels for {n_known} of {n_classes} classes, {plain(name)} gets "
        f"**{percent(result.unseen_accuracy)}** of the other classes right"
    )
    for other in others:
        sentence += f", and {plain(other)} **{percent(found.results[other].unseen_accuracy)}**"
    finding(f"{sentence}.")


def scores(found: Shown) -> None:
    lines = ["| Accuracy | known | unseen | harmonic mean |", "| - | -: | -: | -: |"]
    lines += [
        f"| {plain(name)} | {percent(result.known_accuracy)} | {percent(result.unseen_accuracy)} "
        f"| **{percent(result.harmonic_mean)}** |"
        for name, result in found.results.items()
    ]
    st.markdown("\n".join(lines))
    name, *others = found.results
    for other in others:
        if found.results[other].harmonic_mean > found.result.harmonic_mean:
            st.caption(f"On these data, {plain(name)} does not beat {plain(other)}.")
