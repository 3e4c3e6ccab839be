"""The settings behind a picture: kept across pages, written into the address, read from links.

Each setting is a list of strings, as in a URL, and is checked whenever it is read. So a link, a
state file and a control all take one path, and none can put a bad value into a page.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from pages.parts.common.text import PageEndError, plain
from pages.parts.runtime import web
from pages.parts.runtime.cache import key_of

P = ParamSpec("P")
T = TypeVar("T")
Settings = dict[str, list[str]]

_PARTIAL = "partial"
_PARTIAL_NOTICE = (
    "This link is from a view with corrections or drawn points, which no link carries. "
    "Its state file has them: open that under “Share this view”."
)


@dataclass
class State:
    """``chosen`` lasts across pages. ``shown`` spells out all that this page's picture uses."""

    page: str | None = None
    chosen: Settings = field(default_factory=dict)
    shown: Settings = field(default_factory=dict)
    unlinked: set[str] = field(default_factory=set)
    unchecked: set[str] = field(default_factory=set)
    contexts: dict[str, Hashable] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    @property
    def linked(self) -> Settings:
        """What a link carries. It says so if the picture needs more."""
        left_out = [self.shown.get(name, [""]) != [""] for name in self.unlinked]
        carried = {name: texts for name, texts in self.shown.items() if name not in self.unlinked}
        return carried | ({_PARTIAL: ["1"]} if any(left_out) else {})


def current() -> State:
    found: State = st.session_state.setdefault("state", State())
    return found


def begin(page: str) -> None:
    """Start a run. On arrival at a page, take over what its address says."""
    state = current()
    if page != state.page:
        state.page = page
        adopt({name: st.query_params.get_all(name) for name in st.query_params})
    state.shown = {}
    st.session_state["run"] = st.session_state.get("run", 0) + 1


def adopt(settings: Settings) -> None:
    """Take settings from outside. Those that name a data set describe the whole picture."""
    state = current()
    if "data" in settings:
        state.chosen, state.contexts = {}, {}
    state.chosen |= settings
    state.contexts = {name: at for name, at in state.contexts.items() if name not in settings}
    state.unchecked |= set(settings)
    state.notices = [_PARTIAL_NOTICE] if state.chosen.pop(_PARTIAL, None) else []


def as_texts(value: Any) -> list[str]:
    if isinstance(value, list | tuple):
        return [str(item) for item in value] or [""]
    return ["" if value is None else str(int(value) if isinstance(value, bool) else value)]


def write(name: str, value: Any) -> None:
    current().chosen[name] = as_texts(value)
    current().notices = []


def forget(names: Iterable[str]) -> None:
    for name in list(names):
        current().chosen.pop(name, None)


def read(
    name: str, default: T, parse: Callable[[list[str]], T], under: Any = None, link: bool = True
) -> T:
    """A setting's value. ``parse`` raises ValueError or a LookupError for one that does not fit.

    The setting is forgotten when ``under``, the thing it refers to, changes. With ``link=False``
    it goes in the state file alone.
    """
    state, context = current(), key_of(under)
    if state.contexts.get(name, context) != context:
        forget([name])
    state.contexts[name] = context
    value, texts = default, state.chosen.get(name)
    try:
        value = default if texts is None else parse(texts)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        if name in state.unchecked:
            given = plain(", ".join(texts or [])[:60])
            state.notices.append(
                f"“{given}” is not a value for **{name}** here: using the default."
            )
            forget([name])
        texts = None
    state.unchecked.discard(name)
    state.shown[name] = texts or as_texts(default)
    if not link:
        state.unlinked.add(name)
    return value


def publish(key: str = "page") -> None:
    """Write the settings that this run has read into the address bar."""
    settings = {_PARTIAL: [], **current().linked}
    data = {"settings": settings, "whole": key == "page", "run": st.session_state["run"]}
    web.mount("address", f"address-{key}", data)


def fragment(function: Callable[P, None]) -> Callable[P, None]:
    """``st.fragment``, for a part that reads settings: it keeps the address up to date."""

    @wraps(function)
    def published(*args: P.args, **kwargs: P.kwargs) -> None:
        name = args[0] if args and isinstance(args[0], str) else ""
        part, run = f"{function.__name__}-{name}", st.session_state["run"]
        alone = st.session_state.get(f"ran {part}") == run
        st.session_state[f"ran {part}"] = run
        try:
            function(*args, **kwargs)
        except PageEndError:
            if not alone:
                raise
        if alone:
            publish(part)

    return st.fragment(published)
