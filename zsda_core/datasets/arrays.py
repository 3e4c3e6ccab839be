"""Data sets from .npz and .mat files: one file with domains in it, or a file per domain."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets import labels
from zsda_core.datasets.containers import read_container
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.inputs import InputFile, file_domains, reading
from zsda_core.datasets.missing import settle_missing
from zsda_core.datasets.options import ReadError, ReadOptions, listing
from zsda_core.datasets.relabelling import relabel
from zsda_core.datasets.tables.cells import as_numbers, as_text

SUFFIXES = (".npz", ".mat")

_KEYS = {
    "X": ("x", "fts", "feas", "resnet50_features", "features", "fea"),
    "y": ("y", "labels", "label", "gnd"),
    "domain": ("domain", "domains", "sample_domain"),
    "group": ("groups", "group"),
}


@dataclass(frozen=True)
class _Block:
    """Rows that were stored together. ``y`` is None if they have no labels."""

    place: str
    X: np.ndarray
    y: np.ndarray | None
    domain: np.ndarray
    groups: np.ndarray | None
    label_key: str


def read_arrays(files: Sequence[InputFile], options: ReadOptions) -> DomainDataset:
    notes: list[str] = []
    blocks: list[_Block] = []
    for file, domain in zip(files, _without_shared_ending(file_domains(files)), strict=True):
        options.limits.check("name_length", len(domain), "A file's name")
        with reading(file.path, "features and labels"):
            blocks += _read_blocks(file, domain, options, notes)
        first, last = blocks[0], blocks[-1]
        options.limits.check_shape(sum(len(b.X) for b in blocks), last.X.shape[1], last.place)
        if odd := next((b for b in blocks if b.X.shape[1] != first.X.shape[1]), None):
            raise ReadError(
                f"{first.place} has {first.X.shape[1]:,} features, but {odd.place} has "
                f"{odd.X.shape[1]:,}. All domains need the same; read different sets one by one."
            )
    domain_names = pd.Series(np.concatenate([block.domain for block in blocks]))
    y, labelled, task = _join_labels(blocks, domain_names.to_numpy(), options, notes)
    groups = [block.groups for block in blocks if block.groups is not None]
    data = DomainDataset(
        np.vstack([block.X for block in blocks]) if len(blocks) > 1 else blocks[0].X,
        y,
        labels.settle_spelling(domain_names, "domain", options, notes),
        labelled,
        task,
        groups=np.concatenate(groups) if len(groups) == len(blocks) else None,
        notes=notes,
    )

    def locate(row: int, column: int) -> str:
        ends = np.cumsum([len(block.X) for block in blocks])
        index = int(np.searchsorted(ends, row, side="right"))
        within = row - ends[index] + len(blocks[index].X)
        place = f"{blocks[index].place}, row {within + 1}, column {column + 1}"
        return f"{place} holds {data.X[row, column]}"

    return settle_missing(data, options, locate)


def _without_shared_ending(names: list[str]) -> list[str]:
    """The field names its files DOMAIN_FEATURES.mat, as in amazon_SURF_L10.mat."""
    endings = (names[0][mark.start() :] for mark in re.finditer(r"(?<=.)[_-]", names[0]))
    shared = next((end for end in endings if all(name.endswith(end) for name in names)), "")
    return [name.removesuffix(shared) or name for name in names] if len(names) > 1 else names


def _read_blocks(
    file: InputFile, domain: str, options: ReadOptions, notes: list[str]
) -> list[_Block]:
    named = {
        "y": options.label_column,
        "domain": options.domain_column,
        "group": options.group_column,
    }
    candidates = _KEYS | {role: (key.lower(),) for role, key in named.items() if key is not None}
    arrays = read_container(file, set().union(*candidates.values()), options.limits)
    spelled = {key.lower(): key for key in arrays}
    keys = {
        role: next((spelled[key] for key in usual if key in spelled), "")
        for role, usual in candidates.items()
    }
    for role in ("X", *(role for role in ("domain", "group") if named[role])):
        if not keys[role]:
            raise ReadError(
                f"{file.path} has no array named {' or '.join(candidates[role])}. "
                f"It has: {listing(arrays) or 'nothing'}."
            )
    if not keys["y"] and options.label_column != "":
        notes.append(f"{file.path} has no labels under {' or '.join(candidates['y'])}.")
    X = arrays[keys["X"]]
    y, domains, groups = (arrays.get(keys[role]) for role in ("y", "domain", "group"))
    place = str(file.path)
    if keys["domain"].lower() == "sample_domain" and y is not None and domains is not None:
        y = _unmasked(y, domains)
    if X.dtype != object:
        return [
            _block(place, X, y, domain if domains is None else domains, groups, keys["y"], notes)
        ]
    if y is not None and (y.dtype != object or y.size != X.size):
        raise ReadError(f"In {place}, {keys['y']} must have one cell for each cell of {keys['X']}.")
    cells = zip(X.ravel(), [None] * X.size if y is None else y.ravel(), strict=True)
    return [
        _block(f"{place}, cell {number}", rows, targets, str(number), None, keys["y"], notes)
        for number, (rows, targets) in enumerate(cells, 1)
    ]


def _unmasked(y: np.ndarray, sample_domain: np.ndarray) -> np.ndarray:
    """Labels with NaN for the -1 that hides a target's, as ``pack`` and SKADA write them."""
    if y.dtype.kind not in "if" or sample_domain.dtype.kind != "i" or y.size != sample_domain.size:
        return y
    is_target, hidden = sample_domain.ravel() < 0, y.ravel() == -1
    return y if (hidden & ~is_target).any() else np.where(hidden, np.nan, y.ravel())


def _block(
    place: str, X: np.ndarray, y: Any, domain: Any, groups: Any, label_key: str, notes: list[str]
) -> _Block:
    if X.dtype.kind not in "fiub" or X.ndim == 0 or X.size == 0:
        raise ReadError(f"The features in {place} must be numbers; they are {X.dtype} {X.shape}.")
    X = X.reshape(len(X), -1)
    if y is not None:
        y = _vector(_from_one_hot(y))
        if len(y) != len(X) and len(y) == X.shape[1]:
            X = np.ascontiguousarray(X.T)
            notes.append(f"{place} has a sample in each column, so it was transposed.")
    domain = np.full(len(X), domain) if isinstance(domain, str) else _vector(domain)
    groups = None if groups is None else _names(_vector(groups))
    for what, values in (("labels", y), ("domain names", domain), ("groups", groups)):
        if values is not None and len(values) != len(X):
            raise ReadError(f"{place} has {len(X):,} rows of features but {len(values):,} {what}.")
    return _Block(place, X, y, _names(domain), groups, label_key)


def _from_one_hot(y: np.ndarray) -> np.ndarray:
    is_matrix = y.ndim == 2 and min(y.shape) > 1 and y.dtype.kind in "fiub"
    if is_matrix and np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all():
        return y.argmax(axis=1)
    return y


def _vector(values: np.ndarray) -> np.ndarray:
    """A row, a column or a cell array of single values, as a flat array."""
    if values.dtype == object:
        return np.array([cell.item() if cell.size else "" for cell in values.ravel()])
    return np.char.decode(values.ravel(), "utf-8") if values.dtype.kind == "S" else values.ravel()


def _names(values: np.ndarray) -> np.ndarray:
    whole = values.dtype.kind == "f" and np.isfinite(values).all() and (values % 1 == 0).all()
    return (values.astype(np.int64) if whole else values).astype(str)


def _join_labels(
    blocks: list[_Block], domain: np.ndarray, options: ReadOptions, notes: list[str]
) -> tuple[Any, Any, Any]:
    if any(block.y is not None and block.y.dtype.kind == "U" for block in blocks):
        parts = [np.full(len(b.X), "") if b.y is None else _names(b.y) for b in blocks]
        names = relabel(pd.Series(np.concatenate(parts)), domain, options, notes)
        return labels.text_labels(names, options, notes)
    parts = [np.full(len(b.X), np.nan) if b.y is None else b.y.astype(float) for b in blocks]
    stored = np.concatenate(parts)
    written = as_text(pd.Series(stored))
    names = relabel(written, domain, options, notes)
    numbers = np.where(names == written, stored, as_numbers(names, "."))
    if (np.isnan(numbers) & (names != "")).any():  # merged into a word
        return labels.text_labels(names, options, notes)
    key = max(block.label_key for block in blocks)
    return labels.numeric_labels(numbers, key, options, notes)
