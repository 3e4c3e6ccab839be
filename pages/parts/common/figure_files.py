"""A figure for a paper, and its numbers. No file is made until its button is pressed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

_LABELS = {"svg": "Figure as SVG", "pdf": "Figure as PDF", "csv": "Its numbers as CSV"}


def buttons(name: str, figure: Callable[[], Any]) -> None:
    """``figure`` gives a ``Printed``, and must call no ``st.*``."""

    def content(kind: str) -> bytes:
        return bytes(figure().content(kind))

    with st.container(horizontal=True):
        for kind, label in _LABELS.items():
            file = f"{name}.{kind}"
            st.download_button(label, partial(content, kind), file, key=file, on_click="ignore")
