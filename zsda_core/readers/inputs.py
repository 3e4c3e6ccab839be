"""Files on disk, in an upload or in a zip, behind one interface. Nothing is ever extracted."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from zsda_core.datasets.limits import LimitError, Limits
from zsda_core.datasets.notes import ReadError


@dataclass(frozen=True)
class InputFile:
    """``path`` is only a name, relative to what the user gave: the bytes come from ``open``.

    ``on_disk`` is set for a file that the user named by its path, and never for an upload.
    ``is_named`` tells a file that was given by itself from one that lay in a folder or a zip.
    """

    path: PurePosixPath
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    on_disk: Path | None = None
    is_named: bool = False

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


@contextmanager
def blaming(*names: object) -> Iterator[None]:
    """Record in any reader's error that these files are at fault."""
    try:
        yield
    except (ReadError, LimitError) as error:
        error.files += tuple(map(str, names))
        raise


@contextmanager
def reading(name: object, kind: str) -> Iterator[None]:
    """Name the file when its parser fails. On damaged input, parsers raise anything at all."""
    try:
        with blaming(name):
            yield
    except (ReadError, LimitError):
        raise
    except Exception as error:
        cause = str(error).strip()[:200] or type(error).__name__
        raise ReadError(
            f"{name} cannot be read as {kind}: it may be damaged, cut short or of another "
            f"type ({cause}).",
            files=[str(name)],
        ) from error


def files_at(path: Path, limits: Limits) -> list[InputFile]:
    """One file, or all the files under a folder."""
    if not path.is_dir():
        return [replace(_on_disk(path.name, path), is_named=True)]
    files = []
    for found in _walk(path, frozenset()):
        files.append(_on_disk(found.relative_to(path).as_posix(), found))
        limits.check("files", len(files), path.name)
    return _in_order(files)


def uploaded_files(contents: Mapping[str, bytes], limits: Limits) -> list[InputFile]:
    """Files held in memory, by name."""
    limits.check("files", len(contents), "The upload")
    limits.check("upload_bytes", sum(map(len, contents.values())), "The upload")
    return _in_order(
        InputFile(tidy_path(name), partial(io.BytesIO, content), is_named="/" not in name)
        for name, content in contents.items()
    )


@contextmanager
def unpacked(files: Sequence[InputFile], limits: Limits) -> Iterator[list[InputFile]]:
    """``files`` with each zip replaced by its members, which can be opened inside the block."""
    zips = [file for file in files if file.suffix == ".zip"]
    found = [file for file in files if file.suffix != ".zip"]
    size = 0
    with ExitStack() as stack:
        stems = file_domains([file.path for file in zips])
        for file, stem in zip(zips, stems, strict=True):
            with reading(file.path, "a zip"):
                archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(file.open())))
            size += unpacked_size(archive)
            limits.check("unpacked_bytes", size, str(file.path))
            found += _members(archive, stem if len(zips) > 1 else "")
            limits.check("files", len(found), str(file.path))
        yield _in_order(found)


def unpacked_size(archive: zipfile.ZipFile) -> int:
    """The size that the archive declares, and past which ``zipfile`` will not read."""
    return sum(member.file_size for member in archive.infolist())


def file_domains(paths: Sequence[PurePosixPath]) -> list[str]:
    """A domain name for each file: its stem, or else as much of its path as tells it apart."""
    for name in (lambda path: path.stem, lambda path: path.parent.name):
        names = [name(path) for path in paths]
        if all(names) and len(set(names)) == len(names):
            return names
    return [str(path) for path in paths]


def _on_disk(name: str, path: Path) -> InputFile:
    return InputFile(tidy_path(name), lambda: path.open("rb"), path)


def _members(archive: zipfile.ZipFile, folder: str) -> Iterator[InputFile]:
    for member in archive.infolist():
        path = tidy_path(member.filename)
        if member.is_dir() or not path.parts or any(map(_is_clutter, path.parts)):
            continue
        own_folder = path if path.parts[0] == folder else folder / path
        yield InputFile(own_folder, partial(archive.open, member))


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    """Links to folders are followed, as data folders often are links, but never in a circle."""
    if (real := folder.resolve()) in above:
        return
    for entry in folder.iterdir():
        if _is_clutter(entry.name):
            continue
        if entry.is_dir():
            yield from _walk(entry, above | {real})
        else:
            yield entry


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db")


def tidy_path(name: str) -> PurePosixPath:
    """A relative path that leads nowhere upwards, from one of any system."""
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name))
    return PurePosixPath(*(part for part in parts if part != ".."))


def _in_order(files: Iterable[InputFile]) -> list[InputFile]:
    """As people sort: without regard to case, and 2 before 10."""

    def key(file: InputFile) -> tuple[str, ...]:
        return tuple(
            re.sub(r"\d+", lambda number: number[0].zfill(12), part.casefold())
            for part in file.path.parts
        )

    return sorted(files, key=key)
