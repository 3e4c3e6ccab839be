"""The app's entry point: ``streamlit run app.py``."""

import streamlit as st

from pages.parts.common.shell import show
from pages.parts.runtime import server

PAGES = {
    "start": "Start",
    "lessons": "Lessons",
    "playground": "Playground",
    "data": "Data",
    "vectors": "Domain vectors",
    "subspace": "Subspace",
    "capls": "CAPLS",
    "unseen": "Unseen classes",
    "compare": "Compare",
}


def main() -> None:
    pages = [st.Page(server.page_path(name), title=title) for name, title in PAGES.items()]
    show(st.navigation(pages, position="top"), list(PAGES))


# Without st.App, a deep link that is the first visit after a start would bypass main.
app = st.App(main, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan)
