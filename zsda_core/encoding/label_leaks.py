"""Columns that give the label away, such as ``label_idx`` beside ``label``."""

import numpy as np
import pandas as pd

from zsda_core.readers.raw_rows import RawRows
from zsda_core.readers.tables import columns

# In fewer rows, a true feature may match the classes by chance.
_ENOUGH_ROWS = 20
_CLOSE = 0.9  # a rank correlation
_VERY_CLOSE = 0.99
_SAME = 0.9999
_FIRST_ROWS = 200


class LeakFinder:
    """Compares columns, of numbers or of text, with the labels of the labelled rows."""

    def __init__(self, rows: RawRows) -> None:
        self.column, self.task = rows.roles.get("label_column", ""), rows.task
        self.rows = np.flatnonzero(rows.labelled)
        self.y = rows.y[self.rows]
        self.codes, self.classes = pd.factorize(self.y)
        # Some rows, from the lowest label to the highest.
        self.ladder = self.rows[np.argsort(self.y)[:: max(1, len(self.y) // _ENOUGH_ROWS)]]

    def is_copy(self, name: str, values: np.ndarray) -> bool:
        """Whether the column is the label in another form: renumbered, rescaled or one-hot."""
        related = columns.is_named_after(name, self.column)
        if self.task == "regression":
            is_suspect = related or (len(self.rows) >= _ENOUGH_ROWS and self._climbs(values))
            return is_suspect and self._correlation(values) > _SAME
        count = self._values_set_by_class(values)
        if related:
            return count > 1
        return count == len(self.classes) > 1 and len(self.rows) >= _ENOUGH_ROWS

    def follows(self, name: str, values: np.ndarray) -> bool:
        """Whether the column is so close to the label that it may have been made from it."""
        if len(self.rows) < _ENOUGH_ROWS:
            return False
        if self.task == "regression":
            if columns.is_named_after(name, self.column):
                return self._correlation(values) > _CLOSE
            return self._climbs(values) and self._correlation(values) > _VERY_CLOSE
        return self._values_set_by_class(values) > 1

    def _climbs(self, values: np.ndarray) -> bool:
        """The quick test for a number: whether it mostly rises with the label, or mostly falls."""
        if values.dtype == object:
            return False
        steps = np.diff(values[self.ladder])
        rises, falls = (steps > 0).sum(), (steps < 0).sum()
        return bool(min(rises, falls) * 2 < max(rises, falls))

    def _values_set_by_class(self, values: np.ndarray) -> int:
        """How many values the column has if each class has only one, and otherwise 0."""
        if len(self.rows) < 2 * max(len(self.classes), 1):
            return 0
        # Quick answers, which settle nearly every column.
        first = values[self.rows[:_FIRST_ROWS]]
        if first.dtype == float and (first > np.floor(first)).any():
            return 0
        if len(pd.unique(first)) > len(self.classes) + 1:
            return 0
        if len(pd.unique(values[self.rows])) == 1:  # such as the blank border of images
            return 1
        cells = pd.Series(values[self.rows])
        cells = cells[cells.notna() & (cells != "")]
        if len(cells) < len(self.rows) / 2 or (cells.dtype == float and (cells % 1 != 0).any()):
            return 0
        by_class = cells.groupby(self.codes[cells.index]).nunique()
        return int(cells.nunique()) if (by_class == 1).all() else 0

    def _correlation(self, values: np.ndarray) -> float:
        if values.dtype == object or len(self.classes) < 3:
            return 0
        both = pd.DataFrame({"column": values[self.rows], "label": self.y}).dropna()
        if len(both) < len(self.rows) / 2:
            return 0
        return float(abs(both.corr("spearman").iloc[0, 1]))
