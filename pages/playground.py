"""Playground: make a shift in the plane, and watch two models meet it."""

import streamlit as st

from pages.parts.common import drawing, player
from pages.parts.common.text import finding
from pages.parts.playground import toy
from pages.parts.runtime import state
from zsda_core.inspection.playground import LIFTED_FEATURES
from zsda_core.registry import METHODS

HEIGHT = 340

st.title("Playground")
problem = toy.pick()
top = st.container(key="playground-finding")
with st.container(horizontal=True, vertical_alignment="center"):
    method = toy.pick_method()
    st.button(
        "Reset", help="Back to before the first update.", on_click=player.move, args=("moment", 0)
    )

with st.container(key="playground-player"):
    stages = [] if problem.is_blank else toy.stages(problem, method)[0]
    if stages:
        toy.show_player(problem, method, stages)
    elif problem.is_blank:
        st.markdown("Click in the picture to draw points of each class.")

if stages:
    last, (without, adapted) = stages[-1].name, stages[-1].accuracies
    sentence = (
        f"By {last.lower()}, the held-out domain's accuracy is **{adapted:.0%}** with adaptation, "
        f"and **{without:.0%}** without."
    )
    if method == toy.WITH_LABELS:
        sentence = (
            f"Using {last}, the mixed model scores **{adapted:.0%}** on the other points, and a "
            f"plain rival **{without:.0%}**."
        )
    elif method in METHODS:
        beside, title = toy.titles(method)
        sentence = f"Held-out accuracy: {title} **{adapted:.0%}**, {beside} **{without:.0%}**."
    with top:
        finding(sentence)

domains, *sides = st.columns(3)
with domains:
    st.markdown("**Held out**, over faint sources")
    toy.show_domains(problem, HEIGHT)
for side, column in enumerate(sides):
    with column:
        if stages:
            drawing.draw(toy.regions(problem, method, stages, side, HEIGHT))
if problem.shift == "label rule" and method != toy.WITH_LABELS:
    st.info(
        "Here all domains have the same kind of points, and differ only in their labels: concept "
        "shift. This method reads no held-out labels, so any gain is luck."
    )
    st.button("Reveal a few labels", on_click=state.write, args=("toy", toy.WITH_LABELS))

with st.expander("How to read this"):
    st.markdown("The background is the class that a model gives each spot (its decision regions).")
    if method == toy.WITH_LABELS:
        st.markdown(
            "Both models are given the same held-out labels, and neither is trained again. The "
            "plain rival only shifts its class shares. The mixed model looks for the domain vector "
            "that explains the labels, which can turn its regions right round."
        )
    else:
        st.markdown(
            "Both models learn from the sources' labels alone; the held-out points' colours only "
            "score."
        )
    if method == toy.CAPLS:
        st.markdown(
            f"CAPLS needs a feature lift here: it works on {LIFTED_FEATURES} random waves of the "
            "two coordinates, since its projection is linear. It refits on the held-out points "
            "that it labels most confidently, a few more at each step."
        )
    elif method == toy.VECTORS:
        st.markdown(
            "The baseline is one network for all domains. The other first reads the held-out "
            "points, without labels, and sums them up as a domain vector that reshapes its regions."
        )
