"""Training as it happens, and replayed."""

import streamlit as st

from pages.parts.common import drawing, live
from pages.parts.runtime import jobs
from pages.parts.vectors.models import Models
from pages.parts.vectors.view import View
from zsda_core.experiments.split import Split
from zsda_core.figures import domain_map, latent_curves
from zsda_core.figures.parts import Part
from zsda_core.metrics import default_metric
from zsda_core.views import map_view
from zsda_core.views.cache import shared
from zsda_core.views.map_view import CURVES_LABEL, MAP_HEIGHT, MAP_LABEL


def watch(split: Split, models: Models) -> None:
    """The newest posteriors and the curves so far."""
    latent, data = models.latent, split.data
    st.markdown(f"Epoch **{models.epochs}** of {latent.max_epochs}. Stop at any time to explore.")
    if jobs.is_large(data):  # the sources alone, as training has recorded them
        atlas = domain_map.map_epoch(latent, models.epochs, data)
    else:
        atlas = domain_map.map_domains(latent.latest(), data, split.targets, split.sources)
    curves = latent_curves.training(
        default_metric(data.task), latent.history_, models.baseline.history_, latent.max_epochs
    )
    left, right = st.columns([11, 9])
    with left:
        live.chart(domain_map.map_figure(atlas), "live-map", MAP_LABEL, MAP_HEIGHT)
    with right:
        live.chart(curves, "live-curves", CURVES_LABEL, MAP_HEIGHT)


@shared
def replayed(view: View) -> list[Part]:
    latent, baseline = view.models.latent, view.models.baseline
    return map_view.replay(latent, view.data, view.atlas, baseline.history_, view.zoom)


def replay(view: View) -> None:
    drawing.draw(jobs.call(view.data, "replay", "Drawing", replayed, view), under=view.models)
