"""The rows before and after SLPP, side by side."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from zsda_core.experiments.split import Split
from zsda_core.figures import fitted_subspace
from zsda_core.figures.clouds import drawn_rows
from zsda_core.figures.parts import Caption, Chart, Columns, Finding, Part, Player, Strip, Text
from zsda_core.inspection.layouts import Drawn, Layout, principal_layout, turned_like
from zsda_core.inspection.slpp_effect import BeforeAfter, before_and_after, cloud_in
from zsda_core.inspection.tsne import OTHER_SPACE
from zsda_core.methods.protocols import SubspaceModel
from zsda_core.views.cache import figure, hover_images, key_of, shared
from zsda_core.views.link import Link
from zsda_core.views.phrases import accuracy_text, interval_remark
from zsda_core.views.running import Runner, at_once
from zsda_core.views.subspace.flattening import PAIR, PCA, Flattening, sampling_note, what_is_hidden
from zsda_core.views.subspace.settings import SubspaceSettings
from zsda_core.words import percent

_GLIDE_MILLISECONDS = 1200


@dataclass(frozen=True, eq=False)
class Pictures:
    """A fit, and the ``layouts`` of its drawn rows on each side: "before" and "after"."""

    fingerprint: object
    fit: BeforeAfter
    drawn: Drawn
    layouts: dict[str, Layout]
    flattening: Flattening

    @property
    def model(self) -> SubspaceModel:
        return self.fit.model


@shared
def _fit(split: Split, params: dict[str, Any]) -> BeforeAfter:
    return before_and_after(split.data, split.targets, split.sources, **params)


def _fitting(split: Split, params: dict[str, Any]) -> Iterator[int]:
    yield _fit(split, params).model.n_components_


def with_flattening(settings: SubspaceSettings, link: Link, run: Runner) -> SubspaceSettings:
    """Its options depend on how many dimensions the data allow, and so on the fit."""
    split, params = settings.domains.split, settings.slpp.params
    n_eigenvectors = run("subspace-fit", "Fitting SLPP", _fitting, split, params)
    return replace(settings, flattening=Flattening.read(link, n_eigenvectors, settings.seed))


def _laying_out(
    split: Split, params: dict[str, Any], way: Flattening, with_target: bool
) -> Iterator[Pictures]:
    fit = _fit(split, params)
    drawn = drawn_rows(split, split.target_rows if with_target else np.arange(0))
    X = split.data.X[drawn.rows]
    features, subspace = cloud_in(fit.before, X), cloud_in(fit.model.subspace_, X)
    if way.flat == PAIR:  # the features have no eigenvectors
        before, after = principal_layout(features), way.lay_out(subspace)
    elif way.flat == PCA:
        before = principal_layout(features)
        after = turned_like(principal_layout(subspace), before)
    else:
        before = way.lay_out(features)
        after = way.lay_out(subspace, before, OTHER_SPACE)
    key = key_of([split, params, way, with_target])
    yield Pictures(key, fit, drawn, {"before": before, "after": after}, way)


def laid_out(settings: SubspaceSettings, run: Runner) -> Pictures:
    """For settings ``with_flattening``."""
    split, way = settings.domains.split, settings.flattening
    assert way is not None
    doing, with_target = f"Drawing by {way.flat}", settings.shown == "all"
    return run("subspace", doing, _laying_out, split, settings.slpp.params, way, with_target)


def finding(pictures: Pictures) -> Finding:
    before, after = (pictures.fit.scores.loc[side] for side in ("before", "after"))
    if np.isnan(after["accuracy"]):
        old, new = before["source_accuracy"], after["source_accuracy"]
        change = f"the sources' accuracy from **{old:.1%}** to **{new:.1%}**."
    else:
        change = f"the target's accuracy from {accuracy_text(before)} to {accuracy_text(after)}."
        change += interval_remark(pictures.fit.after)
    return Finding(
        f"From the source labels alone, SLPP takes {change}",
        "The accuracy of giving each row the class whose mean is nearest, in all the dimensions. "
        "Balanced accuracy is the mean over classes. The source rows are those that were fitted "
        "on, so their score flatters.",
    )


def _picture(split: Split, pictures: Pictures, side: str, by_domain: bool) -> go.Figure:
    layouts, titles = pictures.layouts, pictures.flattening.axis_titles
    if titles and side == "before":
        titles = ["principal component 1", "component 2"]
    start = layouts["before"] if side == "after" and not titles else None
    return fitted_subspace.rows_and_means(
        split.data, pictures.drawn, layouts[side], pictures.model.classes_, by_domain, titles, start
    )


def _caption(pictures: Pictures, side: str) -> str:
    scores = pictures.fit.scores.loc[side]
    target = "" if np.isnan(scores["accuracy"]) else f"target {percent(scores['accuracy'])}, "
    return f"{side.capitalize()} SLPP: {target}sources {percent(scores['source_accuracy'])}"


def parts(settings: SubspaceSettings, pictures: Pictures, height: int = 440) -> list[Part]:
    """Both charts. A player moves the right one's rows from their places in the left one."""
    split, drawn, way = settings.domains.split, pictures.drawn, pictures.flattening
    widths = {"before": split.data.X.shape[1], "after": pictures.model.n_components_}
    sheet = hover_images(split.data, drawn.rows)
    columns: list[list[Part]] = []
    for side, layout in pictures.layouts.items():
        above: Part = Text(_caption(pictures, side))
        below: Part = Text(what_is_hidden(layout, drawn, widths[side]), small=True)
        if side == "after" and way.flat != PAIR:
            captions = [_caption(pictures, each) for each in pictures.layouts]
            above = Player("side", captions, start=1, interval=_GLIDE_MILLISECONDS + 300)
            lines = [what_is_hidden(pictures.layouts[each], drawn, widths[each]) for each in widths]
            below = Caption("side", lines)
        picture = figure(_picture, split, pictures, side, settings.paint == "domain")
        label = f"The rows {side} SLPP"
        chart = Chart(picture, side, label, height, str(way), "side", sheet, _GLIDE_MILLISECONDS)
        columns.append([Strip(side, [above]), chart, below])
    return [Columns(columns), sampling_note(split, drawn)]


def standalone(link: Link) -> list[Part]:
    """The view for the static site."""
    settings = with_flattening(SubspaceSettings.read(link), link, at_once)
    pictures = laid_out(settings, at_once)
    return [finding(pictures), *parts(settings, pictures)]
