"""The papers' data sets that can be downloaded: their files, addresses and checksums."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

_LIST = Path(__file__).with_name("files") / "downloads.toml"


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    sha256: str | None = None


@dataclass(frozen=True)
class Download:
    """``rows`` holds each domain's size, which checks the files that have no checksum."""

    description: str
    layout: Literal["mnist-r", "arrays", "images", "table", "n-baiot"]
    files: tuple[RemoteFile, ...]
    rows: dict[str, int] = field(default_factory=dict)


def _download(files: list[dict[str, str]], **fields: Any) -> Download:
    return Download(files=tuple(RemoteFile(**file) for file in files), **fields)


DOWNLOADS = {
    name: _download(**entry)
    for name, entry in tomllib.loads(_LIST.read_text(encoding="utf-8")).items()
}
