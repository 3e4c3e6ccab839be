"""Writing a page's settings into the address bar."""

import time
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import streamlit as st

from pages.parts.common.ending import ending_early
from pages.parts.runtime import state, web
from zsda_core.views.settings import PAGES

P = ParamSpec("P")


def publish(key: str = "page") -> None:
    tab = state.session()
    tab.published.append(tab.link())
    data = {
        "session": tab.name,
        "time": time.monotonic(),
        "page": tab.page,
        "pages": list(PAGES),
        "settings": tab.published[-1],
        "orders": tab.current.orders,
        "whole": key == "page",
    }
    web.mount("address", f"address-{key}", data, on_reconnected_change=lambda: None)


def fragment(function: Callable[P, None]) -> Callable[P, None]:
    """``st.fragment``, for a part that reads settings: it keeps the address up to date."""

    @wraps(function)
    def published(*args: P.args, **kwargs: P.kwargs) -> None:
        part, run = function.__name__, state.session().run
        alone = st.session_state.get(f"ran {part}") == run
        st.session_state[f"ran {part}"] = run
        # Only this part ends: Streamlit would show an exception that left a fragment.
        with ending_early():
            function(*args, **kwargs)
        if alone:
            publish(part)

    return st.fragment(published)
