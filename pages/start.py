"""Start: both methods at work, and the way on."""

from functools import partial

import streamlit as st

from pages.parts.common import drawing, live
from pages.parts.runtime import address, jobs, state
from pages.parts.runtime.server import page_path
from pages.parts.vectors.map_panel import write_click
from zsda_core.figures.parts import Finding
from zsda_core.views import start
from zsda_core.views.capls import demo
from zsda_core.views.data import OWN_SET


@address.fragment
def clickable_map() -> None:
    settings = start.StartSettings.read(state.current())
    above, chart, below = start.map_demonstration(settings)
    drawing.draw(above)
    live.show(chart, start.own_place(), settings.start_z, partial(write_click, "start-z"))
    drawing.draw(below)


# Coming from another page, Streamlit would keep its sidebar, with nothing in it.
st.html('<style>[data-testid="stSidebar"] { display: none; }</style>')
st.title(start.TITLE)
drawing.draw([Finding(start.LEAD)])
left, right = st.columns(2, gap="large")
with st.container(horizontal=True, gap="large"):
    st.page_link(page_path("lessons"), label="**New to this?** Short lessons →")
    st.page_link(
        page_path("data"),
        label="**Your data:** bring a table or images →",
        query_params={"data-tab": OWN_SET, **state.session().selection},
    )
with left:
    st.container(key="heading-vectors").page_link(
        page_path("vectors"), label="**Domain vectors →**"
    )
    clickable_map()
with right:
    st.container(key="heading-capls").page_link(page_path("capls"), label="**CAPLS →**")
    drawing.draw(demo.parts(jobs.so_far))
