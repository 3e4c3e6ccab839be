"""``zsda app``."""

import os
import runpy
import sys
from typing import Annotated

import typer

from zsda_core.cli import own_methods
from zsda_core.cli.terminal import tell
from zsda_core.datasets.limits import MB, PUBLIC_LIMITS, Limits, means_on
from zsda_core.files import app_folder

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
    sys.argv = ["streamlit", "run", str(app_folder() / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")
