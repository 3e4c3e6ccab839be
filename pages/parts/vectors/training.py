"""Training as it happens, and replayed."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from pages.parts.common import live, player
from pages.parts.common.text import sampling_note, score_name
from pages.parts.runtime import jobs
from pages.parts.runtime.cache import figure
from pages.parts.vectors.explorer import MAP_HEIGHT, MAP_LABEL
from pages.parts.vectors.models import Models
from pages.parts.vectors.view import View
from zsda_core.experiments.metrics import score_text
from zsda_core.experiments.split import Split
from zsda_core.figures import domain_map, latent_curves

CURVES_LABEL = "Validation score, log-likelihood and KL by epoch"


def watch(split: Split, models: Models) -> None:
    """The newest posteriors and the curves so far."""
    latent, data = models.latent, split.data
    st.markdown(f"Epoch **{models.epochs}** of {latent.max_epochs}. Stop at any time to explore.")
    if jobs.is_large(data):  # the sources alone, as training has recorded them
        atlas = domain_map.map_epoch(latent, models.epochs, data)
    else:
        atlas = domain_map.map_domains(latent.latest(), data, split.targets, split.sources)
    curves = latent_curves.training(
        data.task, latent.history_, models.baseline.history_, latent.max_epochs
    )
    left, right = st.columns([11, 9])
    with left:
        live.chart(domain_map.map_figure(atlas), "live-map", MAP_LABEL, MAP_HEIGHT)
    with right:
        live.chart(curves, "live-curves", CURVES_LABEL, MAP_HEIGHT)


def spaced_epochs(last: int) -> list[int]:
    """Epochs from 0 to ``last``, closest together early on, when most happens."""
    return sorted({0, *np.round(last * np.linspace(0, 1, 41) ** 2).astype(int).tolist()})


def _replayed(models: Models) -> list[int]:
    return sorted({*spaced_epochs(models.epochs), models.latent.best_epoch_})


def _replay_map(view: View) -> go.Figure:
    return domain_map.replay_figure(
        view.atlas, view.models.latent, _replayed(view.models), view.data
    )


def _replay_curves(view: View) -> go.Figure:
    models = view.models
    histories = models.latent.history_, models.baseline.history_
    return latent_curves.training(view.data.task, *histories, cursor=_replayed(models))


def _caption(view: View, number: int) -> str:
    latent, task = view.models.latent, view.data.task
    epoch = latent.history_[number]
    score = f"sources' validation {score_name(task)} {score_text(task, epoch.validation_score)}"
    kept = " (kept, and on the map above)" if number == latent.best_epoch_ else ""
    return f"Epoch {number}: {score}, KL {epoch.kl:.2f}{kept}"


def replay(view: View) -> None:
    latent, epochs = view.models.latent, _replayed(view.models)
    captions = [_caption(view, number) for number in epochs]
    kept = epochs.index(latent.best_epoch_)
    player.show("replay", captions, start=kept, under=view.models, interval=350)
    atlas = jobs.call(view.data, "replay", "Drawing", figure, _replay_map, view)
    curves = figure(_replay_curves, view)
    left, right = st.columns([11, 9])
    with left:
        live.chart(atlas, "replay-map", MAP_LABEL, view=view.zoom, player="replay")
    with right:
        live.chart(curves, "replay-curves", CURVES_LABEL, player="replay")
    sampling_note(domain_map.MOST_CONTOURS, len(latent.source_domains_), "sources")
    st.caption(
        "Every posterior starts near the prior, the guess before any data. Training raises the "
        "log-likelihood (how well the labels are predicted) and pays for each departure from the "
        "prior, which KL measures. Validation, on a fifth of each source kept back, chose "
        f"epoch {latent.best_epoch_}. That score is on domains that the model knows, and is no "
        f"estimate for a new one. Preprocessing: {latent.preprocessor_.kind}."
    )
