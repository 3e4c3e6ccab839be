"""``zsda site``."""

from pathlib import Path
from typing import Annotated

import typer

from zsda_core.cli import own_methods
from zsda_core.cli.terminal import progress_bar, show, tell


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
    from zsda_core.views.site import write

    own_methods.load(methods)
    with progress_bar() as progress:
        files = write(folder, data or [], progress, warn=tell)
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    front = folder / "index.html"
    show(f"Wrote {len(files)} files, {megabytes:.1f} MB. Open {front} in a browser.")
