"""Facts about whole domains, from a table with a row for each. They never become features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import Cure, Note, ReadError, warning
from zsda_core.readers.label_types import fold, spelled_as, tidy
from zsda_core.readers.tables.cells import is_missing
from zsda_core.readers.tables.columns import is_counter, match
from zsda_core.readers.tables.stack import Stack
from zsda_core.readers.tables.table import Table
from zsda_core.words import listing

# {attribute: {domain: value}}, with no entry for a value that is not known
Attributes = dict[str, dict[str, Any]]


def attributes_in(table: Table, domains: Sequence[str]) -> tuple[Attributes, list[str]]:
    """The attributes of these domains, and notes. The column that matches best has their names."""
    stack = Stack([table])
    spelled = {name: spelled_as(stack.texts(name), domains) for name in stack.names}
    key = max(spelled, key=lambda n: (len(set(spelled[n]) & set(domains)), not is_counter(n)))
    names = spelled[key]
    if not (matched := names.isin(domains)).any():
        raise ReadError(
            f"No column of {table.name} holds the domains' names, such as {listing(domains, 3)}. "
            f"Its columns are {listing(stack.names)}",
            Cure("attributes"),
        )
    attributes, notes = {}, list(table.notes)
    for column in stack.names:
        if column == key or is_counter(column):
            continue
        values = _values(stack, column, notes).set_axis(names)[matched.to_numpy()].dropna()
        counts = values.groupby(level=0).nunique()
        if (counts > 1).any():
            raise ReadError(
                f"{table.name} gives several values of {column} for {counts.idxmax()}. It needs "
                "one row for each domain",
                Cure("attributes"),
            )
        if len(values):
            attributes[column] = values.to_dict()
    if not attributes:
        raise ReadError(f"{table.name} has only the domains' names", Cure("attributes"))
    notes.append(
        Note(
            f"Attributes of the domains from {table.name}, matched by {key}",
            Cure("attributes"),
            f": {listing(attributes)}. No model is trained on them.",
        )
    )
    if unknown := [name for name in names[~matched] if name]:
        notes.append(warning(f"These names in {table.name} match no domain: {listing(unknown)}."))
    if absent := pd.Index(domains).difference(names, sort=False).tolist():
        notes.append(warning(f"{table.name} has no row for {listing(absent)}."))
    return attributes, notes


def constant_columns(stack: Stack, names: Sequence[str], domain: np.ndarray) -> Attributes:
    """Those of these columns that the table has, and that have one value in each domain."""
    found = {}
    for name in names:
        if column := match(name, stack.names):
            by_domain = _values(stack, column, []).groupby(domain)
            if by_domain.nunique().max() == 1:
                found[name] = by_domain.first().dropna().to_dict()
    return found


def _values(stack: Stack, column: str, notes: list[str]) -> pd.Series:
    """Numbers if all are numbers, and otherwise text in one spelling. NaN where not known."""
    numbers, texts = pd.Series(stack.numbers(column)), stack.texts(column).map(tidy)
    is_gap = texts.map(is_missing).astype(bool)
    words = texts[~is_gap & ~np.isfinite(numbers)]
    if words.empty:
        return numbers.mask(is_gap)
    if len(words) < numbers.count():
        place = stack.locate(words.index[0], column)
        notes.append(warning(f"{column} was read as categories, since {place.words}."))
    is_gap &= texts.str.lower() != "none"  # among categories, that is one of them
    return texts.groupby(texts.map(fold)).transform("first").mask(is_gap)
