"""Tables with a feature in each row and a sample in each column."""

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import Cure, Note
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.cells import as_numbers, as_text
from zsda_core.readers.tables.columns import is_id, may_have_role
from zsda_core.readers.tables.header_and_footer import unique_names
from zsda_core.readers.tables.table import Table, check_size, numbered


def transpose(table: Table, options: ReadOptions) -> None:
    """The first column, if it holds names, becomes the header, and the header a first column."""
    is_filled = table.frame.notna().any().to_numpy(copy=True)
    is_filled[0] = True
    frame = table.frame.loc[:, is_filled]
    had_header, corner = table.has_names, ""
    table.has_names = _begins_with_names(table)
    if table.has_names:
        corner, names = frame.columns[0], as_text(frame.iloc[:, 0]).tolist()
        frame = frame.iloc[:, 1:]
    else:
        names = numbered(len(frame))
    check_size(frame.shape[1], len(frame), options.limits, table.name)
    places = np.arange(frame.shape[1]) + (2 if table.has_names else 1)  # as the file counts
    turned = pd.DataFrame(frame.to_numpy().T, places, unique_names(names, table.name))
    if had_header:
        # The corner cell may say "gene", of the column below it, or "label", of the row beside it.
        name = corner if corner and may_have_role(corner, options) and not is_id(corner) else "id"
        turned.insert(0, f"sample {name}" if name in turned else name, frame.columns.to_numpy())
    table.frame = turned
    table.notes.append(
        Note(f"{table.name} was transposed: its columns count as rows", Cure("transpose"))
    )


def _begins_with_names(table: Table) -> bool:
    """Words; or whole numbers that never repeat, such as the codes of genes."""
    first = table.frame.iloc[:, 0]
    numbers = as_numbers(first, table.decimal)
    if np.isnan(numbers).mean() > 1 / 2:
        return True
    corner = table.frame.columns[0]
    is_code = first.is_unique and bool((numbers % 1 == 0).all())
    return table.has_names and (is_id(corner) or (is_code and not corner[-1].isdecimal()))
