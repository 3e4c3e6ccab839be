"""A pandas DataFrame as a table."""

import numpy as np
import pandas as pd

from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.formats import finished
from zsda_core.readers.tables.header_and_footer import unique_names
from zsda_core.readers.tables.table import Table, check_size, spread

FRAME = "DataFrame"


def frame_table(given: pd.DataFrame, options: ReadOptions) -> Table:
    """A copy of ``given``. Its index gives the ids, unless a column does."""
    n_rows, n_columns = given.shape[::-1] if options.transpose else given.shape
    check_size(n_rows, n_columns, options.limits, FRAME)
    table = Table(FRAME, None, decimal=options.decimal or ".", is_transposed=options.transpose)
    numbers_the_rows = pd.api.types.is_integer_dtype(given.index) and given.index.name is None
    if options.transpose or not numbers_the_rows:
        given = given.reset_index(drop=given.index.name in given.columns)
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in given.columns]
    columns: dict[str, np.ndarray] = {}
    for name, (_, cells) in zip(unique_names(names, FRAME), given.items(), strict=True):
        if cells.dtype == object and len(cells) and pd.api.types.is_list_like(cells.iloc[0]):
            columns |= spread(name, cells.tolist(), options.limits, FRAME)
        elif pd.api.types.is_numeric_dtype(cells) and not isinstance(cells.dtype, pd.SparseDtype):
            columns[name] = cells.array
        else:
            columns[name] = cells.to_numpy()
    table.frame = pd.DataFrame(columns, given.index, copy=True)
    return finished(table, options)
