"""The parts that run in the browser, from the files in assets/web."""

from functools import cache
from typing import Any

import streamlit as st

from pages.parts.runtime.server import ASSETS


@cache
def source(file: str) -> str | None:
    path = ASSETS / "web" / file
    return path.read_text(encoding="utf-8") if path.exists() else None


def mount(name: str, key: str, data: dict[str, Any], **options: Any) -> None:
    """Draw the component that ``name``.js and ``name``.html define. Its styles are in app.css."""
    component = st.components.v2.component(
        f"zsda_{name}", html=source(f"{name}.html"), js=source(f"{name}.js"), isolate_styles=False
    )
    component(key=key, data=data, **options)
