"""Domain vectors: each domain as a point, and the model that lives at any point."""

import streamlit as st

from pages.parts.common import controls, split_picker
from pages.parts.vectors import (
    checks,
    explorer,
    labelling,
    models,
    probing,
    results,
    training,
    view,
)

TABS = {
    "Replay training": training.replay,
    "Add labels": labelling.add_labels,
    "Probe": probing.probe,
    "Swap vectors": checks.swaps,
    "Is the map real?": checks.reality,
    "One domain": checks.portrait,
    "Take away": results.take_away,
}

st.title(
    "Domain vectors",
    help="A network sums up each domain's unlabelled rows as a short vector z, which then sets the "
    "predictor. Unsure of z, it gives each domain a posterior: a Gaussian belief, drawn as its "
    "mean and its 1σ and 2σ contours (one and two standard deviations).",
)
split = split_picker.pick()
pair, finished = models.obtain(split)

if pair and not finished:
    training.watch(split, pair)
elif pair:
    with st.container():
        split_picker.warn_of_new_classes(split)
        view.verdict(split, pair)
    seen = view.pick(split, pair)
    explorer.explore(seen)
    tab, body = controls.tabs("vectors-tab", list(TABS))
    with body:
        TABS[tab](seen)
