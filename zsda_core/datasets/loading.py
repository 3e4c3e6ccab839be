"""The one way in for data: by name, by path, as uploaded bytes, or from memory."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from zsda_core.datasets import cache
from zsda_core.datasets.builtin import BUILT_IN
from zsda_core.datasets.catalogue import DOWNLOADS
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.image_sets import read_images
from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.datasets.outline import Outline
from zsda_core.encoding import named_features, rows_to_features
from zsda_core.encoding.encoder import Encoder
from zsda_core.readers import nbaiot
from zsda_core.readers.arrays import array_reader
from zsda_core.readers.arrays.array_files import have_labels
from zsda_core.readers.attributes import Attributes, attributes_in
from zsda_core.readers.compression import OPENERS, decompressed
from zsda_core.readers.file_kinds import Kind, sort_out
from zsda_core.readers.given_paths import files_under
from zsda_core.readers.images.image_rows import image_rows
from zsda_core.readers.inputs import InputFile, unpacked, uploaded_files
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.raw_rows import RawRows
from zsda_core.readers.tables.dataframes import frame_table
from zsda_core.readers.tables.formats import read_table
from zsda_core.readers.tables.stack import Stack
from zsda_core.readers.tables.table import Table
from zsda_core.readers.tables.table_reader import Preview, preview_tables, read_frame, read_tables
from zsda_core.words import listing

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

Source = str | PathLike[str]
Matrix: TypeAlias = np.ndarray | sparse.sparray | sparse.spmatrix
AttributeTable: TypeAlias = Source | pd.DataFrame | Mapping[str, bytes]
Like: TypeAlias = "Encoder | BaseEstimator | None"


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


def load_dataset(
    source: Source | Sequence[Source] | pd.DataFrame | Matrix,
    *,
    y: ArrayLike | None = None,
    domain: ArrayLike | None = None,
    like: Like = None,
    attributes: AttributeTable | None = None,
    **options: Any,
) -> DomainDataset:
    """A built-in or downloaded data set, or the user's own data.

    Parameters
    ----------
    source : str, path, list of paths, DataFrame, array or sparse matrix
        A name from ``available_datasets()``; or a table, an .npz or .mat file, a folder or zip of
        such files (one per domain), or a folder or zip of ``domain/class/image``. A name comes
        before a path of the same spelling; write ``./name`` for the path. A DataFrame is read as
        a table is.
    y, domain : array of shape (n_rows,), optional
        The labels and domains of an array or a sparse matrix.
    like : fitted model or Encoder, optional
        These rows are then read and encoded as the model's training rows were.
    attributes : path or DataFrame, optional
        A table with a row of facts for each domain. They never enter training.
    **options
        The fields of ``zsda_core.readers.options.ReadOptions``, such as ``label_column``.

    Returns
    -------
    DomainDataset
        Its ``notes`` say what was guessed, dropped or suspected.

    Examples
    --------
    >>> load_dataset("digit-sources").domain_names
    ['uci', 'mnist']
    """
    table = Path(attributes).expanduser() if isinstance(attributes, str | PathLike) else None
    data = _load(source, y, domain, like, options, but=table)
    if attributes is None:
        return data
    found, notes = read_attributes(attributes, data.domain_names, **options)
    data = copy(data)  # a built-in set is shared
    vars(data).pop("full_fingerprint", None)
    data.attributes, data.notes = data.attributes | found, [*data.notes, *notes]
    return data


def read_attributes(
    source: AttributeTable, domains: Sequence[str], **options: Any
) -> tuple[Attributes, list[str]]:
    """Facts about these domains as ``{attribute: {domain: value}}``, and notes for the user.

    ``source`` is a table with a row for each domain: a path, a DataFrame, or an upload's bytes by
    its name. Of the ``options``, only ``encoding`` and ``limits`` apply to it.
    """
    chosen = ReadOptions(**{k: v for k, v in options.items() if k in ("encoding", "limits")})
    if isinstance(source, pd.DataFrame):
        return attributes_in(frame_table(source, chosen), domains)
    if isinstance(source, Mapping):
        given = uploaded_files(source, chosen.limits)
    elif (path := Path(source).expanduser()).is_file():
        given = files_under([path], chosen.limits)
    else:
        raise ReadError(f"There is no file named {str(source)!r}", Cure("attributes"))
    with _opened(given, chosen) as files:
        if len(files) != 1:
            raise ReadError("The domains' attributes must be in one table", Cure("attributes"))
        return attributes_in(read_table(files[0], chosen), domains)


def _load(
    source: Source | Sequence[Source] | pd.DataFrame | Matrix,
    y: ArrayLike | None,
    domain: ArrayLike | None,
    like: Like,
    options: dict[str, Any],
    but: Path | None,
) -> DomainDataset:
    """``but`` is the table of attributes, which may lie in the data's folder."""
    if isinstance(source, str) and is_name(source) and y is None and domain is None:
        if unused := ReadOptions(**options).choices().keys() - {"features", "seed", "device"}:
            raise ValueError(f"{source} is ready-made: {listing(sorted(unused))} applies to files.")
        return load_named(source)
    encoder, chosen = _recipe(like, options)
    if isinstance(source, Matrix):
        rows = array_reader.read_matrix(source, y, domain, chosen)
        return _checked(_encoded(rows, encoder, chosen), "data", chosen)
    if y is not None or domain is not None:
        raise ValueError(
            "y and domain go with an array or a sparse matrix. For a table, name its columns: "
            "label_column= and domain_column=."
        )
    if isinstance(source, pd.DataFrame):
        return _checked(_encoded(read_frame(source, chosen), encoder, chosen), "data", chosen)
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
    files = files_under(paths, chosen.limits)
    if but and len(files) > 1:
        files = [f for f in files if not (f.on_disk and f.on_disk.resolve() == but.resolve())]
    name = _stem(paths[0].resolve().name)
    return _read(files, [str(path) for path in paths], name, encoder, chosen)


def encode_frame(frame: pd.DataFrame, like: Like) -> DomainDataset:
    """Raw rows as a model takes them. No label is read, and ``row_ids`` are places in ``frame``.

    Rows are left out only where the model was trained with ``missing="drop-rows"``.
    """
    has_names = any(name is not None for name in frame.index.names)
    numbered = frame.reset_index(drop=not has_names or frame.index.name in frame.columns)
    return load_dataset(numbered, like=like, label_column="", group_column="", id_column="")


def is_name(source: str) -> bool:
    """Whether ``load_dataset`` takes this as a data set's name, and not as a path."""
    return source in available_datasets() or (source in DOWNLOADS and not Path(source).exists())


def load_upload(contents: Mapping[str, bytes], like: Like = None, **options: Any) -> DomainDataset:
    """The same from files held in memory, by name. The names are never used as paths."""
    encoder, chosen = _recipe(like, options)
    files = uploaded_files(contents, chosen.limits)
    return _read(files, [str(file.path) for file in files], _upload_name(contents), encoder, chosen)


def preview_upload(contents: Mapping[str, bytes], **options: Any) -> tuple[Kind, Preview | None]:
    """What kind of data an upload holds and, for tables, their first rows and guessed roles."""
    chosen = ReadOptions(**options)
    with _opened(uploaded_files(contents, chosen.limits), chosen) as found:
        kind, files = sort_out(found, chosen)
        return kind, preview_tables(files, chosen) if kind == "tables" else None


def outline_upload(contents: Mapping[str, bytes], **options: Any) -> Outline:
    """What ``load_upload`` would give, in a few words and numbers. No image is opened."""
    chosen = ReadOptions(**options)
    with _opened(uploaded_files(contents, chosen.limits), chosen) as found:
        kind, files = sort_out(found, chosen)
        if kind == "images":
            rows = image_rows(files, chosen, _upload_name(contents))
            rows.notes.extend(_left_out(kind, found, files))
            return Outline.of_images(rows)
    return Outline.of(load_upload(contents, **options))


def _recipe(like: Like, given: dict[str, Any]) -> tuple[Encoder | None, ReadOptions]:
    """The encoder to apply, or None if one is to be fitted; and what to tell the reader."""
    encoder = like if isinstance(like, Encoder) else getattr(like, "data_encoder_", None)
    if encoder:
        return encoder.with_model_from(given), encoder.read_options(given)
    remembered = {} if like is None else named_features.read_options(like)
    return None, ReadOptions(**remembered | given)


def _upload_name(contents: Mapping[str, bytes]) -> str:
    return _stem(next(iter(contents))) if len(contents) == 1 else "upload"


def _stem(name: str) -> str:
    path = PurePosixPath(name)
    return PurePosixPath(path.stem).stem if path.suffix.lower() in OPENERS else path.stem


@contextmanager
def _opened(given: list[InputFile], options: ReadOptions) -> Iterator[list[InputFile]]:
    """The files inside the zips and the compressed files, and all the others."""
    with unpacked(given, options.limits) as found:
        yield decompressed(found, options.limits)


def _read(
    given: list[InputFile],
    sources: list[str],
    name: str,
    like: Encoder | None,
    options: ReadOptions,
) -> DomainDataset:
    with _opened(given, options) as found:
        kind, files = sort_out(found, options)
        if kind == "images":
            if like and not like.images:
                raise ReadError("The model takes a table or arrays, and these data are images.")
            data = read_images(files, options, name, like.images if like else None)
        else:
            rows, files = _raw_rows(kind, files, options)
            data = _encoded(rows, like, options)
            if isinstance(rows.cells, Stack):
                _use_unjoined(rows.cells.tables[0].unjoined, data)
    data.notes += _left_out(kind, found, files)
    data.origin = {"source": sources[0] if len(sources) == 1 else sources, **options.choices()}
    return _checked(data, name, options)


def _use_unjoined(tables: list[Table], data: DomainDataset) -> None:
    """A table that does not fit the rows may have a row for most domains."""
    for table in tables:
        found: Attributes = {}
        with suppress(ReadError):
            found, notes = attributes_in(table, data.domain_names)
        n_matched = max(map(len, found.values()), default=0)
        if n_matched > max(len(data.domain_names), len(table.frame)) / 2:
            data.attributes, data.notes = data.attributes | found, [*data.notes, *notes]
        else:
            data.notes.append(f"Left out {table.name}, which does not fit the other files.")


def _left_out(kind: Kind, found: list[InputFile], read: list[InputFile]) -> list[str]:
    paths = {file.path for file in read}
    others = listing(file.path for file in found if file.path not in paths)
    return [f"Read the {kind}, and left out: {others}."] if others else []


def _raw_rows(
    kind: Kind, files: list[InputFile], options: ReadOptions
) -> tuple[RawRows, list[InputFile]]:
    """The rows, and the files that were used: tables beside arrays are, if those lack labels."""
    if kind == "n-baiot":
        return nbaiot.read_nbaiot(files, options), files
    if kind == "arrays":
        own = [file for file in files if file.suffix in array_reader.SUFFIXES]
        if len(own) == len(files) or have_labels(own, options):
            return array_reader.read_arrays(own, options), own
    return read_tables(files, options), files


def _encoded(rows: RawRows, like: Encoder | None, options: ReadOptions) -> DomainDataset:
    if like is None:
        return rows_to_features.fit_and_apply(rows, options)
    if like.images:
        raise ReadError("The model takes images, and these data are a table or arrays.")
    return rows_to_features.apply(like, rows, options)


def _checked(data: DomainDataset, name: str, options: ReadOptions) -> DomainDataset:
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
    return data
