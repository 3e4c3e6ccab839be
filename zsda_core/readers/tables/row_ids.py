"""Which column tells the rows apart, and which numbers look like ids."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import Cure, Note, warning
from zsda_core.readers.tables import columns
from zsda_core.readers.tables.cells import DATE
from zsda_core.readers.tables.dataframes import FRAME
from zsda_core.readers.tables.stack import Stack

# An id may be typed twice or left out now and then, and still be the file's id.
_LEAST_DISTINCT = 0.9
_CODE = re.compile(r"(?=.*[^\W\d])\S{4,100}")  # such as a barcode: a letter, and no space
_FEWEST_ROWS = 10
_LONG_NUMBER = 100_000


def guess_id(stack: Stack, names: Sequence[str], domain: np.ndarray) -> str | None:
    """The best of ``names`` that tells rows apart. One named just "id" is used even if it fails."""
    named = sorted(filter(columns.may_name_rows, names), key=columns.id_rank)
    codes = [name for name in names if name not in named and _holds_codes(stack, name)]
    shares = {name: distinct_share(stack.texts(name), domain) for name in (*named, *codes)}
    good = [name for name in named if shares[name] >= _LEAST_DISTINCT]
    # A row counter is unique too, but the file's owner knows the rows by the other ids.
    own = [name for name in good if not columns.is_counter(name)]
    if own:
        return max(own, key=shares.__getitem__)
    others = (
        *good,
        *(name for name in codes if shares[name] >= _LEAST_DISTINCT),
        *(name for name in named if name.lower() == "id"),
        *(name for name in names[:1] if len(names) > 1 and _numbers_the_rows(stack, name, domain)),
    )
    return next(iter(others), None)


def _numbers_the_rows(stack: Stack, name: str, domain: np.ndarray) -> bool:
    is_counter = counts_rows(stack.numbers(name)) and not stack.tables[0].features
    return is_counter and name == stack.names[0] and distinct_share(stack.texts(name), domain) == 1


def counts_rows(numbers: np.ndarray) -> bool:
    return len(numbers) >= _FEWEST_ROWS and bool(np.mean(np.diff(numbers) == 1) > 0.85)


def distinct_share(ids: pd.Series, domain: np.ndarray) -> float:
    """The share of rows that are the first of their domain with their id."""
    repeats = pd.DataFrame({"domain": domain, "id": ids}).duplicated()
    return float((~repeats & (ids != "")).mean())


def _holds_codes(stack: Stack, name: str) -> bool:
    if not stack.holds_text(name):
        return False
    first = stack.first_cells(name)
    return first.nunique() >= _FEWEST_ROWS and all(
        isinstance(cell, str)
        and _CODE.fullmatch(cell)
        and not DATE.fullmatch(cell)
        and np.isnan(pd.to_numeric(cell.replace(",", "."), errors="coerce"))
        for cell in first
    )


def row_ids(stack: Stack, column: str | None, domain: np.ndarray, notes: list[str]) -> np.ndarray:
    """The id column, or else each row's number in its file, as a spreadsheet shows it."""
    if column is None:
        origin = (
            "the index" if stack.tables[0].name == FRAME else "counted from the top of each file"
        )
        notes.append(
            Note(
                "No column tells the rows apart",
                Cure("id_column"),
                f", so the ids in results are row numbers: {origin}.",
            )
        )
        return np.concatenate([table.frame.index for table in stack.tables])
    ids = stack.texts(column).str.strip()
    if (share := distinct_share(ids, domain)) < 1:
        notes.append(
            warning(
                f"{column} is empty or repeats an earlier id of its domain in "
                f"{round((1 - share) * len(ids)):,} of {len(ids):,} rows",
                Cure("id_column"),
            )
        )
    return ids.to_numpy()


def looks_like_ids(numbers: np.ndarray) -> bool:
    """Whole numbers that never repeat, or that are long and all of one length."""
    if (numbers[:_FEWEST_ROWS] > np.floor(numbers[:_FEWEST_ROWS])).any():
        return False  # the quick answer for nearly every column
    known = numbers[np.isfinite(numbers)]
    if len(known) < _FEWEST_ROWS or known.min() < 0 or (known % 1 != 0).any():
        return False
    count = len(np.unique(known))
    one_length = known.min() >= _LONG_NUMBER and known.max() < 10 * known.min()
    return count == len(known) or (bool(one_length) and count >= _FEWEST_ROWS)
