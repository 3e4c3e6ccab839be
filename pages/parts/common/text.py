"""Words on pages: users' names as plain text, scores, and the end of a page that cannot go on."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import streamlit as st

from zsda_core.views.phrases import listed, plain  # noqa: F401
from zsda_core.views.settings import UnsuitedError
from zsda_core.words import sampled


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


def note_text(note: object) -> str:
    """A reader's note or error, without the command line's flags: the page has controls."""
    return plain(re.sub(r" \(--[^)]*\)", "", str(note)))


def finding(sentence: str, explanation: str | None = None) -> None:
    """The one sentence that a page leads with."""
    st.container(key="finding").markdown(sentence, help=explanation)


def halt(message: str, show: Callable[[str], object] = st.info) -> NoReturn:
    """Explain why the page ends here."""
    show(message)
    raise PageEndError(message)


def sampling_note(drawn: int, total: int, things: str = "rows") -> None:
    if note := sampled(drawn, total, things):
        st.caption(note)
