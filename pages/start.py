"""Start: both methods at work, and the way on."""

import streamlit as st

from pages.parts.common.text import finding
from pages.parts.runtime import state
from pages.parts.runtime.server import page_path
from pages.parts.start import demos

st.title("See domain adaptation happen")
finding(
    "A model that learned in one setting, or *domain*, often fails in the next. These two adapt to "
    "a new domain without any of its labels."
)
left, right = st.columns(2, gap="large")
with st.container(horizontal=True, gap="large"):
    st.page_link(page_path("lessons"), label="**New to this?** Six short lessons →")
    st.page_link(
        page_path("data"),
        label="**Your data:** bring a table or images →",
        query_params={"data-tab": "Bring your own", **state.session().selection},
    )
with left:
    st.container(key="heading-vectors").page_link(
        page_path("vectors"), label="**Domain vectors →**"
    )
    demos.domain_vectors()
    st.caption("The new digits are turned copies of training digits, which makes this easier.")
with right:
    st.container(key="heading-capls").page_link(page_path("capls"), label="**CAPLS →**")
    demos.capls()
    st.caption("Like rows lie together; the gaps mean nothing. Hover over a dot for its digit.")
