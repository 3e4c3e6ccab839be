"""The ``--methods`` option, which several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from zsda_core.registry import load_methods

MethodFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--methods",
        metavar="FILE.py",
        help="Run a Python file of your own, which calls register_method. Repeatable.",
    ),
]


def load(files: list[Path] | None) -> list[str]:
    """Register the methods in these files, and give the files' paths."""
    for file in files or []:
        load_methods(file)
    return [str(file) for file in files or []]
