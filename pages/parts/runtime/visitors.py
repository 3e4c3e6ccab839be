"""Who is here, and what is theirs alone.

A refresh starts a new Streamlit session, so a visitor is known by a random cookie. It never enters
a link. Where a host strips cookies, a visitor lasts as long as the session.
"""

import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.parts.runtime.cache import megabytes, weigh

COOKIE = "zsda_visitor"
GRACE_SECONDS = 120
KEEP_SECONDS = 1800
UPLOAD_BYTES = megabytes("ZSDA_UPLOADS_MB", 1024)


@dataclass(eq=False)
class Visitor:
    """``jobs`` holds the job that each of the visitor's views waits for or shows."""

    connections: int = 0
    last_seen: float = field(default_factory=time.monotonic)
    uploads: dict[str, Any] = field(default_factory=dict)
    upload_bytes: dict[str, int] = field(default_factory=dict)
    jobs: dict[str, Any] = field(default_factory=dict)

    @property
    def absence(self) -> float:
        return 0 if self.connections else time.monotonic() - self.last_seen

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
            self.uploads[name], self.upload_bytes[name] = upload, size


_visitors: dict[str, Visitor] = {}
_lock = threading.Lock()


def find(token: str) -> Visitor:
    """The visitor with this token, seen now. Forgets those who left long ago."""
    with _lock:
        found = _visitors.setdefault(token, Visitor())
        found.last_seen = time.monotonic()
        for other, visitor in list(_visitors.items()):
            if visitor.absence > KEEP_SECONDS:
                del _visitors[other]
            elif not visitor.present:
                visitor.jobs.clear()
    return found


def everyone() -> list[Visitor]:
    with _lock:
        return [visitor for visitor in _visitors.values() if visitor.present]


def current() -> Visitor:
    if "visitor" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE)
        st.session_state["visitor"] = cookie if isinstance(cookie, str) else secrets.token_hex(16)
    return find(st.session_state["visitor"])


class TrackVisitors:
    """ASGI middleware that hands out the cookie and counts each visitor's open connections."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        token = None if scope["type"] == "lifespan" else HTTPConnection(scope).cookies.get(COOKIE)

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    value = f"{COOKIE}={secrets.token_hex(16)}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", value)
            await send(message)

        if scope["type"] != "websocket" or token is None:
            return await self.app(scope, receive, send if token else with_cookie)
        visitor = find(token)
        visitor.connections += 1
        try:
            await self.app(scope, receive, send)
        finally:
            visitor.last_seen = time.monotonic()
            visitor.connections -= 1
