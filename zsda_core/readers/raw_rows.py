"""What a reader gives: rows as they were stored, with their ids, labels and domains."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from zsda_core.readers.tables.stack import Place, Stack
from zsda_core.task import Task


@dataclass(frozen=True)
class Numbers:
    """Cells that were stored as a matrix. ``locate`` takes the indices of a row and a column."""

    X: np.ndarray
    locate: Callable[[int, int], Place]
    names: list[str] | None = None


@dataclass(frozen=True)
class RawRows:
    """Nothing here is a feature yet: text is still text, and no gap is filled.

    Attributes
    ----------
    cells : Stack or Numbers
    y, labelled, task, domain, ids, ids_are_row_numbers, groups
        As in ``DomainDataset``.
    roles : dict
        For a table, the column that gave each of those, as in ``{"label_column": "outcome"}``.
    ending : str
        What was cut from the names of files of arrays, to name their domains.
    likely_domains : list of str
        Columns that may hold the domains, where none was found or named.
    notes, id_notes : list of str
        The second are shown after the encoder's notes on the columns.
    """

    cells: Stack | Numbers
    y: np.ndarray
    domain: np.ndarray
    labelled: np.ndarray
    task: Task
    ids: np.ndarray | None = None
    ids_are_row_numbers: bool = False
    groups: np.ndarray | None = None
    roles: dict[Any, str] = field(default_factory=dict)
    ending: str = ""
    likely_domains: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    id_notes: list[str] = field(default_factory=list)
