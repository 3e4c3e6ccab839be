"""A pandas DataFrame as a table."""

import numpy as np
import pandas as pd

from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.columns import is_known_header
from zsda_core.readers.tables.formats import finished
from zsda_core.readers.tables.header_and_footer import SAMPLE_ROWS, names_by_place, unique_names
from zsda_core.readers.tables.table import Table, check_size, settle_decimal, spread

FRAME = "DataFrame"


def frame_table(given: pd.DataFrame, options: ReadOptions) -> Table:
    """A copy of ``given``. Its index gives the ids, unless a column does."""
    n_rows, n_columns = given.shape[::-1] if options.transpose else given.shape
    check_size(n_rows, n_columns, options.limits, FRAME)
    table = Table(FRAME, None, decimal=options.decimal or ".", is_transposed=options.transpose)
    if is_known_header(list(map(str, given.columns)), options):
        table.is_transposed = False
    elif options.earlier and not options.transpose:
        table.has_names = not pd.api.types.is_integer_dtype(given.columns)
        n_filled = n_columns - given.iloc[:, -1:].isna().all().sum()  # lines may end in a comma
        if by_place := names_by_place([n_columns, n_filled], table, options):
            given = given.iloc[:, : len(by_place)].set_axis(by_place, axis=1)
    numbers_the_rows = pd.api.types.is_integer_dtype(given.index) and given.index.name is None
    if table.is_transposed or not numbers_the_rows:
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
    if options.earlier:
        texts = table.frame.head(SAMPLE_ROWS).select_dtypes(exclude="number").to_numpy().ravel()
        settle_decimal(table, (cell for cell in texts if isinstance(cell, str)), options)
    return finished(table, options)
