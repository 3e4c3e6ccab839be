"""What surrounds every page: the look, notices about a link, sharing and the address."""

from contextlib import suppress

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages.parts import sharing, state, web
from pages.parts.server import ASSETS
from pages.parts.text import PageEndError


def show(page: StreamlitPage, names: list[str]) -> None:
    logo = str(ASSETS / "logo.svg")
    st.set_page_config(f"{page.title} · zsda", logo, "wide", initial_sidebar_state=260)
    st.logo(logo)
    st.html(f"<style>{web.source('app.css')}</style>")
    state.begin(page.url_path or names[0])
    notices = st.container(key="notices")
    with suppress(PageEndError):
        page.run()
    for notice in state.current().notices:
        notices.warning(notice)
    if state.current().shown:
        sharing.panel(names)
    state.publish()
