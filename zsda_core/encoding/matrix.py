"""The numbers of an encoder's features, from raw cells. Gaps are left as they are."""

from collections.abc import Iterable
from typing import cast

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import ReadError, warning
from zsda_core.encoding.encoder import Encoder
from zsda_core.readers.label_types import fold, tidy
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.raw_rows import Numbers, RawRows
from zsda_core.readers.tables.cells import as_numbers, cell_text, is_missing
from zsda_core.readers.tables.columns import is_id, match
from zsda_core.readers.tables.stack import Stack
from zsda_core.readers.tables.table import numbered
from zsda_core.words import counted, listing


def lacking_columns(names: Iterable[str], found: Iterable[str]) -> ReadError:
    return ReadError(
        f"The data lack columns that the model needs: {listing(names)}. They have: "
        f"{listing(found)}."
    )


def own_names(rows: RawRows, stack: Stack, encoder: Encoder) -> dict[str, str]:
    """What this table calls each column of the encoder. An array's columns go by their places."""
    present = set(stack.names)
    own = {name: name if name in present else match(name, stack.names) for name in encoder.columns}
    if encoder.n_columns and not any(own.values()):
        free = [name for name in stack.names if not (name in rows.roles.values() or is_id(name))]
        _check_width(len(free), encoder.n_columns)
        places = dict(zip(numbered(len(free)), free, strict=True))
        own = {name: places.get(name) for name in own}
    if absent := [name for name, found in own.items() if found is None]:
        raise lacking_columns(absent, stack.names)
    return cast(dict[str, str], own)


def table_matrix(
    stack: Stack,
    own: dict[str, str],
    encoder: Encoder,
    vectors: np.ndarray | None,
    options: ReadOptions,
    notes: list[str],
) -> np.ndarray:
    """``own`` are the table's ``own_names``, and ``vectors`` those of its sentences."""
    features, n_rows = encoder.features, sum(stack.sizes)
    options.limits.check_shape(n_rows, len(features), "The table")
    if all(feature.is_number for feature in features):
        floats = stack.take_floats([own[feature.column] for feature in features])
        if floats is not None:
            return floats
    # To a model that has no encoder, Yes is not the category yes.
    exact = options.features and not options.earlier
    marks = {}
    for column, categories in encoder.categories.items():
        texts = stack.texts(own[column])
        texts = texts.map(tidy) if exact else _as_categories(texts, categories)
        if len(unseen := texts[~texts.isin(["", *categories])]):
            counts = (f"{text[:40]} ({count:,})" for text, count in unseen.value_counts().items())
            notes.append(
                warning(
                    f"In {counted(len(unseen), 'row')}, {column} has a value that training never "
                    f"saw, and so counts as empty: {listing(counts)}."
                )
            )
        marks[column] = _one_hot(texts, categories)
    X = np.empty((n_rows, len(features)), order="F")  # column by column, as the table is stored
    for index, feature in enumerate(features):
        if feature.category is not None:
            X[:, index] = marks[feature.column][feature.category]
        elif feature.entry is not None and vectors is not None:
            X[:, index] = vectors[:, feature.entry]
        else:
            X[:, index] = stack.numbers(own[feature.column])
    return X


def _as_categories(texts: pd.Series, categories: list[str]) -> pd.Series:
    """Each text as the category that it spells: as it stands, in another case, or 1.0 for 1."""
    known = {fold(category): category for category in categories}
    written = pd.Series(texts.unique(), dtype=object)
    meant = {}
    for text, number in zip(written, as_numbers(written, "."), strict=True):
        if tidy(text) in categories or not tidy(text):
            meant[text] = tidy(text)
        elif fold(tidy(text)) in known:
            meant[text] = known[fold(tidy(text))]
        elif is_missing(text):
            meant[text] = ""
        elif np.isfinite(number) and cell_text(number) in categories:
            meant[text] = cell_text(number)
        else:
            meant[text] = tidy(text)
    return texts.map(meant)


def _one_hot(texts: pd.Series, categories: list[str]) -> dict[str, np.ndarray]:
    """For each category, which rows hold it."""
    from sklearn.preprocessing import OneHotEncoder

    step = OneHotEncoder(
        categories=[categories], handle_unknown="ignore", sparse_output=False, dtype=bool
    )
    marks = step.fit_transform(texts.to_numpy(dtype=object)[:, None])
    return dict(zip(categories, np.asarray(marks).T, strict=True))


def array_matrix(numbers: Numbers, encoder: Encoder) -> np.ndarray:
    width = numbers.X.shape[1]
    if numbers.names is None:
        _check_width(width, encoder.n_columns or len(encoder.features))
        if encoder.n_columns is None:  # a table's features, already encoded
            return numbers.X
    places = {name: place for place, name in enumerate(numbers.names or numbered(width))}
    if absent := [f.name for f in encoder.features if not f.is_number or f.column not in places]:
        raise lacking_columns(absent, places)
    return numbers.X.take([places[feature.column] for feature in encoder.features], axis=1)


def _check_width(width: int, expected: int) -> None:
    if width != expected:
        raise ReadError(f"The model takes {expected:,} columns, but these data have {width:,}.")
