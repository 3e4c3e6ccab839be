"""The map that can be clicked, the model at the click, and the size of the set."""

from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from pages.parts.common import controls, live, saving, split_picker
from pages.parts.common.text import sampling_note
from pages.parts.runtime import address, jobs, state
from pages.parts.vectors.models import Models
from pages.parts.vectors.view import View, summary, warnings
from zsda_core.datasets.titles import title_of
from zsda_core.experiments.split import Split
from zsda_core.figures import behaviour, domain_map, latent_curves, map_overlays, samples, style
from zsda_core.figures.parts import Part, Text
from zsda_core.inspection import latent_space
from zsda_core.metrics import default_metric
from zsda_core.views import map_view
from zsda_core.views.cache import figure, shared
from zsda_core.views.map_view import ClickableMap
from zsda_core.views.phrases import plain
from zsda_core.words import counted, score_name

SIZE_LABEL = "Infer its vector from this many rows"
_LANDSCAPE_CELLS = 24
_MOST_BARS = 500


@shared
def set_sizes(split: Split, models: Models, domain: str) -> latent_space.SetSizes:
    return latent_space.set_sizes(models.latent, split.data, domain)


@shared
def _landscape(view: View, domain: str, window: domain_map.Window) -> list[style.Trace]:
    sides = [np.linspace(*side, _LANDSCAPE_CELLS) for side in window]
    points = view.atlas.plane.lift(np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 2))
    rows = latent_space.scored_rows(view.models.latent, view.data, domain)
    scores = latent_space.scores_at(view.models.latent, view.data, rows, points)
    shape = _LANDSCAPE_CELLS, _LANDSCAPE_CELLS
    vector = view.atlas.places[view.atlas.names.index(domain)]
    return map_overlays.landscape(
        window, scores.reshape(shape), default_metric(view.data.task), vector
    )


def map_figure(
    view: View,
    domain: str,
    size: int | None = None,
    shaded: bool = False,
    click: live.Point | None = None,
) -> go.Figure:
    study, atlas = set_sizes(view.split, view.models, domain), view.atlas
    size = size or study.sizes[-1]
    cloud = atlas.plane.project(study.means[study.sizes.index(size)])
    colour = atlas.colours[atlas.names.index(domain)]
    name = f"from {counted(size, 'row')}" if size < study.sizes[-1] else ""
    edge = {"color": style.INK, "width": 0.5}
    over = [map_overlays.marks("cloud", cloud, name, color=colour, size=5, line=edge)]
    if len(atlas.names) > domain_map.FEW:
        ring = {"symbol": "circle-open", "size": 22, "line": {"width": 2}}
        place = atlas.places[[atlas.names.index(domain)]]
        over.append(map_overlays.marks("looked-at", place, "looked at", **ring))
    over += [map_overlays.cross(click, "your click")] if click else []
    # One window for all subsets, with room for most single rows, so that the cloud can be compared.
    singles = np.quantile(atlas.plane.project(study.means[0]), [0.1, 0.9], axis=0)
    window = atlas.window(singles) if name else atlas.window()
    over += _landscape(view, domain, window) if shaded else []
    return domain_map.map_figure(atlas, over, window)


def size_figure(view: View, domain: str, size: int | None = None) -> go.Figure:
    study = set_sizes(view.split, view.models, domain)
    return latent_curves.set_size_scores(default_metric(view.data.task), study, size)


def _scores(view: View, z: np.ndarray) -> go.Figure:
    atlas = view.atlas.thinned(_MOST_BARS)
    scores = latent_space.domain_scores_at(view.models.latent, view.data, atlas.names, z)
    return latent_curves.domain_scores(
        default_metric(view.data.task), scores, atlas.held_out, atlas.colours
    )


def behaviour_figure(view: View, domain: str, z: np.ndarray) -> go.Figure:
    return behaviour.figure(view.models.latent, view.data, view.data.rows(domain), z[None])


@shared
def standalone(
    view: View,
    domain: str,
    size: int | None = None,
    shaded: bool = False,
    click: live.Point | None = None,
) -> list[Part]:
    """The map with its clicks computed beforehand, for a page with no server."""
    split, models = view.split, view.models
    clickable = ClickableMap(models.latent, view.data, view.atlas, domain)
    return [
        Text(summary(split, models)),
        *split_picker.caveat(view.data),
        *(Text(f":orange-badge[Warning] {warning}") for warning in warnings(split, models)),
        *clickable.parts(map_figure(view, domain, size, shaded), click),
    ]


def parse_click(texts: list[str]) -> live.Point | None:
    if texts == [""]:
        return None
    across, up = (controls.within(-1e6, 1e6)([text]) for text in texts)
    return across, up


def write_click(name: str, place: live.Point | None) -> None:
    state.write(name, [float(f"{part:.4g}") for part in place or ()])


def named_sizes(study: latent_space.SetSizes) -> dict[str, int]:
    """The sizes of the set, by their names in an address."""
    return dict(zip([*map(str, study.sizes[:-1]), "all"], study.sizes, strict=True))


def pick_size(study: latent_space.SetSizes) -> str:
    names = list(named_sizes(study))
    if len(names) == 1:
        return "all"
    hint = (
        "Each small dot is the posterior mean from one random subset. The dots gather as the set "
        "grows. The contours do not shrink: their width is learned."
    )
    return controls.choice(SIZE_LABEL, "subset", names, "all", st.select_slider, help=hint)


def described(view: View, domain: str) -> str:
    """With what its colour stands for, if that is a word."""
    values = view.atlas.values
    return (
        f"{domain} ({values[domain]})"
        if values is not None and isinstance(values[domain], str)
        else domain
    )


def _note_samples(view: View, domain: str) -> None:
    sampling_note(domain_map.MOST_CONTOURS, len(view.atlas.names), "domains' contours")
    n_scored = len(latent_space.scored_rows(view.models.latent, view.data, domain))
    if n_scored < (n_labelled := len(view.data.labelled_rows(domain))):
        st.caption(
            f"The shading and the scores of subsets use {n_scored:,} of this domain's "
            f"{n_labelled:,} labelled rows."
        )


def pick_domain(view: View) -> str:
    names = view.atlas.names
    return controls.choice(
        "Look at domain",
        "focus",
        names,
        (*view.split.targets, names[0])[0],
        under=view.split,
        format_func=partial(described, view),
    )


@address.fragment
def explore(view: View) -> None:
    atlas, data = view.atlas, view.data
    click = state.read("z", None, parse_click, under=[view.models, view.coordinates])
    left, right = st.columns([11, 9])
    with left:
        picture = st.container()
        first, second = st.columns([2, 3])
        with first:
            domain = pick_domain(view)
        study = jobs.call(data, "sizes", "Sampling", set_sizes, view.split, view.models, domain)
        with second:
            size = named_sizes(study)[pick_size(study)]
        scored = not np.isnan(study.scores).any()
        shaded = scored and controls.toggle(
            f"Shade by its {score_name(data.task)} at every z",
            "landscape",
            help="This reads the domain's labels, so it is for inspection only.",
        )
    parts = partial(standalone, view, domain, size, shaded, click)
    saving.offer(data, f"Domain vectors: {title_of(data.name)}", parts, map_view.contents(data))
    index = atlas.names.index(domain)
    with picture:
        live.chart(
            jobs.call(
                data, "map", "Drawing", figure, map_figure, view, domain, size, shaded, click
            ),
            "map",
            map_view.CLICKABLE_LABEL,
            map_view.MAP_HEIGHT,
            view.zoom,
            point=tuple(atlas.places[index].tolist()),
            click=click,
            on_point=partial(write_click, "z"),
        )
        _note_samples(view, domain)
    z = atlas.plane.lift(np.array(click)) if click else atlas.posterior.mean[index]
    with right:
        with st.container(horizontal=True, vertical_alignment="center", key="model-at"):
            if click:
                st.markdown("**The model at your click**", width="content")
                st.button(
                    "Clear the click", type="tertiary", on_click=write_click, args=("z", None)
                )
            else:
                st.markdown(f"**The model at the vector of {plain(domain)}** · click the map")
        flat = samples.is_flat(data)
        doing = jobs.call(
            data, "behaviour", "Predicting", figure, behaviour_figure, view, domain, z
        )
        live.chart(doing, "behaviour", behaviour.LABEL, 340 if flat else 200)
        if flat:
            sampling_note(style.MAX_POINTS, study.sizes[-1])
        scores = jobs.call(data, "scores", "Scoring", figure, _scores, view, z)
        live.chart(scores, "scores", map_view.SCORES_LABEL, 135 if flat else 185)
        sampling_note(_MOST_BARS, len(atlas.names), "domains")
        if scored:
            with st.expander("How many rows does z need?", expanded=size < study.sizes[-1]):
                curve = figure(size_figure, view, domain, size)
                live.chart(curve, "sizes", "Score against set size", 180)
