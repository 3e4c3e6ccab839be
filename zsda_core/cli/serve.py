"""``zsda app``."""

import os
import runpy
import sys
from typing import Annotated

import typer

from zsda_core.cli import own_methods
from zsda_core.datasets.limits import MB, Limits
from zsda_core.files import app_folder


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default 8501, or the next free one.")
    ] = None,
    public: Annotated[
        bool | None,
        typer.Option(
            help="For strangers: small limits, no downloads, and nothing kept on disk. By default "
            "on for any address but loopback.",
            show_default=False,
        ),
    ] = None,
    methods: own_methods.MethodFiles = None,
) -> None:
    """Open the app in a browser."""
    if public is not None:
        os.environ["ZSDA_PUBLIC"] = str(int(public))
    own_methods.load(methods)  # the server runs in this process, and so knows them
    flags = [f"--server.address={host}", f"--server.maxUploadSize={Limits().upload_bytes // MB}"]
    if port is not None:
        flags.append(f"--server.port={port}")
    sys.argv = ["streamlit", "run", str(app_folder() / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")
