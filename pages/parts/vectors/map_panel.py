"""The map with its handle, its controls, and the model at the handle."""

from functools import partial

import streamlit as st

from pages.parts.common import drawing, saving, widgets
from pages.parts.runtime import address, jobs, state
from zsda_core.views.vectors import explorer, standalone
from zsda_core.views.vectors.scene import WIDTHS, Scene


def _controls(scene: Scene, looking: explorer.Looking) -> None:
    widgets.choice("Look at domain", "focus", format_func=scene.described)
    has_subsets = len(explorer.subset_names(scene.data, looking.focus)) > 1
    if not has_subsets and looking.landscape is None:
        return
    is_set = looking.subset != explorer.ALL_ROWS or bool(looking.landscape)
    # Once open, it stays so: it must not close under the hand that sets a control back.
    st.session_state["more on the map"] = st.session_state.get("more on the map") or is_set
    with st.expander("More on the map", expanded=st.session_state["more on the map"]):
        if has_subsets:
            outlines = "bells" if scene.atlas.plane.is_line else "contours"
            hint = (
                "Each small dot is the posterior mean from one random subset. The dots gather as "
                f"the set grows. The {outlines} do not shrink: their width is learned."
            )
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
        chart = jobs.call(data, "map", "Drawing", explorer.map_with_handle, scene, looking)
        drawing.draw([chart, *explorer.map_notes(scene, looking.focus)])
    with right:
        drawing.draw(
            jobs.call(data, "behaviour", "Predicting", explorer.model_there, scene, looking)
        )
