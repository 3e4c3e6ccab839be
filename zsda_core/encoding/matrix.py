"""The numbers of an encoder's features, from raw cells. Gaps are left as they are."""

from collections import defaultdict
from collections.abc import Iterable
from typing import cast

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import ReadError, warning
from zsda_core.encoding import marked_numbers
from zsda_core.encoding.encoder import Encoder, Feature
from zsda_core.readers.label_types import fold, spelled_as, tidy, unambiguous
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.raw_rows import Numbers, RawRows
from zsda_core.readers.tables.cells import is_missing
from zsda_core.readers.tables.columns import is_id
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
    present, alike = set(stack.names), unambiguous(map(fold, stack.names), stack.names)
    own = {name: name if name in present else alike.get(fold(name)) for name in encoder.columns}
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
    X = np.empty((n_rows, len(features)), order="F")  # column by column, as the table is stored
    # A model that has no encoder reads as it always did: Yes is not yes, and <5 is no number.
    exact = bool(options.features and not options.earlier)
    by_column = defaultdict(list)
    for index, feature in enumerate(features):
        if feature.entry is not None and vectors is not None:
            X[:, index] = vectors[:, feature.entry]
        else:
            by_column[feature.column, feature.category is not None].append(index)
    for (column, is_text), indices in by_column.items():
        made = [features[index] for index in indices]
        if is_text:
            X[:, indices] = _one_hot(stack.texts(own[column]), made, exact, notes)
        elif exact:
            X[:, indices] = stack.numbers(own[column])[:, None]
        else:
            marked = [feature for feature in made if feature.mark]
            numbers, marks = marked_numbers.read(stack, own[column], marked, notes)
            for index, feature in zip(indices, made, strict=True):
                X[:, index] = marks == feature.mark if feature.mark else numbers
    return X


def _one_hot(
    texts: pd.Series, features: list[Feature], exact: bool, notes: list[str]
) -> np.ndarray:
    """For each of a column's categories, which rows hold it."""
    categories = [str(feature.category) for feature in features]
    texts = texts.map(tidy) if exact else spelled_as(texts, categories)
    codes = pd.Index(categories, dtype=object).get_indexer(texts)
    others = texts[codes < 0].value_counts()
    if unseen := {text: count for text, count in others.items() if not is_missing(text)}:
        counts = (f"{text[:40]} ({count:,})" for text, count in unseen.items())
        notes.append(
            warning(
                f"In {counted(sum(unseen.values()), 'row')}, {features[0].column} has a value that "
                f"training never saw, and so counts as empty: {listing(counts)}."
            )
        )
    for code, feature in enumerate(features):
        if feature.takes_blanks:
            codes[texts == ""] = code
    return np.asarray(codes[:, None] == np.arange(len(features)))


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
