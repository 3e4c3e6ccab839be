"""Subspace: what SLPP pulls together."""

import streamlit as st

from pages.parts.common import drawing, split_picker
from pages.parts.subspace import before_after, common, eigenvectors

st.title(
    "Subspace",
    help="SLPP (supervised locality preserving projection) learns, from the source labels alone, "
    "a few directions along which the rows of each class lie close together.",
)
split = split_picker.pick(common.FIRST_DATA)
common.need_classes(split)
params, seed = before_after.pick_params(split)

top = st.container()
n_axes = before_after.n_axes(split, params)
with st.container(horizontal=True, key="looks"):
    look = before_after.pick_look(split, n_axes, seed)

pictured = before_after.run(split, params, look)
with top:
    before_after.lead(pictured, split)
    common.caveats(split, pictured)
drawing.draw(before_after.parts(split, pictured, look.by_domain, 440), under=pictured)
with st.expander("The directions that SLPP found"):
    eigenvectors.show(split.data, pictured.model)
