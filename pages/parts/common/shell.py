"""What surrounds every page: the look, notices about a link, sharing and the address."""

import streamlit as st

from pages.parts.common import sharing
from pages.parts.common.ending import ending_early
from pages.parts.runtime import address, kept, state, visitors
from zsda_core.files import ASSETS
from zsda_core.views.phrases import plain
from zsda_core.views.web_files import source


def show(page: st.Page) -> None:
    logo = str(ASSETS / "logo.svg")
    st.set_page_config(f"{page.title} · zsda", logo, "wide", initial_sidebar_state=260)
    st.logo(logo)
    st.html(f"<style>{source('parts.css')}{source('app.css')}</style>")
    kept.restore(visitor := visitors.current())
    state.begin(page.url_path or "start")
    notices = st.container(key="notices")
    with ending_early():
        page.run()
    for notice in state.current().notices:
        notices.warning(notice)
    with notices:
        _show_losses(visitor)
    if state.current().shown and page.url_path:  # Start has no sidebar
        sharing.panel()
    address.publish()


def _show_losses(visitor: visitors.Visitor) -> None:
    """Whatever would not outlast a restart, or has not."""
    for message in filter(None, [kept.trouble, *visitor.troubles.values()]):
        st.warning(plain(message))
    if reasons := {reason for _, _, reason in list(visitor.unkept.values())}:
        st.warning(plain(f"Your latest work is in use, but is not kept. {' '.join(reasons)}"))
        st.button("Try again to keep it", on_click=kept.try_again, args=(visitor,))
