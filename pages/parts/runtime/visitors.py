"""Who is here, and what is theirs alone.

A refresh starts a new Streamlit session, so a visitor is known by a random cookie. It never enters
a link. Where a host strips cookies, a visitor lasts as long as the session.
"""

import secrets
import threading
import time
from collections.abc import MutableMapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from cachetools import LRUCache
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.parts.runtime.environment import megabytes
from zsda_core.views.cache import weigh

COOKIE = "zsda_visitor"
GRACE_SECONDS = 120
KEEP_SECONDS = 1800
RELOAD_SECONDS = 20
SWEEP_SECONDS = 5
WORK_CHARACTERS = 4_000_000
UPLOAD_BYTES = megabytes("ZSDA_UPLOADS_MB", 1024)


def work_size(versions: list[list[str]]) -> int:
    """In characters, with a hundred for the upkeep of each version."""
    return sum(100 + sum(map(len, texts)) for texts in versions)


@dataclass(eq=False)
class Visitor:
    """One browser.

    ``tabs`` says when each of its tabs last ran a page. ``jobs`` holds, by tab and view, the job
    that the view waits for or shows. ``work`` holds each piece of work, in all its versions.
    ``unkept`` has what the disk refused, with the reason, and ``troubles`` its other faults.
    """

    token: str = ""
    connections: int = 0
    last_seen: float = field(default_factory=time.monotonic)
    uploads: dict[str, Any] = field(default_factory=dict)
    upload_bytes: dict[str, int] = field(default_factory=dict)
    tabs: dict[str, float] = field(default_factory=dict)
    jobs: dict[tuple[str, str], Any] = field(default_factory=dict)
    work: MutableMapping[tuple[str, str, str], list[list[str]]] = field(
        default_factory=lambda: LRUCache(WORK_CHARACTERS, work_size)
    )
    is_restored: bool = False
    restoring: threading.Lock = field(default_factory=threading.Lock)
    unkept: dict[tuple[str, str], tuple[Any, Any, str]] = field(default_factory=dict)
    troubles: dict[str, str] = field(default_factory=dict)

    @property
    def absence(self) -> float:
        if self.connections or any(map(_is_open, list(self.tabs))):
            return 0
        return time.monotonic() - self.last_seen

    @property
    def present(self) -> bool:
        return self.absence < GRACE_SECONDS

    def keep(self, name: str, upload: Any) -> None:
        """Store an upload in place of the last of its name, if the server has room for it."""
        size = weigh(upload)
        with _lock:
            others = [v for v in _visitors.values() if v.present or v is self]
            taken = sum(sum(v.upload_bytes.values()) for v in others)
            room = UPLOAD_BYTES - taken + self.upload_bytes.get(name, 0) - size
            if room < 0:
                raise ValueError(
                    "The server has no room for this upload now. Try a smaller one, or try later."
                )
            for token, visitor in sorted(_visitors.items(), key=lambda item: item[1].absence):
                if (
                    visitor not in others
                    and (room := room - sum(visitor.upload_bytes.values())) < 0
                ):
                    del _visitors[token]
            self.hold(name, upload)

    def hold(self, name: str, upload: Any) -> None:
        self.uploads.pop(name, None)  # so that the newest comes last
        self.uploads[name], self.upload_bytes[name] = upload, weigh(upload)
        self.troubles.pop(name, None)

    def drop(self, name: str) -> None:
        with _lock:
            self.uploads.pop(name, None)
            self.upload_bytes.pop(name, None)

    def uploads_named(self, prefix: str) -> dict[str, Any]:
        """Oldest first."""
        return {name: held for name, held in self.uploads.copy().items() if name.startswith(prefix)}

    def forget_closed_tabs(self) -> None:
        """A reload closes one tab and opens another, so a closed tab's jobs stay for a moment."""
        for tab, seen in list(self.tabs.items()):
            if time.monotonic() - seen > RELOAD_SECONDS and not _is_open(tab):
                del self.tabs[tab]
                for slot in [slot for slot in list(self.jobs) if slot[0] == tab]:
                    self.jobs.pop(slot, None)


def _is_open(tab: str) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(tab)


def current_tab() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


_visitors: dict[str, Visitor] = {}
_lock = threading.Lock()


def find(token: str) -> Visitor:
    """The visitor with this token, seen now."""
    with _lock:
        if token not in _visitors:
            _visitors[token] = Visitor(token)
        found = _visitors[token]
        found.last_seen = time.monotonic()
    return found


def sweep() -> None:
    """Note who is still here, and forget those who left long ago.

    Without a cookie nothing tells us when a tab closes, so its absence counts from the last sweep.
    """
    with _lock:
        for token, visitor in list(_visitors.items()):
            if visitor.absence == 0:
                visitor.last_seen = time.monotonic()
            elif visitor.absence > KEEP_SECONDS and not visitor.unkept:
                del _visitors[token]
            elif not visitor.present:
                visitor.jobs.clear()


def everyone() -> list[Visitor]:
    with _lock:
        for visitor in _visitors.values():
            visitor.forget_closed_tabs()
        return [visitor for visitor in _visitors.values() if visitor.present]


def current() -> Visitor:
    if "visitor" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE)
        st.session_state["visitor"] = cookie if isinstance(cookie, str) else secrets.token_hex(16)
    visitor = find(st.session_state["visitor"])
    visitor.tabs[current_tab()] = time.monotonic()
    return visitor
