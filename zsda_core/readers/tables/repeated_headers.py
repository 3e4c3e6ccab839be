"""Headers in the middle of a table, which was made by joining files end to end."""

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import ReadError
from zsda_core.readers.label_types import fold, tidy
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.cells import as_numbers, cell_text, is_number
from zsda_core.readers.tables.columns import read_as_written
from zsda_core.readers.tables.table import Table
from zsda_core.words import listing


def as_name(cell: object) -> str:
    """A byte-order mark in the middle of a file leaves the quotes after it in the cell."""
    return fold(tidy(cell_text(cell)).strip('"'))


def drop_repeated_headers(table: Table, options: ReadOptions) -> None:
    """Each goes with its row of units, if the first has one."""
    frame = table.frame
    names = [as_name(name) for name in frame if not name.startswith("unnamed ")]
    texts = [name for name, dtype in frame.dtypes.items() if dtype.kind == "O"]
    n_words = sum(not is_number(name) for name in names)
    if not table.has_names or not 0 < n_words <= len(texts):  # a header would make text of each
        return
    cells, known = frame[texts[-1]], set(names)
    suspects = cells.isin([cell for cell in cells.dropna().unique() if as_name(cell) in known])
    repeats: list[int] = []
    for place in np.flatnonzero(suspects).tolist():
        found = [as_name(cell) for cell in frame.iloc[place].dropna()]
        if found == names:
            repeats += range(place, min(place + 1 + table.has_units, len(frame)))
        elif sorted(found) == sorted(names):
            raise ReadError(
                f"{table.name}, row {frame.index[place]}, repeats the header in another order. "
                "Give the files that were joined there one by one."
            )
    if repeats:
        rows = listing(frame.index[repeats])
        table.notes.append(f"{table.name}: skipped rows that repeat the header: {rows}.")
        frame = frame.iloc[np.setdiff1d(np.arange(len(frame)), repeats)]
        verbatim = frame.columns[read_as_written(list(frame), options)]
        parsed = {n: _parsed(frame[n], table) for n in texts if n not in verbatim}
        table.frame = frame.assign(**parsed)


def _parsed(cells: pd.Series, table: Table) -> pd.Series:
    """As numbers, where only the repeated header made text of them."""
    numbers = pd.Series(as_numbers(cells, table.decimal), cells.index)
    return numbers if numbers.count() == cells.count() else cells
