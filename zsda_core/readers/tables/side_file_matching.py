"""A side file's columns put beside its partner's: by the ids that they share, or row for row."""

from itertools import product

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import Cure, ReadError, warning
from zsda_core.readers.file_names import split_name
from zsda_core.readers.tables import columns
from zsda_core.readers.tables.cells import as_numbers, as_text
from zsda_core.readers.tables.table import Table
from zsda_core.words import listing

# What the only column of a side file holds, by the file's name.
_NAMES = {"y": "label", "domain": "domain", "group": "group", None: "label"}


def join(main: Table, side: Table) -> None:
    """Add the columns of ``side`` to ``main``."""
    frame = side.frame.dropna(axis=1, how="all")
    if ids := shared_ids(main, side):
        own, theirs = _ids(main, ids[0]), _ids(side, ids[1])
        frame = frame.drop(columns=ids[1]).set_axis(theirs).reindex(own)
        note = f"{side.name} was joined to {main.name} by the ids in {ids[1]}."
        if absent := own[~own.isin(theirs)].tolist():
            note = warning(f"{note} It lacks {listing(absent)}.")
    else:
        frame = _row_for_row(main, side, frame)
        note = f"{side.name} was put beside {main.name}, row for row."
    frame = _renamed(frame.set_axis(main.frame.index), main, side)
    if side.decimal != main.decimal:
        frame = frame.apply(_parsed, side=side)
    main.frame = pd.concat([main.frame, frame], axis=1)
    main.beside += frame.columns.tolist()
    main.notes += [*side.notes, note]


def shared_ids(main: Table, side: Table) -> tuple[str, str] | None:
    """A column of each table, such that the side's holds most of the other's ids."""
    pairs = product(_id_columns(side), _id_columns(main))
    return next(((own, theirs) for theirs, own in pairs if _agree(main, own, side, theirs)), None)


def _agree(main: Table, own: str, side: Table, theirs: str) -> bool:
    ids, known = _ids(main, own), _ids(side, theirs)
    share = ids.isin(known).mean()
    n_counters = columns.is_counter(own) + columns.is_counter(theirs)
    if ids.str.isdecimal().all() and (n_counters > 0 or own.lower() != theirs.lower()):
        # Numbers overlap by chance, as rows counted from 0 and from 1 do. So all of them must
        # match, and a row counter is matched only with another.
        return bool(share == 1) and len(ids) == len(known) and n_counters != 1
    return bool(share > 1 / 2)


def _ids(table: Table, column: str) -> pd.Series:
    return as_text(table.frame[column]).str.strip()


def _id_columns(table: Table) -> list[str]:
    """Those that never repeat, and are text, named as ids, or whole numbers under a first name."""
    frame = table.frame
    return [
        name
        for place, (name, dtype) in enumerate(frame.dtypes.items())
        if (dtype.kind == "O" or (table.has_names and (columns.is_id(name) or place == 0)))
        and dtype.kind != "f"
        and name not in table.beside
        and frame[name].notna().all()
        and _ids(table, name).is_unique
    ]


def _row_for_row(main: Table, side: Table, frame: pd.DataFrame) -> pd.DataFrame:
    n_rows, width = main.frame.shape
    if (
        len(frame) == n_rows + 1
        and "0" in main.frame
        and _ids(side, frame.columns[0]).iloc[0] == "0"
    ):
        frame = frame.iloc[1:]  # pandas has named the column 0, as it has those of the partner
    if frame.shape[1] == 1 and frame.index[-1] - frame.index[0] + 1 == n_rows:
        frame = frame.reindex(range(frame.index[0], frame.index[-1] + 1))  # blank lines count
    if len(frame) != n_rows:
        problem = (
            f"{side.name} seems to describe the rows of {main.name}, but has {len(frame):,} rows "
            f"for its {n_rows:,}, and they share no ids."
        )
        if len(frame) in (width, width - 1):
            advice = (
                "Do not transpose it"
                if main.is_transposed
                else "If each column is a sample, say so"
            )
            raise ReadError(f"{problem} {advice}", Cure("transpose"))
        raise ReadError(f"{problem} Correct it, or give the other files without it.")
    for name in set(frame) & set(main.frame):
        if columns.is_counter(name):
            frame = frame.drop(columns=name)
        elif (
            columns.is_id(name)
            and (_ids(main, name).to_numpy() != _ids(side, name).to_numpy()).any()
        ):
            raise ReadError(
                f"{main.name} and {side.name} hold different ids in {name}. Correct them."
            )
    return frame


def _renamed(frame: pd.DataFrame, main: Table, side: Table) -> pd.DataFrame:
    """With names that say what the columns hold, and that differ from those of ``main``."""
    content = split_name(side.path.stem)[0]
    is_unnamed = not side.has_names or frame.columns.isin(["0", "x", "V1"]).all()
    if frame.shape[1] == 1 and content in _NAMES and is_unnamed:
        frame = frame.set_axis([_NAMES[content]], axis=1)
    elif is_unnamed:
        frame = frame.set_axis([f"side {i + 1}" for i in range(frame.shape[1])], axis=1)
    elif frame.shape[1] == 1 and content == "y":
        main.label = frame.columns[0]
    return frame.rename(columns=lambda n: f"{n} in {side.path.stem}" if n in main.frame else n)


def _parsed(cells: pd.Series, side: Table) -> pd.Series:
    """Fractions are read now, since the partner has another decimal mark."""
    numbers = as_numbers(cells, side.decimal)
    are_fractions = (np.isnan(numbers) == cells.isna()).all() and (numbers % 1 > 0).any()
    return pd.Series(numbers, cells.index) if are_fractions else cells
