"""The rows before and after SLPP, side by side."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from pages.parts.common import controls, live
from pages.parts.common.text import finding
from pages.parts.runtime import jobs
from pages.parts.subspace import common, flat
from zsda_core.experiments.split import Split
from zsda_core.figures import clouds, fitted_subspace
from zsda_core.figures.clouds import drawn_rows
from zsda_core.figures.parts import Chart, Columns, Part, Player, Strip, Text
from zsda_core.inspection.flat_views import Drawn, View, turned_like
from zsda_core.inspection.neighbours import OTHER_SPACE
from zsda_core.inspection.separability import BeforeAfter, before_and_after, cloud_in
from zsda_core.views.cache import figure, key_of, shared
from zsda_core.views.phrases import accuracy_remark, accuracy_text
from zsda_core.words import percent, sampled

_GLIDE = 1200
_PRINCIPAL = ["principal component 1", "component 2"]


@dataclass(frozen=True, eq=False)
class Pictured:
    fingerprint: object
    fit: BeforeAfter
    drawn: Drawn
    views: dict[str, View]
    flattening: flat.Flattening

    @property
    def model(self) -> Any:
        return self.fit.model


class Look(NamedTuple):
    by_domain: bool
    with_target: bool
    way: flat.Flattening


def pick_params(split: Split) -> tuple[dict[str, Any], int]:
    """The fit's settings, and the layout's seed."""
    with st.sidebar:
        params: dict[str, Any] = {"n_components": common.dimension(split.data)}
        with controls.fold("Advanced"):
            params |= {"preprocessing": common.preprocessing(), "centring": common.centring()}
            return params, controls.seed()


def pick_look(split: Split, n_axes: int, seed: int) -> Look:
    colouring = controls.segments("Colour by", "paint", ["class", "domain"])
    shown = controls.segments("Show", "shown", ["all", "sources"]) if split.targets else "sources"
    return Look(colouring == "domain", shown == "all", flat.choose(n_axes, seed))


@shared
def _fit(split: Split, params: dict[str, Any]) -> BeforeAfter:
    return before_and_after(split.data, split.targets, split.sources, **params)


def _fitting(split: Split, params: dict[str, Any]) -> Iterator[int]:
    yield _fit(split, params).model.n_components_


def n_axes(split: Split, params: dict[str, Any]) -> int:
    """How many of the d dimensions these data allow. The page ends here until that is known."""
    return jobs.result("subspace-fit", "Fitting SLPP", _fitting, split, params)


def fit_and_draw(
    split: Split, params: dict[str, Any], way: flat.Flattening, with_target: bool
) -> Iterator[Pictured]:
    target = split.target_rows if with_target else np.arange(0)
    fit, drawn = _fit(split, params), drawn_rows(split, target)
    X = split.data.X[drawn.rows]
    before = way.without_eigenvectors.view(cloud_in(fit.before, X))
    if way.kind == flat.TSNE:
        after = way.view(cloud_in(fit.after, X), before, OTHER_SPACE)
    else:
        after = way.view(cloud_in(fit.after, X))
    if way.kind == flat.PCA:
        after = turned_like(after, before)
    key = key_of([split, params, way, with_target])
    yield Pictured(key, fit, drawn, {"before": before, "after": after}, way)


def run(split: Split, params: dict[str, Any], look: Look) -> Pictured:
    """Source-only SLPP and both views. The page ends here until they are in."""
    doing = f"Drawing by {look.way.kind}"
    return jobs.result("subspace", doing, fit_and_draw, split, params, look.way, look.with_target)


def summary(pictured: Pictured, split: Split) -> str:
    before, after = (pictured.fit.scores.loc[side] for side in ("before", "after"))
    remark = ""
    if np.isnan(after["accuracy"]):
        who, old, new = "sources'", *(f"**{s['source_accuracy']:.1%}**" for s in (before, after))
    else:
        who = "target's"
        old, new = (accuracy_text(s) for s in (before, after))
        remark = accuracy_remark(after["accuracy"], split)
    return (
        f"From the source labels alone, SLPP takes the {who} accuracy from {old} to {new}.{remark}"
    )


def lead(pictured: Pictured, split: Split) -> None:
    finding(
        summary(pictured, split),
        "The accuracy of giving each row the class whose mean is nearest, in all the dimensions. "
        "Balanced accuracy is the mean over classes. The source rows are those that were fitted "
        "on, so their score flatters.",
    )


def _picture(split: Split, pictured: Pictured, side: str, by_domain: bool) -> go.Figure:
    views, titles = pictured.views, pictured.flattening.titles
    if titles and side == "before":
        titles = _PRINCIPAL
    start = views["before"] if side == "after" and not titles else None
    parts = (pictured.drawn, views[side], pictured.model.classes_, by_domain, titles, start)
    return fitted_subspace.rows_and_means(split.data, *parts)


def _caption(pictured: Pictured, side: str) -> str:
    scores = pictured.fit.scores.loc[side]
    target = "" if np.isnan(scores["accuracy"]) else f"target {percent(scores['accuracy'])}, "
    return f"{side.capitalize()} SLPP: {target}sources {percent(scores['source_accuracy'])}"


def parts(
    split: Split, pictured: Pictured, by_domain: bool = False, height: int = 400
) -> list[Part]:
    """Both charts. A player moves the right one's rows from their places in the left one."""
    drawn, way = pictured.drawn, pictured.flattening
    widths = {"before": split.data.X.shape[1], "after": pictured.model.n_components_}
    sheet = live.hover_images(split.data, drawn.rows)
    columns: list[list[Part]] = []
    for side, view in pictured.views.items():
        above: Part = Text(_caption(pictured, side))
        if side == "after" and not way.titles:
            captions = [_caption(pictured, each) for each in pictured.views]
            above = Player("side", captions, start=1, interval=_GLIDE + 300)
        drawing, label = figure(_picture, split, pictured, side, by_domain), f"The rows {side} SLPP"
        chart = Chart(drawing, side, label, height, str(way), "side", sheet, _GLIDE)
        hidden = Text(clouds.hides(view, drawn, widths[side]), small=True)
        columns.append([Strip(side, [above]), chart, hidden])
    note = sampled(len(drawn.rows), len(split.source_rows) + len(split.target_rows))
    return [Columns(columns), Text(note, small=True)]
