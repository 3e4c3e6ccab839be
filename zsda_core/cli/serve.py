"""``zsda app``."""

import os
import runpy
import sys
from pathlib import Path
from typing import Annotated

import typer

from zsda_core.cli import own_methods
from zsda_core.cli.terminal import tell
from zsda_core.datasets.limits import MB, PUBLIC_LIMITS, Limits, means_on

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = _LOOPBACK[0],
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default 8501, or the next free one.")
    ] = None,
    public: Annotated[
        bool, typer.Option("--public", help="For strangers: small limits, and no downloads.")
    ] = False,
    methods: own_methods.MethodFiles = None,
) -> None:
    """Open the app in a browser."""
    if public:
        os.environ["ZSDA_PUBLIC"] = "1"
    public = means_on(os.environ.get("ZSDA_PUBLIC", ""))
    if host not in _LOOPBACK and not public:
        tell(f"Warning: anyone who reaches {host} can use this machine freely; consider --public.")
    own_methods.load(methods)  # the server runs in this process, and so knows them
    limits = PUBLIC_LIMITS if public else Limits()
    flags = [f"--server.address={host}", f"--server.maxUploadSize={limits.upload_bytes // MB}"]
    if port is not None:
        flags.append(f"--server.port={port}")
    if public:
        flags += ["--server.headless=true", "--client.showErrorDetails=none"]
    sys.argv = ["streamlit", "run", str(_entry_point()), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def _entry_point() -> Path:
    """A wheel carries the app inside the package; a checkout has it beside the package."""
    package = Path(__file__).parents[1]
    packaged = package / "_app" / "app.py"
    return packaged if packaged.is_file() else package.parent / "app.py"
