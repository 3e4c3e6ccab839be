"""The rows before and after SLPP, side by side."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from pages.parts.common import live
from pages.parts.common.text import PageEndError
from pages.parts.runtime import jobs
from pages.parts.runtime.cache import figure, shared
from pages.parts.subspace import flat
from pages.parts.subspace.common import drawn_rows, note_sampling, percent
from zsda_core.experiments.split import Split
from zsda_core.figures import spaces
from zsda_core.inspection.spaces import BeforeAfter, before_and_after, cloud_in
from zsda_core.inspection.views import Drawn, View, turned_like

_MOST_TARGET_POINTS = 500
_PRINCIPAL = ["principal component 1", "component 2"]


class Pictured(NamedTuple):
    fit: BeforeAfter
    drawn: Drawn
    views: dict[str, View]
    flattening: flat.Flattening


@shared
def _fit(split: Split, params: dict[str, Any]) -> BeforeAfter:
    return before_and_after(split.data, split.targets, split.sources, **params)


def _picture(
    split: Split, params: dict[str, Any], way: flat.Flattening, with_target: bool
) -> Iterator[Pictured]:
    target = split.target_rows if with_target else np.arange(0)
    fit, drawn = _fit(split, params), drawn_rows(split, target, _MOST_TARGET_POINTS)
    X = split.data.X[drawn.rows]
    before = way.without_eigenvectors.view(cloud_in(fit.before, X))
    after = way.view(cloud_in(fit.after, X))
    after = after if way.kind == flat.PAIR else turned_like(after, before)
    yield Pictured(fit, drawn, {"before": before, "after": after}, way)


def run(
    split: Split, flattening: flat.Flattening | None = None, with_target: bool = True, **params: Any
) -> Pictured:
    """Source-only SLPP and both views. The page ends here until they are in."""
    way, in_order = flattening or flat.Flattening(), dict(sorted(params.items()))
    doing = f"Fitting SLPP and drawing by {way.kind}"
    pictured, _ = jobs.run(
        "subspace", doing, _picture, split, in_order, way, with_target, lane=way.lane
    )
    if pictured is None:
        raise PageEndError
    return pictured


def show(split: Split, pictured: Pictured, by_domain: bool = False, height: int = 400) -> None:
    """Both charts, each under its scores and over a word on what it hides."""
    fit, drawn, views, way = pictured
    widths = {"before": split.data.X.shape[1], "after": fit.model.n_components_}
    sheet = live.hover_images(split.data, drawn.rows)
    for column, (side, view) in zip(st.columns(2), views.items(), strict=True):
        titles = way.titles if side == "after" or not way.titles else _PRINCIPAL
        arguments = (split.data, drawn, view, fit.model.classes_, by_domain, titles)
        with column:
            _heading(side, *fit.scores.loc[side])
            drawing = figure(spaces.rows_and_means, *arguments)
            live.chart(drawing, side, f"The rows {side} SLPP", height, str(way), sheet=sheet)
            st.caption(flat.hides(view, widths[side]) + flat.advice(view))
    note_sampling(split, drawn)


def _heading(side: str, source: float, target: float, balanced: float) -> None:
    held_out = f"**target {percent(target)}** (balanced {percent(balanced)}), "
    st.markdown(
        f"**{side.capitalize()} SLPP**: {'' if np.isnan(target) else held_out}"
        f"sources {percent(source)}",
        help="The accuracy of giving each row the class whose mean is nearest, in all the "
        "dimensions. Balanced accuracy is the mean over classes. The source rows are those that "
        "were fitted on, so their score flatters.",
    )
