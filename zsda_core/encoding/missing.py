"""Feature cells without a number: found, reported by domain, and dropped or filled."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.readers.label_types import fold
from zsda_core.readers.options import WARNING, ReadError, ReadOptions
from zsda_core.words import listing

_USUAL_STAND_INS = (-99999, -9999, -999, -99, 999, 9999, 99999)

# Says where the cell of X at (row, column) is in the user's file, and what it holds.
Locate = Callable[[int, int], str]


def settle_missing(data: DomainDataset, options: ReadOptions, locate: Locate) -> DomainDataset:
    """``data`` with only finite features, or an error that says where the others are."""
    low, high = _extremes(data)
    if options.missing_values or not np.isfinite([low, high]).all():
        data = _without_gaps(data, options, locate)
        low, high = _extremes(data)
    data.notes += _stand_in_notes(data, low, high)
    return data


def _extremes(data: DomainDataset) -> tuple[np.ndarray, np.ndarray]:
    """Of each column. They are finite only if all its cells are."""
    return data.X.min(axis=0), data.X.max(axis=0)


def _without_gaps(data: DomainDataset, options: ReadOptions, locate: Locate) -> DomainDataset:
    gaps = ~np.isfinite(data.X)
    for stand_in in options.missing_values:
        gaps |= _cells_of(stand_in, data)
    if not gaps.any():
        return data
    report = _report(data, gaps, locate)
    if options.missing == "stop":
        raise ReadError(f"{report} {_advice(gaps)}", "missing")
    data.notes.append(report)
    return _REMEDIES[options.missing](data, gaps)


def _cells_of(stand_in: float | str, data: DomainDataset) -> np.ndarray:
    """Where X holds a stand-in: -999 in any column, or "chol=0" in that one."""
    column, _, number = str(stand_in).rpartition("=")
    try:
        value = float(number)
    except ValueError:
        raise ReadError(
            f"A stand-in is a number, or a column and a number as in chol=0; {stand_in!r} is "
            "neither (--missing-value).",
            "missing_values",
        ) from None
    names, cells = _column_names(data), np.equal(data.X, value)
    if column:
        meant = names == column if column in names else np.vectorize(fold)(names) == fold(column)
        if not meant.any():
            raise ReadError(
                f"There is no feature {column!r} (--missing-value). The features are: "
                f"{listing(names, 20)}.",
                "missing_values",
            )
        return np.asarray(cells & meant)
    if value in (0, 1):
        yes_or_no = (np.isin(data.X, (0, 1)) | np.isnan(data.X)).all(axis=0) & cells.any(axis=0)
        cells[:, yes_or_no] = False
        if yes_or_no.any():
            data.notes.append(
                f"{WARNING}{value:g} was not taken as missing in the 0/1 columns "
                f"{listing(names[yes_or_no])}, which it would make constant. Name the column "
                f"that is meant, as in COLUMN={value:g} (--missing-value)."
            )
    if len(touched := names[cells.any(axis=0)]) > 1 and value not in _USUAL_STAND_INS:
        data.notes.append(
            f"{WARNING}{value:g} was taken as missing in {listing(touched)}. For one column "
            f"alone, write {touched[0]}={value:g} (--missing-value)."
        )
    return np.asarray(cells)


def _advice(gaps: np.ndarray) -> str:
    """The ways out that would leave something."""
    ways = {}
    if not gaps.any(axis=1).all():
        ways["drop-rows"] = "drop their rows"
    if not gaps.any(axis=0).all():
        ways["drop-columns"] = "drop their columns"
    if not gaps.all(axis=0).any():
        ways["fill"] = "fill them"
    if not ways:
        return "Correct them."
    return f"Correct them, or {', or '.join(ways.values())} (--missing {' or '.join(ways)})."


def _column_names(data: DomainDataset) -> np.ndarray:
    return np.array(data.feature_names or [f"column {i + 1}" for i in range(data.X.shape[1])])


def _by_domain(data: DomainDataset, counts: np.ndarray) -> str:
    totals = pd.Series(counts).groupby(data.domain, sort=False).sum()
    return listing(f"{domain} {count:,}" for domain, count in totals.items() if count)


def _report(data: DomainDataset, gaps: np.ndarray, locate: Locate) -> str:
    row, column = np.unravel_index(gaps.argmax(), gaps.shape)
    count = int(gaps.sum())
    cells = (
        "1 feature cell holds no number:"
        if count == 1
        else f"{count:,} feature cells hold no number, first"
    )
    report = (
        f"{cells} {locate(int(row), int(column))}. By domain: {_by_domain(data, gaps.sum(axis=1))}."
    )
    affected = gaps.any(axis=0)
    lacks = pd.DataFrame(gaps[:, affected]).groupby(data.domain, sort=False).all()
    lacks = lacks[lacks.any(axis=1)]
    if len(lacks):
        names = _column_names(data)[affected][lacks.any(axis=0)]
        report += (
            f" Whole columns ({listing(names)}) are empty in {listing(lacks.index)}: once filled, "
            "they give the domain away, so dropping them is safer."
        )
    return report


def _drop_rows(data: DomainDataset, gaps: np.ndarray) -> DomainDataset:
    rows = np.asarray(~gaps.any(axis=1))
    if not rows.any():
        raise ReadError(f"Every row lacks a cell. {_advice(gaps)}", "missing")
    left = set(data.domain[rows].tolist())
    lost = [name for name in data.domain_names if name not in left]
    note = f"Dropped {(~rows).sum():,} of {len(rows):,} rows"
    ids = np.arange(len(rows)) if data.row_ids is None else data.row_ids
    return DomainDataset(
        data.X[rows],
        data.y[rows],
        data.domain[rows],
        data.labelled[rows],
        data.task,
        feature_names=data.feature_names,
        row_ids=ids[rows],
        ids_are_row_numbers=data.ids_are_row_numbers or data.row_ids is None,
        sentences=None if data.sentences is None else data.sentences[rows],
        groups=None if data.groups is None else data.groups[rows],
        attributes={
            name: {domain: value for domain, value in values.items() if domain in left}
            for name, values in data.attributes.items()
        },
        notes=[*data.notes, f"{note}, among them all of {listing(lost)}." if lost else f"{note}."],
    )


def _drop_columns(data: DomainDataset, gaps: np.ndarray) -> DomainDataset:
    whole = ~gaps.any(axis=0)
    if not whole.any():
        raise ReadError(f"Every column lacks a cell. {_advice(gaps)}", "missing")
    names = _column_names(data)
    data.notes.append(f"Dropped columns: {listing(names[~whole])}.")
    data.X, data.feature_names = data.X[:, whole], names[whole].tolist()
    return data


def _fill(data: DomainDataset, gaps: np.ndarray) -> DomainDataset:
    """Each domain's own median, so that a held-out domain does not leak into the sources."""
    if (empty := gaps.all(axis=0)).any():
        raise ReadError(
            f"There is no number to fill {listing(_column_names(data)[empty])} with. "
            f"{_advice(gaps)}",
            "missing",
        )
    affected = gaps.any(axis=0)
    columns = pd.DataFrame(data.X[:, affected]).mask(gaps[:, affected])
    own = columns.groupby(data.domain).transform("median")
    data.X[:, affected] = columns.fillna(own).fillna(columns.median())
    data.notes.append("Filled each with its column's median in its domain, or else in all rows.")
    return data


_REMEDIES = {"drop-rows": _drop_rows, "drop-columns": _drop_columns, "fill": _fill}


def _stand_in_notes(data: DomainDataset, low: np.ndarray, high: np.ndarray) -> list[str]:
    """A warning for each value such as -999 that lies far outside the rest of its column."""
    notes = []
    for value in _USUAL_STAND_INS:
        suspects = np.flatnonzero((low == value) | (high == value))
        columns = data.X[:, suspects]
        is_value = columns == value
        far = np.abs(np.where(is_value, 0, columns)).max(axis=0) < abs(value) / 2
        if far.any():
            notes.append(
                f"{WARNING}{value} looks like a stand-in for a missing number in "
                f"{listing(_column_names(data)[suspects[far]])}. By domain: "
                f"{_by_domain(data, is_value[:, far].sum(axis=1))}. It was read as a number; "
                f"declare it (--missing-value={value}) to drop or fill it."
            )
    return notes
