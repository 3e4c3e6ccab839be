"""Several tables, one below the other, with their columns matched by name."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from zsda_core.readers.label_types import fold
from zsda_core.readers.tables.cells import as_numbers, as_text, cell_text, is_missing, is_sentence
from zsda_core.readers.tables.header_and_footer import SAMPLE_ROWS
from zsda_core.readers.tables.table import Table

_PADDED = re.compile(r"0\d+")
_MOST_CODES = 100


class Place(NamedTuple):
    """A cell's file; and for a message, where it is in that file and what it holds."""

    file: str
    words: str


class Stack:
    """Joins one column at a time, so that the whole is never copied.

    A column that a table lacks is empty in that table's rows.
    """

    def __init__(self, tables: Sequence[Table]) -> None:
        self.tables = tables
        self.sizes = [len(table.frame) for table in tables]
        self._parts: dict[str, dict[int, str]] = {}  # what each table calls a column
        for index, table in enumerate(tables):
            unmatched = {fold(name): name for name in self._parts if name not in table.frame}
            for name in table.frame.columns.tolist():
                if name.startswith("unnamed ") and table.frame[name].isna().all():
                    continue
                known = name if name in self._parts else unmatched.pop(fold(name), name)
                self._parts.setdefault(known, {})[index] = name
        self.names = list(self._parts)
        self.beside = {name for table in tables for name in table.beside}
        self.nominal = {name for table in tables for name in table.nominal}

    def _pieces(self, name: str) -> list[pd.Series]:
        parts = self._parts[name]
        return [
            self.tables[i].frame[parts[i]] if i in parts else pd.Series(np.full(size, np.nan))
            for i, size in enumerate(self.sizes)
        ]

    def texts(self, name: str) -> pd.Series:
        """Strings, empty where there is nothing."""
        return pd.concat([as_text(piece) for piece in self._pieces(name)], ignore_index=True)

    def holds_text(self, name: str) -> bool:
        """Whether the first table that has the column holds anything but numbers in it."""
        index, own_name = next(iter(self._parts[name].items()))
        return own_name in self._text_columns[index]

    @cached_property
    def _text_columns(self) -> list[set[str]]:
        types = (table.frame.dtypes.items() for table in self.tables)
        return [{name for name, dtype in each if dtype.kind not in "fiub"} for each in types]

    def first_cells(self, name: str) -> pd.Series:
        """Some filled cells from the top of the first table that has the column."""
        index, own_name = next(iter(self._parts[name].items()))
        return self.tables[index].frame[own_name].iloc[:SAMPLE_ROWS].dropna()

    def holds_sentences(self, name: str) -> bool:
        """Some sentences are short, so a third will do."""
        if not self.holds_text(name):
            return False
        cells = self.first_cells(name)
        count = sum(isinstance(cell, str) and is_sentence(cell) for cell in cells)
        return count > 0 and count >= len(cells) / 3

    def half_parsed_codes(self) -> list[str]:
        """The columns of codes where 01 or 1.0 is text in some rows, and a number in others.

        pandas decides that for each file, and for each block of a long one.
        """
        found = []
        for name, parts in self._parts.items():
            if any(own_name in self._text_columns[i] for i, own_name in parts.items()):
                cells = [cell for piece in self._pieces(name) for cell in piece.dropna().unique()]
                texts = [cell for cell in cells if isinstance(cell, str)]
                is_mixed = len(texts) < len(cells) and not all(map(is_missing, texts))
                if is_mixed and (len(cells) <= _MOST_CODES or any(map(_PADDED.fullmatch, texts))):
                    found.append(name)
        return found

    def numbers(self, name: str, without: re.Pattern[str] | None = None) -> np.ndarray:
        """Floats, with NaN for the rest. What ``without`` matches is first taken from each cell."""
        pieces = self._pieces(name)
        if without:
            pieces = [as_text(piece).str.replace(without, "", regex=True) for piece in pieces]
        numbers = [
            as_numbers(p, table.decimal) for p, table in zip(pieces, self.tables, strict=True)
        ]
        return numbers[0] if len(numbers) == 1 else np.concatenate(numbers)

    def take_floats(self, names: list[str]) -> np.ndarray | None:
        """These columns of a lone table, if all hold floats. Writing to them may alter the table.

        Neighbouring columns usually need no copy, which would cost a fifth as much as parsing them.
        """
        frame = self.tables[0].frame
        if len(self.tables) > 1 or (frame.dtypes[names] != np.float64).any():
            return None
        floats = np.asfortranarray(frame[names].to_numpy())
        floats.flags.writeable = True
        return floats

    def lacking(self, name: str) -> list[str]:
        """The tables without this column."""
        return [table.name for i, table in enumerate(self.tables) if i not in self._parts[name]]

    def locate(self, row: int, name: str) -> Place:
        index = int(np.searchsorted(np.cumsum(self.sizes), row, side="right"))
        table, within = self.tables[index], row - sum(self.sizes[:index])
        if index not in self._parts[name]:
            return Place(table.name, f"{table.name} has no column {name!r}")
        cell = table.frame[self._parts[name][index]].iloc[within]
        content = (
            "is empty or marked as missing" if pd.isna(cell) else f"holds {cell_text(cell)[:40]!r}"
        )
        number = table.frame.index[within]
        return Place(table.name, f"{table.name}, row {number}, column {name!r} {content}")
