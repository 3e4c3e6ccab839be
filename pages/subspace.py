"""Subspace: what SLPP pulls together."""

import streamlit as st

from pages.parts.common import controls, live, selection
from pages.parts.runtime.cache import figure
from pages.parts.subspace import before_after, common, flat
from zsda_core.figures import spaces
from zsda_core.inspection.spaces import tell_classes_apart

MOST_DIRECTIONS = 18

st.title("Subspace")
split = selection.pick(common.FIRST_DATA)
data = split.data
common.need_classes(split)
with st.sidebar.expander("Advanced"):
    preprocessing, seed = common.preprocessing(), controls.seed()

st.caption(
    "SLPP (supervised locality preserving projection) learns, from the source labels alone, a few "
    "directions along which the rows of each class lie close together. Does the target follow?"
)
with st.container(horizontal=True):
    d = common.dimension(data, width=180)
    colouring = controls.segments("Colour by", "paint", ["class", "domain"])
    shown = controls.segments("Show", "shown", ["all", "sources"]) if split.targets else "sources"
    flattening = flat.choose(min(d, data.X.shape[1]), seed)

pictured = before_after.run(
    split, flattening, shown == "all", n_components=d, preprocessing=preprocessing
)
model = pictured.fit.model
before_after.show(split, pictured, colouring == "domain")
common.caveats(split, model)

left, right = st.columns(2)
with left:
    st.subheader("Eigenvalues")
    spectrum = figure(spaces.spectrum, model.eigenvalues_)
    live.chart(spectrum, "spectrum", "The eigenvalue of each direction, on a log scale", 300)
    above_one = tell_classes_apart(model.eigenvalues_).sum()
    st.caption(
        "Each direction is an eigenvector, and its eigenvalue is its merit: how widely it spreads "
        "the rows, for how far it lets those of one class drift apart. At most one per class "
        f"exceeds 1; here {above_one} of the {model.n_components_} kept, for "
        f"{len(model.classes_)} classes. The rest hold what the labels say little about."
    )
if data.image_shape:
    with right:
        st.subheader("The directions, as images")
        first = model.components_[:MOST_DIRECTIONS]
        drawing = figure(spaces.directions, first, data.image_shape)
        live.chart(drawing, "directions", "The pixel weights of the first eigenvectors", 300)
        st.caption(
            "Ink on a blue pixel moves a row one way along the direction, and ink on an orange "
            "one the other way. Which way is which is arbitrary."
        )
