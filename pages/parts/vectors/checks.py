"""Whether the vectors matter, whether the map is real, and why a domain lies where it does."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from pages.parts.common import controls, live
from pages.parts.runtime import jobs
from pages.parts.runtime.lanes import TRAINING
from pages.parts.vectors.models import Recipe
from pages.parts.vectors.view import View
from zsda_core.experiments.split import Split
from zsda_core.figures import domain_map, latent_curves, samples, tables
from zsda_core.inspection import latent_space
from zsda_core.inspection.refits import LOW_AGREEMENT, Refits, agreement, iter_refits
from zsda_core.views.cache import figure
from zsda_core.views.map_view import MAP_LABEL
from zsda_core.views.phrases import plain
from zsda_core.words import score_name

_MOST_BARS, _MOST_SWAPPED = 8, 150


def _score_swaps(view: View) -> Iterator[str | None]:
    atlas, regression = view.atlas.thinned(_MOST_SWAPPED), view.data.task == "regression"
    for scores in latent_space.iter_swap_scores(  # noqa: B007  (the last is the whole table)
        view.models.latent, view.data, atlas.names, atlas.posterior.mean
    ):
        yield None
    form = ".3g" if regression else ".0%"
    yield tables.heat_table(scores, "scored on", "with the vector of", form, regression).to_json()


def swaps(view: View) -> None:
    st.markdown(
        f"The {score_name(view.data.task)} on each domain under each domain's vector. If the "
        "vectors matter, the diagonal is best. Scores on sources include training rows, and a "
        "very large domain is scored on a sample."
    )
    table, _ = jobs.run("swaps", "Scoring", _score_swaps, view)
    if table:
        live.chart(table, "swaps", "Scores of each vector on each domain", 440)
        if (n_domains := len(view.atlas.names)) > _MOST_SWAPPED:
            st.caption(f"These are {_MOST_SWAPPED} of the {n_domains:,} domains, held-out first.")


class _Refitted(NamedTuple):
    """The fits so far, each seed's means for the map's domains, and the control's map."""

    refits: Refits
    means: dict[str, np.ndarray]
    control: domain_map.DomainMap | None


def _refit(split: Split, recipe: Recipe, names: list[str]) -> Iterator[_Refitted]:
    means: dict[str, np.ndarray] = {}
    for refits in iter_refits(recipe.trial(split)):
        for seed, model in list(refits.by_seed.items())[len(means) :]:
            means = means | {f"seed {seed}": latent_space.posteriors(model, split.data, names).mean}
        control = None
        if refits.control:
            control = domain_map.map_domains(refits.control, refits.shuffled.data)
            control = replace(control, colours=[domain_map.GREY] * len(control.names))
        yield _Refitted(refits, means, control)


def reality(view: View) -> None:
    st.markdown(
        "A real pattern comes back under other seeds, and goes when the rows' domain names are "
        "shuffled. Refits are turned and mirrored to match, since z's axes mean nothing."
    )
    recipe, split = view.models.recipe, view.split
    if recipe is None or set(view.models.latent.source_domains_) != set(split.sources):
        st.info("This needs a model that was trained here on the chosen sources: choose *Train*.")
        return
    if not controls.toggle("Train two refits and a control", "refits"):
        return
    found, _ = jobs.run(
        "refits", "Refitting", _refit, split, recipe, view.atlas.names, lane=TRAINING
    )
    refits, means, control = found or (None, {}, None)
    left, right = st.columns(2)
    with left:
        live.chart(domain_map.refits_figure(view.atlas, means), "refits", MAP_LABEL, view=view.zoom)
        st.caption(_spread("This model", view.models.latent))
        if refits and refits.by_seed:
            _say_agreement(agreement(view.models.latent, list(refits.by_seed.values())))
    if refits and control:
        with right:
            live.chart(domain_map.map_figure(control), "control", "The control's posteriors")
            warning = latent_space.collapse_warning(control.posterior) or ""
            st.caption(f"{_spread('With shuffled names', refits.control)} {warning}")


def _say_agreement(share: float | None) -> None:
    if share is None:
        st.caption("With fewer than four sources, any two maps can be made to agree.")
        return
    figure = f"Agreement between seeds: **{share:.2f}**, where 1 is the same map of the sources."
    if share < LOW_AGREEMENT:
        st.warning(f"{figure} That is low: do not read meaning into this map's arrangement.")
    else:
        st.markdown(figure)


def _spread(who: str, model: Any) -> str:
    spread = latent_space.separation(model.source_posterior_)
    return f"{who}: the sources' means spread over {spread:.2f} σ."


def _nearest(view: View, domain: str) -> go.Figure:
    distances = latent_space.nearest_domains(view.atlas.names, view.atlas.posterior.mean, domain)
    return latent_curves.ranking(distances.head(_MOST_BARS), "distance in z")


def _differences(view: View, domain: str) -> go.Figure:
    data, others = view.data, [name for name in view.atlas.names if name != domain]
    gaps = latent_space.differing_features(data, domain, others)
    if data.image_shape:
        return samples.pixel_values(gaps.to_numpy().reshape(data.image_shape))
    largest = gaps.sort_values(key=abs, ascending=False).head(_MOST_BARS)
    return latent_curves.ranking(largest, "its mean minus the others', in σ")


def _labels(view: View, domain: str) -> go.Figure:
    return samples.label_counts(view.data, [domain])


def portrait(view: View) -> None:
    names = view.atlas.names
    if len(names) < 2:
        st.info("This compares one domain with the others, and there is only one.")
        return
    domain = controls.choice(
        "Domain", "about", names, (*view.split.targets, names[0])[0], width=220
    )
    st.markdown(f"**{plain(domain)}** has {len(view.data.rows(domain)):,} rows.")
    parts = {
        "Nearest domains": _nearest,
        "Features that differ most": _differences,
        "Labels": _labels,
    }
    for i, column in enumerate(st.columns(len(parts))):
        title = list(parts)[i]
        with column:
            st.markdown(title)
            slot, draw = f"portrait-{i}", parts[title]
            drawing = jobs.call(view.data, slot, "Comparing", figure, draw, view, domain)
            live.chart(drawing, slot, title, 280)
