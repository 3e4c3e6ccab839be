"""``zsda site``."""

import runpy
import sys
from pathlib import Path
from typing import Annotated

import typer

from zsda_core.cli import own_methods
from zsda_core.files import app_folder


def site(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to write the site.")],
    data: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Give views of this built-in set only, not of all. Repeatable."
        ),
    ] = None,
    methods: own_methods.MethodFiles = None,
) -> None:
    """Write the lessons and the main views as a web site that needs no server."""
    own_methods.load(methods)
    # The site is made of the app's pages, so the app does the work, as it does for `zsda app`.
    sys.path.insert(0, str(app_folder()))
    sys.argv = ["zsda site", str(folder), *(data or [])]
    runpy.run_module("pages.parts.site", run_name="__main__")
