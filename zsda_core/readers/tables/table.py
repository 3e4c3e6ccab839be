"""One file's cells, and what the readers of all formats share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.limits import Limits
from zsda_core.datasets.notes import Cure, Note, ReadError
from zsda_core.readers.options import DecimalMark, ReadOptions
from zsda_core.readers.tables.cells import as_text, guess_decimal

_SPARE_COLUMNS = 64  # allowed beyond the limit on features, for the label, ids and the like
_SPARE_ROWS = 1000  # the same for rows: titles, blank lines and totals
_ROLES = 4  # the label, the domain, the group and the id


@dataclass(eq=False)
class Table:
    """The cells of one file.

    Attributes
    ----------
    frame : DataFrame
        Indexed by row number.
    decimal : {".", ","}
        The mark in the numbers that ``frame`` holds as text.
    separator, sheet : str or None
        Of a text file, and of a workbook.
    has_names : bool
        Whether the columns were named, in the file or by the user, and not just numbered.
    has_units : bool
        Whether a row of units follows the header.
    is_transposed : bool
        Whether the file has a sample in each column.
    omits_zeros : bool
        Whether a column that the file never mentions is one of zeros.
    label : str or None
        The column that the file's format or name marks as the label.
    features : list of str
        Columns that the format marks as features, as an array's are.
    nominal : list of str
        Columns that the format declares to hold categories, even if those are digits.
    beside : list of str
        Columns that were joined from a file of labels, and so are no features.
    unjoined : list of Table
        Files that lay beside this one, but do not fit its rows. They may describe its domains.
    """

    name: str
    on_disk: Path | None
    frame: pd.DataFrame = field(default_factory=pd.DataFrame)
    decimal: DecimalMark = "."
    separator: Any = None
    sheet: str | None = None
    notes: list[str] = field(default_factory=list)
    has_names: bool = True
    has_units: bool = False
    is_transposed: bool = False
    omits_zeros: bool = False
    label: str | None = None
    features: list[str] = field(default_factory=list)
    nominal: list[str] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)
    unjoined: list["Table"] = field(default_factory=list)

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)


def numbered(width: int) -> list[str]:
    """Names for columns that have none."""
    return [f"column {i + 1}" for i in range(width)]


def spread(column: str, vectors: Sequence[Any], limits: Limits, name: str) -> dict[str, np.ndarray]:
    """A column of vectors, such as embeddings, as one column for each entry."""
    shapes = {np.shape(vector) for vector in vectors}
    if len(shapes) != 1 or () in shapes:
        raise ReadError(f"In {name}, the lists in {column!r} must all have one length.")
    limits.check("features", np.size(vectors[0]), name)
    matrix = np.array(vectors).reshape(len(vectors), -1)
    return {f"{column}[{i}]": values for i, values in enumerate(matrix.T)}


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


def settle_decimal(table: Table, cells: Iterable[str], options: ReadOptions) -> None:
    """Where the cells fit either mark, a file that is laid out as training's has the same."""
    earlier = options.earlier
    known = earlier.decimal if earlier and table.separator in (None, earlier.separator) else None
    table.decimal = options.decimal or guess_decimal(cells, table.separator, table.name, known)
    if table.decimal == "," and options.decimal is None:
        table.notes.append(
            Note(f"{table.name}: commas in numbers are decimal marks", Cure("decimal"))
        )


def filled_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """``frame`` without its blank rows."""
    # Column by column, to stop early: in a wide table, the second column usually shows none blank.
    blank = np.ones(len(frame), dtype=bool)
    for place in range(1, frame.shape[1]):
        blank &= frame.iloc[:, place].isna().to_numpy()
        if not blank.any():
            return frame
    # A line of nothing but spaces has them in its first cell.
    blank[blank] = as_text(frame.iloc[:, 0][blank]).str.strip() == ""
    return frame[~blank]
