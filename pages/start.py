"""Start: both methods at work, and the way on."""

import streamlit as st

from pages.parts.common import drawing
from pages.parts.runtime import address, jobs, state
from pages.parts.runtime.server import page_path
from zsda_core.views import start
from zsda_core.views.capls import demo
from zsda_core.views.data import OWN_SET


@address.fragment
def first_screen() -> None:
    drawing.draw(start.first_screen(start.StartSettings.read(state.current())))


# Coming from another page, Streamlit would keep its sidebar, with nothing in it.
st.html('<style>[data-testid="stSidebar"] { display: none; }</style>')
st.title(start.TITLE)
first_screen()
with st.container(horizontal=True, gap="large"):
    st.page_link(page_path("lessons"), label="**New to this?** Short lessons →")
    st.page_link(page_path("vectors"), label="**How it works:** domain vectors →")
    st.page_link(
        page_path("data"),
        label="**Your data:** bring a table or images →",
        query_params={"data-tab": OWN_SET, **state.session().selection},
    )
st.container(key="heading-capls").page_link(page_path("capls"), label=f"**{start.SECOND_TITLE} →**")
with st.container(width=760):
    drawing.draw(demo.parts(jobs.so_far))
