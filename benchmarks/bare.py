"""The yardstick for the browser: plain Streamlit, drawing figures that are already made."""

import json
import os
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st


@st.cache_resource
def stages(name: str) -> list[list[go.Figure]]:
    stored = json.loads(Path(os.environ["BARE_FIGURES"], f"{name}.json").read_text())
    return [[go.Figure(figure, skip_invalid=True) for figure in stage] for stage in stored]


@st.fragment
def redraw(name: str) -> None:
    st.session_state["stage"] = st.session_state.get("stage", 0) + st.button("Next")
    for i, figure in enumerate(stages(name)[st.session_state["stage"]]):
        st.plotly_chart(figure, key=str(i), theme=None)


redraw(st.query_params["figures"])
