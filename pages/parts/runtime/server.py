"""What is set once for the whole server: its mode, its files, its threads and its routes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import torch
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route
from streamlit import config

from pages.parts.runtime import environment, visitors
from zsda_core.datasets.limits import MB, PUBLIC_LIMITS
from zsda_core.files import app_folder
from zsda_core.views.running import fitting_alike

PUBLIC = environment.PUBLIC
PLOTLY_FILE = f"plotly-{version('plotly')}.min.js"


def page_path(name: str) -> Path:
    return app_folder() / "pages" / f"{name}.py"


def _plotly(request: Request) -> FileResponse:
    script = files("plotly") / "package_data" / "plotly.min.js"
    return FileResponse(str(script), headers={"Cache-Control": "max-age=31536000, immutable"})


def _close_to_strangers() -> None:
    """What ``zsda app --public`` passes as flags, for a host that runs app.py directly."""
    megabytes = min(config.get_option("server.maxUploadSize"), PUBLIC_LIMITS.upload_bytes // MB)
    config.set_option("server.maxUploadSize", megabytes)
    config.set_option("client.showErrorDetails", "none")


async def _keep_sweeping() -> None:
    while True:
        await asyncio.sleep(visitors.SWEEP_SECONDS)
        visitors.sweep()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    if PUBLIC:
        _close_to_strangers()
    sweeping = asyncio.create_task(_keep_sweeping())
    with fitting_alike():
        # The first optimiser takes seconds to import its parts. No visitor should wait for that.
        torch.optim.Adam([torch.zeros(1)])
        yield
    sweeping.cancel()


# Under any prefix, since a reverse proxy may serve the app from a sub-path.
ROUTES = [Route("/{prefix:path}" + PLOTLY_FILE, _plotly)]
MIDDLEWARE = [Middleware(visitors.TrackVisitors)]
