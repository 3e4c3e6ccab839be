"""Domain vectors: each domain as a point, and the model that lives at any point."""

import streamlit as st

from pages.parts.common import drawing, split_picker, widgets
from pages.parts.runtime import jobs, state
from pages.parts.vectors import attributes, map_panel, model_picker, tabs
from zsda_core.views.split_choice import new_classes
from zsda_core.views.vectors import replay, verdict
from zsda_core.views.vectors.scene import place_domains
from zsda_core.views.vectors.settings import VectorsSettings

st.title(
    "Domain vectors",
    help="A network sums up each domain's unlabelled rows as a short vector z, which then sets the "
    "predictor. Unsure of z, it gives each domain a posterior: a Gaussian belief, drawn around "
    "its mean. The wider it is drawn, the less sure the model is.",
)
settings = split_picker.settings(VectorsSettings.read)
split, data = settings.split, settings.split.data
models, finished = model_picker.obtain(settings)

if models and not finished:
    drawing.draw(replay.so_far(split, models, sources_only=jobs.is_large(data)))
elif models:
    with (top := st.container()):
        drawing.draw(new_classes(split))
        drawing.draw(jobs.call(data, "verdict", "Scoring", verdict.parts, split, models))
    settings = settings.with_models(state.current(), models, attributes.added(data))
    with st.sidebar:
        widgets.choice(
            "Plane",
            "plane",
            help="z has more than two coordinates, so the map shows each posterior's exact shadow "
            "on a plane. The principal one is where the sources spread most.",
        )
        widgets.toggle("Zoom to the means", "close")
    scene = settings.scene(models)
    atlas = jobs.call(data, "atlas", "Placing the domains", place_domains, scene)
    with top:
        drawing.draw(verdict.unlike_notices(atlas))
    map_panel.explore(scene)
    tabs.show(settings, scene)
