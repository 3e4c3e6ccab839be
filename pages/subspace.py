"""Subspace: what SLPP pulls together."""

from functools import partial

import streamlit as st

from pages.parts.common import drawing, figure_files, split_picker, widgets
from pages.parts.runtime import jobs, state
from pages.parts.subspace import slpp_widgets
from zsda_core.views.subspace import before_after, caveats, eigenvectors, printed
from zsda_core.views.subspace.settings import SubspaceSettings

st.title(
    "Subspace",
    help="SLPP (supervised locality preserving projection) learns, from the source labels alone, "
    "a few directions along which the rows of each class lie close together.",
)
settings = split_picker.settings(SubspaceSettings.read)
split = settings.domains.split
with st.sidebar:
    slpp_widgets.dimension()
    with st.expander("Advanced"):
        slpp_widgets.preprocessing_and_centring()
        widgets.seed()

top = st.container()
settings = before_after.with_flattening(settings, state.current(), jobs.result)
with st.container(horizontal=True, key="looks"):
    widgets.segments("Colour by", "paint")
    widgets.segments("Show", "shown")
    slpp_widgets.flattening()

pictures = before_after.laid_out(settings, jobs.result)
with top:
    drawing.draw([before_after.finding(pictures), *caveats.notices(split, pictures)])
st.sidebar.caption(caveats.settings_in_effect(pictures.model))
drawing.draw(before_after.parts(settings, pictures), under=pictures)
drawing.draw([eigenvectors.fold(split.data, pictures.model)])
figure_files.buttons("subspace", partial(printed.before_and_after, split.data, pictures))
