"""A file that is added beside a faulty one may be its correction, and no second domain."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from zsda_core.datasets.limits import LimitError
from zsda_core.datasets.notes import ReadError
from zsda_core.views.phrases import plain

_VERSION = re.compile(r"(\W*\(\d+\)|[\W_]+(fixed|fix|corrected|clean(ed)?|copy|final|new|v\d+))+$")
_HEAD_BYTES = 2**16
_FEWEST_LINES = 3
_SHORTEST_LINE = 6  # lone labels are the same in every file


@dataclass
class _Memory:
    """``answers`` says, for the keys of two files, whether the later replaces the earlier."""

    answers: dict[tuple[str, str], bool] = field(default_factory=dict)
    last_read: set[str] = field(default_factory=set)
    blamed: set[str] = field(default_factory=set)


def _memory() -> _Memory:
    memory: _Memory = st.session_state.setdefault("import corrections", _Memory())
    return memory


def _key(file: UploadedFile) -> str:
    return f"{file.name} {file.size} {hash(file.getvalue()[:_HEAD_BYTES])}"


def remember(files: list[UploadedFile], error: ValueError | None) -> None:
    """An error in reading ``files`` is the fault of those that it names, or of the only one."""
    memory = _memory()
    memory.last_read = {_key(file) for file in files}
    named = error.files if isinstance(error, ReadError | LimitError) else ()
    memory.blamed = {
        _key(file) for file in files if error and (len(files) == 1 or file.name in named)
    }


def current_files(files: list[UploadedFile]) -> list[UploadedFile] | None:
    """``files`` without those that were replaced, or None while the visitor is being asked."""
    answers, by_id = _memory().answers, {_key(file): file for file in files}
    for (old, new), replaces in answers.items():
        if replaces and old in by_id and new in map(_key, files):
            st.caption(f"{plain(by_id.pop(old).name)} is left out, since you replaced it.")
    current = list(by_id.values())
    for earlier, later in _suspects(current):
        if (pair := (_key(earlier), _key(later))) not in answers:
            st.warning(
                f"Is {plain(later.name)} a corrected copy of {plain(earlier.name)}? If both are "
                "read, they are two domains. The data in use have not changed."
            )
            with st.container(horizontal=True):
                st.button("Yes, replace it", on_click=answers.update, args=({pair: True},))
                st.button("No, read both", on_click=answers.update, args=({pair: False},))
            return None
    return current


def _suspects(files: list[UploadedFile]) -> Iterator[tuple[UploadedFile, UploadedFile]]:
    """Pairs that are named alike; and the newest file with any that it resembles or follows."""
    by_name: dict[str, UploadedFile] = {}
    for file in files:
        name = _VERSION.sub("", PurePosixPath(file.name).stem.casefold())
        if name in by_name and (
            by_name[name].name == file.name or _is_same_kind(by_name[name], file)
        ):
            yield by_name[name], file
        by_name[name] = file
    if len(files) < 2:
        return
    memory, newest, lines = _memory(), files[-1], _lines(files[-1])
    for file in files[:-1]:
        follows_error = _key(file) in memory.blamed and _key(newest) not in memory.last_read
        shared = len(lines & _lines(file))
        if (follows_error and _is_same_kind(file, newest)) or shared >= max(
            _FEWEST_LINES, len(lines) / 2
        ):
            yield file, newest


def _is_same_kind(first: UploadedFile, second: UploadedFile) -> bool:
    """A zip of images is corrected by a zip, and never by the list that goes with it."""
    return first.name.lower().endswith(".zip") == second.name.lower().endswith(".zip")


def _lines(file: UploadedFile) -> set[bytes]:
    """A text's first lines, by their letters and digits: a correction may change the marks."""
    head = file.getvalue()[:_HEAD_BYTES]
    lines = [] if b"\0" in head else re.sub(rb"[^\w\r\n]", b"", head).splitlines()
    return {line for line in lines if len(line) >= _SHORTEST_LINE}
