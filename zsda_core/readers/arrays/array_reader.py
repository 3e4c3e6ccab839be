"""Raw rows from .npz and .mat files: one file with domains in it, or a file per domain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from zsda_core.datasets.notes import Cure, Note, ReadError
from zsda_core.readers import label_types
from zsda_core.readers.arrays.array_files import Part, read_parts
from zsda_core.readers.inputs import InputFile, blaming, reading
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.raw_rows import Numbers, RawRows
from zsda_core.readers.relabelling import relabel
from zsda_core.readers.tables.cells import as_numbers, as_text
from zsda_core.readers.tables.stack import Place
from zsda_core.task import Task

SUFFIXES = (".npz", ".mat")


@dataclass(frozen=True)
class _Block:
    """Rows that were stored together. ``y`` is None if they have no labels."""

    part: Part
    X: np.ndarray
    y: np.ndarray | None
    domain: np.ndarray
    groups: np.ndarray | None
    ids: np.ndarray | None


def read_arrays(files: Sequence[InputFile], options: ReadOptions) -> RawRows:
    notes: list[str] = []
    return _join_parts(read_parts(files, options, notes), options, notes)


def read_matrix(
    X: Any, y: ArrayLike | None, domain: ArrayLike | None, options: ReadOptions
) -> RawRows:
    """From an array or a sparse matrix in memory."""
    shape = X.shape[::-1] if options.transpose else X.shape
    options.limits.check_shape(shape[0], shape[-1] if len(shape) > 1 else 1, "The matrix")
    found = {"X": X.toarray() if sparse.issparse(X) else np.array(X)}
    for role, values in (("y", y), ("domain", domain)):
        if values is not None:
            found[role] = _plain_array(values)
    part = Part("", "The matrix", "data", {role: role for role in found}, found)
    return _join_parts([part], options, [])


def _plain_array(values: ArrayLike) -> np.ndarray:
    """Numbers with NaN for None, or text that is empty there."""
    array = np.asarray(values)
    if array.dtype.kind not in "OU" or array.ndim != 1:
        return array
    cells = pd.Series(np.asarray(values, dtype=object))
    is_text = any(isinstance(cell, str) for cell in cells)
    return as_text(cells).to_numpy(dtype=str) if is_text else as_numbers(cells, ".")


def _join_parts(parts: Sequence[Part], options: ReadOptions, notes: list[str]) -> RawRows:
    blocks: list[_Block] = []
    for part in parts:
        options.limits.check("name_length", len(part.domain), "A file's name")
        with blaming(part.file), reading(part.place, "features and labels"):
            blocks += _blocks(part, options, notes)
        n_rows = sum(len(block.X) for block in blocks)
        options.limits.check_shape(n_rows, blocks[-1].X.shape[1], blocks[-1].part.place)
        _check_widths(blocks)
    domain_names = pd.Series(np.concatenate([block.domain for block in blocks]))
    y, labelled, task = _join_labels(blocks, domain_names.to_numpy(), options, notes)
    groups = [block.groups for block in blocks if block.groups is not None]
    ids = [block.ids for block in blocks if block.ids is not None]
    has_ids = len(ids) == len(blocks)
    if not has_ids:
        notes.append(
            Note(
                "There is no array of ids",
                Cure("id_column"),
                ", so the ids in results are row numbers, counted from 0 through all the files.",
            )
        )
    X = np.vstack([block.X for block in blocks]) if len(blocks) > 1 else blocks[0].X

    def locate(row: int, column: int) -> Place:
        ends = np.cumsum([len(block.X) for block in blocks])
        index = int(np.searchsorted(ends, row, side="right"))
        part, within = blocks[index].part, row - ends[index] + len(blocks[index].X)
        cell = f"{part.place}, row {within + 1}, column {column + 1}"
        return Place(part.file, f"{cell} holds {X[row, column]}")

    return RawRows(
        Numbers(X, locate),
        y,
        label_types.settle_spelling(domain_names, "domain", options, notes).to_numpy(),
        labelled,
        task,
        ids=np.concatenate(ids) if has_ids else None,
        ids_are_row_numbers=not has_ids,
        groups=np.concatenate(groups) if len(groups) == len(blocks) else None,
        ending=parts[0].ending,
        notes=notes,
    )


def _check_widths(blocks: list[_Block]) -> None:
    first = blocks[0]
    if odd := next((block for block in blocks if block.X.shape[1] != first.X.shape[1]), None):
        message: list[str | Cure] = [
            f"{first.part.place} has {first.X.shape[1]:,} features, but {odd.part.place} has "
            f"{odd.X.shape[1]:,}. All domains need the same; read different sets one by one."
        ]
        if len(odd.X) in first.X.shape:
            message += [" If samples are columns, say so", Cure("transpose")]
        raise ReadError(*message, files=[first.part.file, odd.part.file])


def _blocks(part: Part, options: ReadOptions, notes: list[str]) -> list[_Block]:
    """One, or one for each cell of a MATLAB cell array."""
    X, y, label_key = part.arrays["X"], part.arrays.get("y"), part.keys.get("y", "")
    if part.keys.get("domain", "").lower() == "sample_domain" and y is not None:
        part.arrays["y"] = _unmasked(y, part.arrays["domain"])
    if X.dtype != object:
        return [_block(part, options, notes)]
    if y is not None and (y.dtype != object or y.size != X.size):
        raise ReadError(
            f"In {part.place}, {label_key} must have one cell for each cell of {part.keys['X']}."
        )
    blocks = []
    for index, rows in enumerate(X.ravel()):
        arrays = {"X": rows} if y is None else {"X": rows, "y": y.ravel()[index]}
        cell = Part(part.file, f"{part.place}, cell {index + 1}", str(index + 1), part.keys, arrays)
        blocks.append(_block(cell, options, notes))
    return blocks


def _unmasked(y: np.ndarray, sample_domain: np.ndarray) -> np.ndarray:
    """Labels with NaN for the -1 that hides a target's, as ``pack`` and SKADA write them."""
    if y.dtype.kind not in "if" or sample_domain.dtype.kind != "i" or y.size != sample_domain.size:
        return y
    is_target, hidden = sample_domain.ravel() < 0, y.ravel() == -1
    return y if (hidden & ~is_target).any() else np.where(hidden, np.nan, y.ravel())


def _block(part: Part, options: ReadOptions, notes: list[str]) -> _Block:
    place, X = part.place, part.arrays["X"]
    if X.dtype.kind not in "fiub" or X.ndim == 0 or X.size == 0:
        raise ReadError(f"The features in {place} must be numbers; they are {X.dtype} {X.shape}.")
    X = X.reshape(len(X), -1)
    y = as_vector(from_one_hot(part.arrays["y"])) if "y" in part.arrays else None
    if options.transpose or (y is not None and len(y) != len(X) and len(y) == X.shape[1]):
        X = np.ascontiguousarray(X.T)
        notes.append(f"{place} has a sample in each column, so it was transposed.")
    domain, groups, ids = (
        _names(as_vector(part.arrays[role])) if role in part.arrays else None
        for role in ("domain", "group", "id")
    )
    if ids is not None and len(ids) != len(X) and options.id_column is None:
        ids = None  # a guess: they are the ids of something else
    for what, values in (("labels", y), ("domain names", domain), ("groups", groups), ("ids", ids)):
        if values is not None and len(values) != len(X):
            raise ReadError(f"{place} has {len(X):,} rows of features but {len(values):,} {what}.")
    domain = np.full(len(X), part.domain) if domain is None else domain
    return _Block(part, X, y, domain, groups, ids)


def from_one_hot(y: np.ndarray) -> np.ndarray:
    """Each row's class, if the rows are one-hot. Any other array stays as it is."""
    is_matrix = y.ndim == 2 and min(y.shape) > 1 and y.dtype.kind in "fiub"
    if is_matrix and np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all():
        return y.argmax(axis=1)
    return y


def as_vector(values: np.ndarray) -> np.ndarray:
    """A row, a column or a cell array of single values, as a flat array."""
    if values.dtype == object:
        return np.array([cell.item() if cell.size else "" for cell in values.ravel()])
    return np.char.decode(values.ravel(), "utf-8") if values.dtype.kind == "S" else values.ravel()


def _names(values: np.ndarray) -> np.ndarray:
    whole = values.dtype.kind == "f" and np.isfinite(values).all() and (values % 1 == 0).all()
    return (values.astype(np.int64) if whole else values).astype(str)


def _join_labels(
    blocks: list[_Block], domain: np.ndarray, options: ReadOptions, notes: list[str]
) -> tuple[np.ndarray, np.ndarray, Task]:
    if any(block.y is not None and block.y.dtype.kind == "U" for block in blocks):
        parts = [np.full(len(b.X), "") if b.y is None else _names(b.y) for b in blocks]
        names = relabel(pd.Series(np.concatenate(parts)), domain, options, notes)
        return label_types.text_labels(names, options, notes)
    parts = [np.full(len(b.X), np.nan) if b.y is None else b.y.astype(float) for b in blocks]
    stored = np.concatenate(parts)
    written = as_text(pd.Series(stored))
    names = relabel(written, domain, options, notes)
    numbers = np.where(names == written, stored, as_numbers(names, "."))
    if (np.isnan(numbers) & (names != "")).any():  # merged into a word
        return label_types.text_labels(names, options, notes)
    key = max(block.part.keys.get("y", "") for block in blocks)
    return label_types.numeric_labels(numbers, key, options, notes)
