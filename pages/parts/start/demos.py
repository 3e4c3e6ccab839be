"""Each method at work on real digits, with one thing to try."""

from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from pages.parts.capls import stepping
from pages.parts.common import live, player, selection
from pages.parts.runtime import address, state
from pages.parts.runtime.cache import figure, shared
from pages.parts.subspace import common
from pages.parts.vectors import explorer, models, view
from zsda_core.experiments.evaluation import features_for
from zsda_core.experiments.split import Split
from zsda_core.figures import samples, steps
from zsda_core.inspection import latent_space
from zsda_core.inspection.recording import Recording

ANGLE = "30"
HEIGHT, STRIP_HEIGHT = 315, 78
_N_DIGITS = 12


def _answers_at(seen: view.View, z: np.ndarray) -> go.Figure:
    data, model = seen.data, seen.models.latent
    rows = samples.examples(data, ANGLE, _N_DIGITS)
    return samples.answers(data, rows[None], model.at(z).predict(features_for(model, data, rows)))


@shared
def _score_at(seen: view.View, z: np.ndarray) -> float:
    rows = seen.data.rows(ANGLE)
    return float(latent_space.scores_at(seen.models.latent, seen.data, rows, z[None])[0])


@address.fragment
def domain_vectors() -> None:
    split = selection.split_of(selection.named(models.READY_DATA), [ANGLE])
    seen = view.View(split, models.ready(ANGLE))
    ours, baseline = (scores["accuracy"] for scores in view.held_out_scores(split, seen.models))
    st.markdown(
        f"A network learned digits at five angles. It puts new ones, at {ANGLE}°, on its map of "
        f"domains, and gets **{ours:.1%}** right. Without the map: **{baseline:.1%}**."
    )
    click = state.read("start-z", None, explorer.parse_click)
    own = seen.atlas.posterior.mean[seen.atlas.names.index(ANGLE)]
    z = own if click is None else np.array(click)
    with st.container(key="above-start-map", vertical_alignment="center"):
        result = f" The model there gets **{_score_at(seen, z):.1%}** right." if click else ""
        st.markdown(f":blue-badge[Try] **Click anywhere on the map.**{result}")
    live.chart(
        figure(explorer.map_figure, seen, ANGLE, None, False, click),
        "start-map",
        explorer.MAP_LABEL,
        HEIGHT,
        point=(own[0], own[1]),
        click=click,
        on_point=partial(explorer.write_click, "start-z"),
    )
    label = "Held-out digits, and the model's answers"
    live.chart(figure(_answers_at, seen, z), "start-answers", label, STRIP_HEIGHT)


def _guesses(split: Split, run: Recording) -> go.Figure:
    return steps.answers(split.data, run, samples.examples(split.data, split.targets[0], _N_DIGITS))


def _clusters(split: Split, run: Recording) -> go.Figure:
    return steps.projection(split.data, run, "true class", plain=True)


def capls() -> None:
    with state.reading({"data": [common.FIRST_DATA]}):
        split = selection.pick()
        setup = stepping.pick(split)
    data, words = split.data, st.container()
    run, _ = stepping.run(split, setup)
    accuracy = run.history.progress["accuracy"]
    first, last = accuracy.iloc[0], accuracy.iloc[-1]
    words.markdown(
        "A model learned one collection of digits, and labels another by trusting its surest "
        f"guesses first. It goes from **{first:.1%}** to **{last:.1%}** right."
    )
    with st.container(key="above-start-steps", horizontal=True, vertical_alignment="center"):
        st.markdown(":blue-badge[Try] **Press play.**", width="content")
        captions = [f"Step {step}: {share:.1%} right" for step, share in enumerate(accuracy)]
        player.show("start-step", captions, run.n_steps, 0, interval=400)
    sheet, label = live.hover_images(data, run.drawn.rows), "New digits gather on the known ones"
    drawing = figure(_clusters, split, run)
    live.chart(drawing, "start-steps", label, HEIGHT, player="start-step", sheet=sheet)
    guesses, label = figure(_guesses, split, run), "New digits, and the model's guesses"
    live.chart(guesses, "start-guesses", label, STRIP_HEIGHT, player="start-step")
