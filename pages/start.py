"""Start: both methods at work, and the way on."""

import streamlit as st

from pages.parts.common import drawing
from pages.parts.common.text import finding
from pages.parts.runtime import state
from pages.parts.runtime.server import page_path
from pages.parts.start import demos

# Coming from another page, Streamlit would keep its sidebar, with nothing in it.
st.html('<style>[data-testid="stSidebar"] { display: none; }</style>')
st.title(demos.TITLE)
finding(demos.LEAD)
left, right = st.columns(2, gap="large")
with st.container(horizontal=True, gap="large"):
    st.page_link(page_path("lessons"), label="**New to this?** Short lessons →")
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
with right:
    st.container(key="heading-capls").page_link(page_path("capls"), label="**CAPLS →**")
    drawing.draw(demos.capls())
