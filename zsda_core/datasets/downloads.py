"""Fetching the papers' data sets into the cache, from their addresses, a mirror or a folder."""

from os import PathLike
from pathlib import Path
from typing import Any

import pooch

from zsda_core.datasets import cache
from zsda_core.datasets.cache_folder import cache_folder
from zsda_core.datasets.catalogue import DOWNLOADS, RemoteFile
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.notes import Cure, Note, ReadError, as_note
from zsda_core.datasets.published import read_published
from zsda_core.encoding.rows_to_features import fit_and_apply
from zsda_core.readers.inputs import files_at
from zsda_core.readers.nbaiot import read_nbaiot
from zsda_core.readers.options import HUB_MODELS, Progress, ReadOptions

_TIMEOUT_SECONDS = 60


class _AbsentError(ReadError):
    """A file could not be had from where it was sought."""


def fetch(
    name: str,
    source: str | PathLike[str] | None = None,
    store_as: str | None = None,
    **options: Any,
) -> DomainDataset:
    """Download a data set, check it, and keep it in the cache for ``load_dataset``.

    Parameters
    ----------
    name : str
        A key of ``DOWNLOADS``.
    source : str or path, optional
        A mirror's address or a folder, which holds the set's files directly or under ``name``.
    store_as : str, optional
        Its name in the cache, if not ``name``.
    **options
        As for ``ReadOptions``. Images become DINOv2 features unless ``image_features`` is given.
    """
    if store_as:
        cache.cached_path(store_as)  # refuses a bad name before the work
    cache.store(store_as or name, read_download(name, source, **options), f"the download {name}")
    return cache.load(store_as or name)


def read_download(
    name: str, source: str | PathLike[str] | None = None, **options: Any
) -> DomainDataset:
    """As ``fetch``, but the cache's data sets stay as they are."""
    if name not in DOWNLOADS:
        raise ValueError(
            f"Nothing named {name!r} can be fetched. Choose from: {', '.join(DOWNLOADS)}."
        )
    download, source = DOWNLOADS[name], None if source is None else str(source)
    chosen = ReadOptions(**{"image_features": HUB_MODELS[0], **options})
    if download.layout == "n-baiot":
        rows = read_nbaiot(files_at(_nbaiot_folder(source), chosen.limits), chosen)
        data = fit_and_apply(rows, chosen)
    else:
        data = _gather_and_read(name, source, chosen)
    data.description = f"{download.description} {data.description}".strip()
    data.name = name
    return data


def _folder(name: str) -> Path:
    return cache_folder() / "downloads" / name


def _gather_and_read(name: str, source: str | None, options: ReadOptions) -> DomainDataset:
    """A download with no checksum is judged by reading it, and discarded if that fails."""
    unchecked = (_folder(name) / file.name for file in DOWNLOADS[name].files if not file.sha256)
    new = [path for path in unchecked if not path.exists()]
    paths, notes = _gather(name, source, options.progress)
    try:
        data = read_published(DOWNLOADS[name], paths, options)
    except ValueError as error:
        if getattr(error, "option", None) in ("image_features", "device"):
            raise
        for path in new:
            path.unlink(missing_ok=True)
        by_hand = (_by_hand(name, file) for file in DOWNLOADS[name].files if not file.sha256)
        raise ReadError(as_note(error), *by_hand) from error
    data.notes += notes
    return data


def _nbaiot_folder(source: str | None) -> Path:
    folder = Path(source).expanduser() if source else _folder("n-baiot")
    if not folder.is_dir():
        raise ReadError(
            "N-BaIoT is 1.8 GB of nested .rar files, so it is not downloaded for you. Get data set "
            f"442 from the UCI Machine Learning Repository and unpack it into {folder}",
            Cure("source", "--from names another folder"),
        )
    return folder


def _gather(name: str, source: str | None, progress: Progress) -> tuple[list[Path], list[str]]:
    """The set's files. A mirror or folder may lack those whose content we could not check."""
    files = DOWNLOADS[name].files
    paths, notes = [], []
    for file in files:
        try:
            if source is None or source.startswith(("http://", "https://")):
                paths.append(_download(name, file, source, progress))
            else:
                paths.append(_find(name, file, Path(source).expanduser()))
        except _AbsentError:
            if source is None or file.sha256 or len(files) == 1:
                raise
            notes.append(f"{file.name} could not be had from the source, so its domain is absent.")
    return paths, notes


def _find(name: str, file: RemoteFile, source: Path) -> Path:
    places = (source / name / file.name, source / file.name)
    alone = source.is_file() and len(DOWNLOADS[name].files) == 1
    path = source if alone else next((place for place in places if place.is_file()), None)
    if path is None:
        raise _AbsentError(f"There is no {file.name} in {source}. Save {file.url} as {places[1]}.")
    if file.sha256 and pooch.file_hash(str(path)) != file.sha256:
        raise ValueError(f"{path} does not match its checksum. Replace it with {file.url}.")
    return path


def _download(name: str, file: RemoteFile, mirror: str | None, progress: Progress) -> Path:
    """pooch keeps a download under a scratch name until it is whole and matches its checksum."""
    folder = _folder(name)
    urls = (
        [f"{mirror.rstrip('/')}/{part}{file.name}" for part in (f"{name}/", "")]
        if mirror
        else [file.url]
    )
    for url in urls:
        downloader = pooch.HTTPDownloader(
            _Bar(file.name, progress), 2**16, timeout=_TIMEOUT_SECONDS
        )
        store = pooch.Pooch(folder, "", {file.name: file.sha256}, {file.name: url})
        try:
            path = Path(store.fetch(file.name, downloader=downloader))
        except OSError as error:
            cause = type(error).__name__
        except ValueError as error:
            problem = f"The reply from {url} does not match its checksum, and was discarded."
            raise ReadError(problem, _by_hand(name, file)) from error
        else:
            if path.stat().st_size:
                return path
            path.unlink()
            cause = "the reply was empty"
    raise _AbsentError(f"{urls[-1]} could not be downloaded ({cause}).", _by_hand(name, file))


def _by_hand(name: str, file: RemoteFile) -> Note:
    """To follow an error: some hosts refuse a script, and yet serve a browser."""
    return Note(
        f" Save {file.url} as {_folder(name) / file.name} and fetch again",
        Cure("source", "--from names a mirror or a folder"),
    )


class _Bar:
    """The progress bar that pooch expects."""

    def __init__(self, name: str, progress: Progress) -> None:
        self.work, self.progress, self.done, self.total = f"Downloading {name}", progress, 0, 0

    def update(self, count: int) -> None:
        self.done += count
        self.progress(self.work, min(self.done, self.total or self.done), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        """There is nothing to release."""
