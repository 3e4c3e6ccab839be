"""The end of a page that cannot go on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import streamlit as st

from zsda_core.views.settings import UnsuitedError


class PageEndError(Exception):
    """Ends a page early. Unlike ``st.stop``, it lets the sidebar and the address be finished."""


@contextmanager
def ending_early() -> Iterator[None]:
    """Around a page, or a part that runs alone: it may end here, with or without a reason."""
    try:
        yield
    except UnsuitedError as reason:
        st.info(str(reason))
    except PageEndError:
        pass


def halt(message: str, show: Callable[[str], object] = st.info) -> NoReturn:
    """Explain why the page ends here."""
    show(message)
    raise PageEndError(message)
