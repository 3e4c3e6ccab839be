"""A subspace's directions: their eigenvalues and, for pixels, their images."""

from typing import Any

import streamlit as st

from pages.parts.common import live
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import fitted_subspace
from zsda_core.inspection.separability import tell_classes_apart
from zsda_core.views.cache import figure

MOST_DIRECTIONS = 18


def show(data: DomainDataset, model: Any) -> None:
    left, right = st.columns(2)
    with left:
        st.subheader("Eigenvalues")
        spectrum = figure(fitted_subspace.spectrum, model.eigenvalues_)
        live.chart(spectrum, "spectrum", "The eigenvalue of each direction, on a log scale", 300)
        above_one = tell_classes_apart(model.eigenvalues_).sum()
        st.caption(
            "Each direction is an eigenvector. Its eigenvalue says how widely it spreads the rows, "
            "for how far it lets those of one class drift apart. At most one per class "
            f"exceeds 1; here {above_one} of the {model.n_components_} kept, for "
            f"{len(model.classes_)} classes. The rest hold what the labels say little about."
        )
    if data.image_shape:
        with right:
            st.subheader("The directions, as images")
            first = model.components_[:MOST_DIRECTIONS]
            drawing = figure(fitted_subspace.directions, first, data.image_shape)
            live.chart(drawing, "directions", "The pixel weights of the first eigenvectors", 300)
            st.caption(
                "Ink on a blue pixel moves a row one way along the direction, and ink on an "
                "orange one the other way. Which way is which is arbitrary."
            )
