"""No command writes over a file that it has read.

The arguments do not say which files those are: a folder may hold links and files that are left out,
and a list or a user's own code may name further ones. So Python's audit hook, which hears of every
file that is opened, tells us.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from zsda_core.files import is_stream

# A file's device and its number there, which are the same under each of the file's names.
_Identity = tuple[int, int]

# For each block of ``guard_outputs`` in progress, the files opened in it so far.
_opened: list[set[_Identity]] = []


@contextmanager
def guard_outputs(*outputs: Path | None) -> Iterator[None]:
    """Read all of a command's input in this block. It ends in ValueError if an output was read.

    Outputs that cannot be written are refused before it begins. A None among them is ignored.
    """
    paths = [path for path in outputs if path and not is_stream(path)]
    _check_writable(paths)
    existing = {_identity(path): path for path in paths if path.is_file()}
    if existing:
        _listen()
    _opened.append(set())
    try:
        yield
    finally:
        opened = _opened.pop()
    for identity, path in existing.items():
        if identity in opened:
            raise ValueError(f"{path} is an input, and will not be overwritten. Write elsewhere.")


def _check_writable(paths: list[Path]) -> None:
    places = [Path(os.path.realpath(path)) for path in paths]
    if len(set(places)) < len(places):
        raise ValueError("Two of the files to write have the same name.")
    for place in places:
        folder = next(parent for parent in place.parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise ValueError(f"Cannot write {place}: {folder} is not a folder open to you.")


def _identity(file: Any) -> _Identity:
    status = os.stat(file)  # noqa: PTH116  (``file`` may be bytes or a file descriptor)
    return status.st_dev, status.st_ino


@cache
def _listen() -> None:
    """Once only, since an audit hook cannot be removed."""

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _opened:
            with suppress(OSError, ValueError):  # there is no such file
                _opened[-1].add(_identity(arguments[0]))

    sys.addaudithook(hear)
