"""The cookie that tells one browser from another, and the owner's token, which sets it.

The token is taken off an address before any page sees that, so it can enter no link and no file.
"""

import re
import secrets
import time
from contextlib import suppress
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.parts.runtime import kept, visitors
from pages.parts.runtime.store import StoreError
from pages.parts.runtime.visitors import COOKIE

TOKEN = "token"
# The most that browsers allow. Each visit begins it anew.
_LIFE_SECONDS = 400 * 24 * 3600


class TrackVisitors:
    """ASGI middleware that hands out the cookie and counts each visitor's open connections.

    A cookie that is not ``lasting`` ends with the browser, which may be a shared one.
    """

    def __init__(self, app: ASGIApp, lasting: bool = True) -> None:
        self.app, self.lasting = app, lasting

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        cookie = request.cookies.get(COOKIE, "")
        if scope["type"] == "websocket":
            return await self._connect(cookie, scope, receive, send)
        if TOKEN in request.query_params:
            return await self._sign_in(request, cookie)(scope, receive, send)
        if not re.fullmatch(r"[\w-]{1,64}", cookie, re.ASCII):
            cookie = secrets.token_hex(16)

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    headers.append("set-cookie", self._header(request, cookie))
            await send(message)

        await self.app(scope, receive, with_cookie)

    async def _connect(self, cookie: str, scope: Scope, receive: Receive, send: Send) -> None:
        if not cookie:
            return await self.app(scope, receive, send)
        visitor = visitors.find(cookie)
        visitor.connections += 1
        try:
            await self.app(scope, receive, send)
        finally:
            visitor.last_seen = time.monotonic()
            visitor.connections -= 1

    def _sign_in(self, request: HTTPConnection, cookie: str) -> RedirectResponse:
        """To the same address without the token. What this browser had made joins the owner's."""
        rest = [pair for pair in request.query_params.multi_items() if pair[0] != TOKEN]
        response = RedirectResponse(f"?{urlencode(rest)}", 303, {"Cache-Control": "no-store"})
        store, given = kept.store, request.query_params[TOKEN]
        if store and secrets.compare_digest(given.encode(), store.token.encode()):
            response.headers["set-cookie"] = self._header(request, store.token)
            with suppress(StoreError):  # it stays listed, as another browser's work
                store.hand_over(cookie)
            visitors.find(store.token).is_restored = False
        return response

    def _header(self, request: HTTPConnection, cookie: str) -> str:
        """``Secure`` if the browser came by TLS, whether that ends here or at a proxy."""
        parts = [f"{COOKIE}={cookie}", "Path=/", "HttpOnly", "SameSite=Lax"]
        if self.lasting:
            parts.append(f"Max-Age={_LIFE_SECONDS}")
        if (
            request.scope.get("scheme") == "https"
            or request.headers.get("x-forwarded-proto", "").lower().startswith("https")
            or "proto=https" in request.headers.get("forwarded", "").lower().replace('"', "")
        ):
            parts.append("Secure")
        return "; ".join(parts)
