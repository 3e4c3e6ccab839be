"""The app with a bare page beside it in one server, so that both meet the very same load."""

import streamlit as st

import app as zsda
from pages.parts.runtime import server


def main() -> None:
    if "bare" not in st.query_params:
        return zsda.main()
    st.text(f"Step {st.number_input('Step', 0, 20)}")


app = st.App(main, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan)
