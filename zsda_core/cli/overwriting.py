"""No command writes over a file that it has read.

The arguments do not say which files those are: a folder may hold links and files that are left out,
and a list or a user's own code may name further ones. So Python's audit hook, which hears of every
file that is opened, tells us.

A command reads inside ``guard_outputs``, which refuses before the work begins. Should a command
forget to, its data are still safe: ``protect_inputs`` stops the write itself.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from zsda_core.files import cannot_replace, is_stream

# A file's device, its number there and its time, which are the same under each of its names.
_Identity = tuple[int, int, int]

# For each block of ``_noting_reads`` in progress, the files read in it so far.
_blocks: list[set[_Identity]] = []
# The files that the command in progress must not write to.
_protected: set[_Identity] = set()


@contextmanager
def guard_outputs(*outputs: Path | None) -> Iterator[None]:
    """Read all of a command's input in this block. It ends in ValueError if an output was read.

    Outputs that cannot be written are refused before it begins. A None among them is ignored.
    """
    paths = [path for path in outputs if path and not is_stream(path)]
    _check_writable(paths)
    with _noting_reads() as read:
        yield
    for path in paths:
        _refuse_if_among(path, read)


@contextmanager
def protect_inputs() -> Iterator[None]:
    """Until ``forget_inputs``, writing to a file that was read in this block raises ValueError."""
    with _noting_reads() as read:
        yield
    _protected.update(read)


def forget_inputs() -> None:
    _protected.clear()


def _check_writable(paths: list[Path]) -> None:
    places = [Path(os.path.realpath(path)) for path in paths]
    if len(set(places)) < len(places):
        raise ValueError("Two of the files to write have the same name.")
    for place in places:
        folder = next(parent for parent in place.parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise ValueError(f"Cannot write {place}: {folder} is not a folder open to you.")
        try:
            if place.is_file():
                place.rename(place)  # changes nothing, and fails if replacing it would
        except PermissionError as error:
            raise ValueError(cannot_replace(place)) from error


def _refuse_if_among(file: Any, inputs: set[_Identity]) -> None:
    if _identity(file) in inputs:
        raise ValueError(f"{file} is an input, and will not be overwritten. Write elsewhere.")


def _identity(file: Any) -> _Identity | None:
    try:
        status = os.stat(file)  # noqa: PTH116  (``file`` may be bytes or a file descriptor)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino, status.st_mtime_ns


@contextmanager
def _noting_reads() -> Iterator[set[_Identity]]:
    _listen()
    _blocks.append(set())
    try:
        yield _blocks[-1]
    finally:
        _blocks.pop()


@cache
def _listen() -> None:
    """Once only, since an audit hook cannot be removed."""
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "os.rename" and _protected:
        _refuse_if_among(arguments[1], _protected)
    elif event == "open" and (_blocks or _protected):
        file, _, flags = arguments
        if flags & (os.O_WRONLY | os.O_RDWR):
            _refuse_if_among(file, _protected)
        elif identity := _identity(file):
            for read in _blocks:
                read.add(identity)
