"""The numbers of an encoder's features, from raw cells. Gaps are left as they are."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import ReadError
from zsda_core.encoding.encoder import Encoder
from zsda_core.readers.label_types import fold, tidy
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.raw_rows import Numbers
from zsda_core.readers.tables.cells import as_numbers, cell_text, is_missing
from zsda_core.readers.tables.columns import match
from zsda_core.readers.tables.stack import Stack
from zsda_core.readers.tables.table import numbered
from zsda_core.words import listing


def lacking_columns(names: Iterable[str]) -> ReadError:
    return ReadError(f"The data lack columns that the model needs: {listing(names)}.")


def table_matrix(
    stack: Stack,
    encoder: Encoder,
    vectors: np.ndarray | None,
    options: ReadOptions,
    notes: list[str],
    exact: bool = False,
) -> np.ndarray:
    """``vectors`` are those of the sentences. With ``exact``, Yes is not the category yes."""
    features, n_rows = encoder.features, sum(stack.sizes)
    options.limits.check_shape(n_rows, len(features), "The table")
    present = set(stack.names)
    wanted = dict.fromkeys(feature.column for feature in features)
    own_name = {name: name if name in present else match(name, stack.names) for name in wanted}
    own = {name: found for name, found in own_name.items() if found}
    if len(own) < len(wanted):
        raise lacking_columns(name for name in wanted if name not in own)
    if all(feature.is_number for feature in features):
        floats = stack.take_floats([own[feature.column] for feature in features])
        if floats is not None:
            return floats
    marks = {}
    for column, categories in encoder.categories.items():
        texts = stack.texts(own[column])
        texts = texts.map(tidy) if exact else _as_categories(texts, categories)
        if unseen := set(texts) - {"", *categories}:
            notes.append(
                f"The model never saw these values of {column}: {listing(sorted(unseen))}."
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
    expected = encoder.n_columns or len(encoder.features)
    if numbers.names is None and width != expected:
        raise ReadError(f"The model takes {expected:,} columns, but these data have {width:,}.")
    places = {name: place for place, name in enumerate(numbers.names or numbered(width))}
    if absent := [f.name for f in encoder.features if not f.is_number or f.column not in places]:
        raise lacking_columns(absent)
    return numbers.X.take([places[feature.column] for feature in encoder.features], axis=1)
