"""The parts that run in the browser, from the files in assets/web."""

from functools import cache
from typing import Any

import streamlit as st

from pages.parts.runtime.server import ASSETS

# A component takes one script, so those in several files are joined.
_SCRIPTS = {"chart": ["pointer", "chart"]}


@cache
def source(file: str) -> str | None:
    path = ASSETS / "web" / file
    return path.read_text(encoding="utf-8") if path.exists() else None


def mount(name: str, key: str, data: dict[str, Any], **options: Any) -> None:
    """Draw the component that ``name``.js and ``name``.html define. Its styles are in app.css."""
    script = "\n".join(source(f"{part}.js") or "" for part in _SCRIPTS.get(name, [name]))
    component = st.components.v2.component(
        f"zsda_{name}", html=source(f"{name}.html"), js=script, isolate_styles=False
    )
    component(key=key, data=data, **options)


def sent(key: str, name: str) -> Any:
    """What the component ``key`` has sent under this name, or None."""
    return st.session_state.get(key, {}).get(name)
