"""Start: what the app is for, a real result, and the way on."""

import streamlit as st

from pages.parts.common import live, selection
from pages.parts.runtime.cache import figure
from pages.parts.runtime.server import page_path
from pages.parts.vectors import explorer, models, view

ANGLE = "30"

st.title("See domain adaptation happen")
st.markdown(
    "A model that learned in one setting, or *domain*, often fails in the next: another camera, "
    "school or hospital. Here you can watch two methods adapt to a new domain without any of its "
    "labels, and try them on your own data."
)

split = selection.split_of(selection.named(models.READY_DATA), [ANGLE])
seen = view.View(split, models.ready(ANGLE))
ours, baseline = (scores["accuracy"] for scores in view.held_out_scores(split, seen.models))

left, right = st.columns([3, 2], gap="large")
with left:
    live.chart(figure(explorer.map_figure, seen, ANGLE), "start-map", explorer.MAP_LABEL, 430)
    st.caption(
        "Each ring is where the network believes a domain lies. It was never told the angles. The "
        "same 1,000 digits are used at every angle, so held-out images are turned copies."
    )
with right:
    st.markdown(
        f"This network learned digits at five angles. Shown unlabelled digits at {ANGLE}°, it "
        "places them on its map of domains, and adapts."
    )
    with st.container(horizontal=True):
        st.metric("Adapted", f"{ours:.1%}")
        st.metric("Not adapted", f"{baseline:.1%}")
    st.page_link(page_path("lessons"), label="**New to this?** Six short lessons →")
    st.page_link(page_path("vectors"), label="**Domain vectors:** explore this map →")
    st.page_link(page_path("capls"), label="**CAPLS:** watch a model label a new domain →")
    st.page_link(
        page_path("data"),
        label="**Your data:** bring a table or images →",
        query_params={"data-tab": "Bring your own"},
    )
    st.info(
        "“Zero-shot” means two things here. For domain vectors (Kumagai and Iwata) it means an "
        "**unseen domain**. For SLPP and CAPLS (Wang, Bu and Breckon) it means **unseen classes**: "
        "ones that have no labelled row in the new domain."
    )
