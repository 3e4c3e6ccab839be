"""The one way in for data: by name, by path, or as uploaded bytes."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any, Literal

import numpy as np

from zsda_core.datasets import arrays, cache, images, nbaiot
from zsda_core.datasets.builtin import BUILT_IN
from zsda_core.datasets.catalogue import DOWNLOADS
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.inputs import InputFile, files_at, unpacked, uploaded_files
from zsda_core.datasets.options import ReadError, ReadOptions, listing
from zsda_core.datasets.tables import formats
from zsda_core.datasets.tables.reader import Preview, preview_tables, read_tables

Source = str | PathLike[str]
Kind = Literal["n-baiot", "images", "arrays", "tables"]

SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "arrays": arrays.SUFFIXES,
    "tables": formats.SUFFIXES,
    "images": images.SUFFIXES,
}
_READERS = {"arrays": arrays.read_arrays, "tables": read_tables, "n-baiot": nbaiot.read_nbaiot}


def available_datasets() -> list[str]:
    """The built-in sets, then whatever is in the cache."""
    return list(dict.fromkeys([*BUILT_IN, *cache.cached_names()]))


def load_named(name: str) -> DomainDataset:
    """A built-in or cached set. No path is ever read, so a visitor may supply the name."""
    if name not in available_datasets():
        if name in DOWNLOADS:
            raise ValueError(f"{name} has not been downloaded yet. Run: zsda fetch {name}")
        raise ValueError(
            f"There is no data set {name!r}. Choose from: {listing(available_datasets(), 20)}."
        )
    # The cache comes first: a user may have stored a set under a name that is now built in.
    data = cache.load(name) if name in cache.cached_names() else BUILT_IN[name]()
    data.origin = {"source": name}
    return data


def load_dataset(source: Source | Sequence[Source], **options: Any) -> DomainDataset:
    """A built-in or downloaded data set, or the user's own files.

    Parameters
    ----------
    source : str, path or list of paths
        A name from ``available_datasets()``; or a table, an .npz or .mat file, a folder or zip of
        such files (one per domain), or a folder or zip of ``domain/class/image``. A name comes
        before a path of the same spelling; write ``./name`` for the path.
    **options
        The fields of ``zsda_core.datasets.options.ReadOptions``, such as ``label_column``.

    Returns
    -------
    DomainDataset
        Its ``notes`` say what was guessed, dropped or suspected.

    Examples
    --------
    >>> load_dataset("digit-sources").domain_names
    ['uci', 'mnist']
    """
    chosen = ReadOptions(**options)
    if isinstance(source, str) and is_name(source):
        if unused := chosen.choices().keys() - {"features", "seed", "device"}:
            raise ValueError(f"{source} is ready-made: {listing(sorted(unused))} applies to files.")
        return load_named(source)
    given = [source] if isinstance(source, str | PathLike) else list(source)
    paths = [Path(path).expanduser() for path in given]
    if not paths:
        raise ValueError("There is nothing to read: the list of paths is empty.")
    for path in paths:
        if not path.exists():
            raise ValueError(
                f"There is no file, folder or data set named {str(path)!r}. The data sets are: "
                f"{listing(available_datasets(), 20)}."
            )
    files = [file for path in paths for file in files_at(path, chosen.limits)]
    return _read(files, [str(path) for path in paths], paths[0].resolve().stem, chosen)


def is_name(source: str) -> bool:
    """Whether ``load_dataset`` takes this as a data set's name, and not as a path."""
    return source in available_datasets() or (source in DOWNLOADS and not Path(source).exists())


def load_upload(contents: Mapping[str, bytes], **options: Any) -> DomainDataset:
    """The same from files held in memory, by name. The names are never used as paths."""
    chosen = ReadOptions(**options)
    files = uploaded_files(contents, chosen.limits)
    name = PurePosixPath(next(iter(contents))).stem if len(contents) == 1 else "upload"
    return _read(files, [str(file.path) for file in files], name, chosen)


def preview_upload(contents: Mapping[str, bytes], **options: Any) -> tuple[Kind, Preview | None]:
    """What kind of data an upload holds and, for tables, their first rows and guessed roles."""
    chosen = ReadOptions(**options)
    with unpacked(uploaded_files(contents, chosen.limits), chosen.limits) as found:
        kind, files = _sort_out(found)
        return kind, preview_tables(files, chosen) if kind == "tables" else None


def _sort_out(files: Sequence[InputFile]) -> tuple[Kind, list[InputFile]]:
    """What kind of data these files are, by the commonest kind, and the files of that kind."""
    if nbaiot.find_traffic(files):
        return "n-baiot", list(files)
    # Beside other files, a .txt is a read-me or a licence.
    files = [file for file in files if file.suffix != ".txt"] or files
    kinds = {kind: [f for f in files if f.suffix in ends] for kind, ends in SUFFIXES.items()}
    kind = max(kinds, key=lambda kind: len(kinds[kind]))
    if kinds[kind]:
        return kind, kinds[kind]
    if any({".pkl", ".pickle", ".pt", ".pth"} & set(file.path.suffixes) for file in files):
        raise ReadError(
            "A pickle can run any code, so none is opened. Save the data as .npz or CSV. For "
            "MNIST_6rot.pkl.gz, run: zsda fetch mnist-r --from FOLDER"
        )
    known = ", ".join(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)
    found = listing(file.path for file in files) or "no files"
    raise ReadError(
        f"There is nothing to read ({found}). Give {known}, or a folder or zip of them."
    )


def _read(
    given: list[InputFile], sources: list[str], name: str, options: ReadOptions
) -> DomainDataset:
    with unpacked(given, options.limits) as found:
        kind, files = _sort_out(found)
        if kind == "images":
            data = images.read_images(files, options, name)
        else:
            data = _READERS[kind](files, options)
    if len(files) < len(found):
        read = {file.path for file in files}
        others = listing(file.path for file in found if file.path not in read)
        data.notes.append(f"Read the {kind}, and left out: {others}.")
    options.limits.check("rows", len(data.X), name)
    options.limits.check("domains", len(data.domain_names), name)
    if data.classes is not None:
        options.limits.check("classes", len(data.classes), name)
        options.limits.check("scores", len(data.X) * len(data.classes), name)
        classes, counts = np.unique(data.y[data.labelled], return_counts=True)
        if (counts == 1).any():
            data.notes.append(
                f"Classes of one row, perhaps mistyped: {listing(classes[counts == 1])}."
            )
    data.name = name
    data.origin = {"source": sources[0] if len(sources) == 1 else sources, **options.choices()}
    return data
