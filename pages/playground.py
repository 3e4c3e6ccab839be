"""Playground: make a shift in the plane, and watch two models meet it."""

import json
from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from pages.parts.common import live, player, widgets
from pages.parts.common.drawing import draw
from pages.parts.common.ending import PageEndError
from pages.parts.runtime import jobs, state
from pages.parts.runtime.work import Work
from zsda_core.inspection.playground import DRAWN
from zsda_core.views.phrases import method_label
from zsda_core.views.playground import pictures
from zsda_core.views.playground.settings import (
    WITH_LABELS,
    Dab,
    PlaygroundSettings,
    parse_dabs,
)
from zsda_core.views.playground.stages import Stage, stages_of

DRAWING = Work("drawing")


def drawn() -> tuple[Dab, ...]:
    return DRAWING.read((), parse_dabs)


def keep_drawing(dabs: object) -> None:
    DRAWING.write([json.dumps(dabs)])


st.title("Playground")
settings = PlaygroundSettings.read(state.current())
if settings.problem.is_drawn:
    DRAWING.mark_address()
    settings = settings.with_dabs(drawn())
problem = settings.problem

with st.sidebar:
    widgets.choice("Shape", "shape")
    widgets.choice(
        "Kind of shift",
        "shift",
        help="What changes from one domain to the next. Under a changed label rule the points "
        "stay, and only their classes change.",
    )
    widgets.number("Size of the shift", "size", step=0.05)
    widgets.number("Noise", "noise", step=0.02)
    widgets.number("Number of domains", "domains")
    widgets.choice(
        "Held-out domain",
        "held",
        format_func=lambda name: "Draw it by hand" if name == DRAWN else name,
    )
    with st.expander("More settings"):
        widgets.seed()

top = st.container(key="playground-finding")
with st.container(horizontal=True, vertical_alignment="center"):
    widgets.segments("Method", "toy", label_visibility="collapsed")
    widgets.choice(
        "Other method", "classic", format_func=method_label, label_visibility="collapsed", width=230
    )
    hint = "Back to before the first update."
    st.button("Reset", help=hint, on_click=player.move, args=(pictures.PLAYER, 0))

stages: Sequence[Stage] = ()
with st.container(key="playground-player"), suppress(PageEndError):  # the points need no stage
    if stages := stages_of(settings, jobs.so_far):
        draw([pictures.player(settings, stages)])
if stages:
    with top:
        draw([pictures.headline(settings, stages)])

work = live.Kept(problem.dabs, keep_drawing) if problem.is_drawn else None
live.run(pictures.regions(settings, stages), work=work)
if problem.is_drawn:
    with st.container(horizontal=True):
        st.button("Undo", on_click=DRAWING.undo)
        st.button("Clear", on_click=DRAWING.write, args=([],))

if notice := pictures.concept_notice(settings):
    draw([notice])
    st.button("Reveal a few labels", on_click=state.write, args=("toy", WITH_LABELS))
draw([pictures.how_to_read(settings)])
