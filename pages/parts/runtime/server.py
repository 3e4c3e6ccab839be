"""What is set once for the whole server: its mode, its files, its threads and its routes."""

import asyncio
import gc
import ipaddress
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route
from starlette.types import ASGIApp
from streamlit import config
from streamlit.web.server import server_util

from pages.parts.runtime import cookies, environment, kept, remote, visitors
from zsda_core.datasets.limits import MB, PUBLIC_LIMITS
from zsda_core.files import app_folder
from zsda_core.views.running import fitting_alike

# Settled by ``_choose_mode``, before any page runs. What app.py imports must not copy it.
PUBLIC = bool(environment.PUBLIC)
# Pages that run with no server, as in a test, work in threads, and send every figure whole.
is_serving = False
PLOTLY_FILE = f"plotly-{version('plotly')}.min.js"


@cache
def page_path(name: str) -> Path:
    return app_folder() / "pages" / f"{name}.py"


def _plotly(request: Request) -> FileResponse:
    script = files("plotly") / "package_data" / "plotly.min.js"
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    # Left to guess, Python would ask Windows's registry, which may call a script plain text.
    return FileResponse(str(script), headers=headers, media_type="text/javascript")


def _close_to_strangers() -> None:
    megabytes = min(config.get_option("server.maxUploadSize"), PUBLIC_LIMITS.upload_bytes // MB)
    config.set_option("server.maxUploadSize", megabytes)
    config.set_option("client.showErrorDetails", "none")


def _is_loopback(address: str | None) -> bool:
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:  # a host's name, or no address, which means all of them
        return False


def _choose_mode(app: ASGIApp) -> ASGIApp:
    """Public, unless the server is known to listen on loopback alone or its owner says otherwise.

    This stands among the middleware, which any ASGI server builds before its first request.
    """
    global PUBLIC
    # Another program than Streamlit's own, such as uvicorn, does not say where it listens.
    by_streamlit = str(config._server_mode).startswith("starlette-app")
    is_local = by_streamlit and _is_loopback(config.get_option("server.address"))
    PUBLIC = not is_local if environment.PUBLIC is None else environment.PUBLIC
    config.set_option("browser.gatherUsageStats", False)  # uvicorn may not find our configuration
    if PUBLIC:
        _close_to_strangers()
    if PUBLIC and environment.PUBLIC is None:
        print(
            "Other machines may reach this server, so it is in public mode. ZSDA_PUBLIC=0 ends it."
        )
    elif not PUBLIC and not is_local:
        print("Warning: public mode is off. Anyone who reaches this server can use it freely.")
    return cookies.TrackVisitors(app, lasting=not PUBLIC)


def _greeting() -> str:
    host = config.get_option("browser.serverAddress")
    if not config.is_manually_set("browser.serverAddress"):
        host = server_util.get_display_address(config.get_option("server.address") or host)
    address = server_util.get_url(host)
    if not kept.store:
        return f"zsda is at {address}\n{kept.trouble}".strip()
    return (
        f"zsda is at {address}/?{cookies.TOKEN}={kept.store.token}\n"
        "That address opens your work in any browser, so keep it to yourself."
    )


async def _keep_sweeping() -> None:
    while True:
        await asyncio.sleep(visitors.SWEEP_SECONDS)
        visitors.sweep()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    global is_serving
    is_serving = True
    remote.start_spare()
    if not PUBLIC:
        kept.open_store()
    gc.freeze()  # or each full collection would go through all that torch has loaded
    print(_greeting(), flush=True)
    sweeping = asyncio.create_task(_keep_sweeping())
    with fitting_alike():
        yield
    sweeping.cancel()


# Under any prefix, since a reverse proxy may serve the app from a sub-path.
ROUTES = [Route("/{prefix:path}" + PLOTLY_FILE, _plotly)]
MIDDLEWARE = [Middleware(_choose_mode)]
