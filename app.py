"""The app's entry point: ``streamlit run app.py``."""

import streamlit as st

from pages.parts.common.shell import show
from pages.parts.runtime import server
from zsda_core.views.settings import PAGES


def main() -> None:
    pages = [st.Page(server.page_path(name), title=title) for name, title in PAGES.items()]
    show(st.navigation(pages, position="top"))


# Without st.App, a deep link that is the first visit after a start would bypass main.
app = st.App(main, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan)
