"""One file's cells, and what the readers of all formats share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from zsda_core.datasets.limits import Limits
from zsda_core.datasets.options import DecimalMark, ReadOptions
from zsda_core.datasets.tables.cells import guess_decimal

_SPARE_COLUMNS = 64  # allowed beyond the limit on features, for the label, ids and the like
_SPARE_ROWS = 1000  # the same for rows: titles, blank lines and totals
_ROLES = 4  # the label, the domain, the group and the id


@dataclass
class Table:
    """``frame`` is indexed by row number. ``decimal`` applies to numbers that it holds as text."""

    name: str
    on_disk: Path | None
    frame: pd.DataFrame = field(default_factory=pd.DataFrame)
    decimal: DecimalMark = "."
    notes: list[str] = field(default_factory=list)


def check_size(n_rows: int, n_columns: int, limits: Limits, name: str) -> None:
    limits.check("features", n_columns - _SPARE_COLUMNS, name)
    limits.check("rows", n_rows - _SPARE_ROWS, name)
    limits.check("cells", feature_cells(n_rows, n_columns), name)


def feature_cells(n_rows: int, n_columns: int) -> int:
    """The cells that count while it is not yet known which columns hold labels and the like."""
    return n_rows * max(n_columns - _ROLES, 1)


def row_cap(n_columns: int, limits: Limits) -> int:
    """Read no more rows than this: ``check_size`` refuses a table that has so many."""
    return min(limits.cells // feature_cells(1, n_columns), limits.rows + _SPARE_ROWS) + 1


def settle_decimal(
    table: Table, cells: Iterable[str], separator: str, options: ReadOptions
) -> None:
    table.decimal = options.decimal or guess_decimal(cells, separator, table.name)
    if table.decimal == "," and options.decimal is None:
        table.notes.append(f"{table.name}: commas in numbers are decimal marks (--decimal).")


def filled_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """Column by column, since the first settles most rows and a wide frame has thousands."""
    blank = np.ones(len(frame), dtype=bool)
    for _, cells in frame.items():
        blank &= cells.isna().to_numpy()
        if not blank.any():
            return frame
    return frame[~blank]
