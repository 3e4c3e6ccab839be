"""Finding the app's files, and writing a file so that it is either whole or untouched."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path


def app_folder() -> Path:
    """A wheel carries the app inside the package; a checkout has it beside the package."""
    package = Path(__file__).parent
    return package / "_app" if (package / "_app").is_dir() else package.parent


ASSETS = app_folder() / "assets"


@contextmanager
def atomic_path(path: str | PathLike[str]) -> Iterator[Path]:
    """A scratch path with the same suffix, which replaces ``path`` if the block succeeds.

    A file that is replaced keeps its permissions, and a symbolic link still leads to it.
    """
    if is_stream(Path(path)):
        yield Path(path)
        return
    final = Path(os.path.realpath(path))
    final.parent.mkdir(parents=True, exist_ok=True)
    scratch = final.with_name(f".{uuid.uuid4().hex}{Path(path).suffix}")
    try:
        if final.exists():
            scratch.touch(mode=0o600)  # a private file stays private while it is written
        yield scratch
        if final.exists():
            shutil.copymode(final, scratch)
        try:
            scratch.replace(final)
        except PermissionError as error:
            raise PermissionError(cannot_replace(final)) from error
    finally:
        scratch.unlink(missing_ok=True)


def cannot_replace(path: Path) -> str:
    """Windows refuses while the file is open, as it may well be in a spreadsheet."""
    return f"Cannot replace {path}: another program has it open, or it is not yours to change."


def write_text(path: str | PathLike[str], text: str) -> None:
    """Write ``text`` in UTF-8 with its own line endings, by ``atomic_path``."""
    with atomic_path(path) as scratch:
        scratch.write_bytes(text.encode())


def is_stream(path: Path) -> bool:
    """Whether this is a pipe or a device such as /dev/null: one to write to, never to replace."""
    return path.is_fifo() or path.is_char_device()
