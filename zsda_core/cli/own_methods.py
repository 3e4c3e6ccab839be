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


def load(files: list[Path] | None) -> None:
    """Register the methods in these files."""
    for file in files or []:
        load_methods(file)
