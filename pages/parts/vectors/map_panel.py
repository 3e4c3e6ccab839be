"""The map that can be clicked, its controls, and the model at the click."""

from functools import partial

import streamlit as st

from pages.parts.common import drawing, live, saving, widgets
from pages.parts.runtime import address, jobs, state
from zsda_core.views.vectors import explorer, standalone
from zsda_core.views.vectors.scene import WIDTHS, Scene


def write_click(name: str, place: explorer.Place | None) -> None:
    state.write(name, place and explorer.rounded(place))


def _controls(scene: Scene, looking: explorer.Looking) -> None:
    first, second = st.columns([2, 3])
    with first:
        widgets.choice("Look at domain", "focus", format_func=scene.described)
    if len(explorer.subset_names(scene.data, looking.focus)) > 1:
        hint = (
            "Each small dot is the posterior mean from one random subset. The dots gather as the "
            "set grows. The contours do not shrink: their width is learned."
        )
        with second:
            widgets.choice(explorer.SUBSET_LABEL, "subset", st.select_slider, help=hint)
    if looking.landscape is not None:
        hint = "This reads the domain's labels, so it is for inspection only."
        widgets.toggle(f"Shade by its {scene.metric.label} at every z", "landscape", help=hint)


@address.fragment
def explore(scene: Scene) -> None:
    data, looking = scene.data, explorer.Looking.read(state.current(), scene)
    saved = partial(standalone.saved_map, scene, looking)
    saving.offer(data, standalone.title(data), saved, standalone.contents(data))
    left, right = st.columns(WIDTHS)
    with left:
        picture = st.container()
        _controls(scene, looking)
    with picture:
        live.show(
            jobs.call(data, "map", "Drawing", explorer.map_chart, scene, looking),
            point=scene.place_of(looking.focus),
            click=looking.z,
            on_point=partial(write_click, "z"),
        )
        drawing.draw(explorer.map_notes(scene, looking.focus))
    with right:
        with st.container(horizontal=True, vertical_alignment="center", key="model-at"):
            st.markdown(explorer.heading(scene, looking), width="content")
            if looking.z:
                st.button(
                    "Clear the click", type="tertiary", on_click=write_click, args=("z", None)
                )
        drawing.draw(
            jobs.call(data, "behaviour", "Predicting", explorer.model_there, scene, looking)
        )
