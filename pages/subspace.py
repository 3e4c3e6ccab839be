"""Subspace: what SLPP pulls together."""

import streamlit as st

from pages.parts.common import controls, selection
from pages.parts.subspace import before_after, common, eigenvectors, flat

st.title(
    "Subspace",
    help="SLPP (supervised locality preserving projection) learns, from the source labels alone, "
    "a few directions along which the rows of each class lie close together.",
)
split = selection.pick(common.FIRST_DATA)
common.need_classes(split)
with st.sidebar:
    d = common.dimension(split.data)
    with st.expander("Advanced"):
        params = {"preprocessing": common.preprocessing(), "centring": common.centring()}
        seed = controls.seed()

top = st.container()
n_axes = before_after.n_axes(split, n_components=d, **params)
with st.container(horizontal=True):
    colouring = controls.segments("Colour by", "paint", ["class", "domain"])
    shown = controls.segments("Show", "shown", ["all", "sources"]) if split.targets else "sources"
    flattening = flat.choose(n_axes, seed)

pictured = before_after.run(split, flattening, shown == "all", n_components=d, **params)
with top:
    before_after.lead(pictured)
    common.caveats(split, pictured)
before_after.show(split, pictured, colouring == "domain", 440)
with st.expander("The directions that SLPP found"):
    eigenvectors.show(split.data, pictured.model)
