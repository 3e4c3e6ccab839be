"""Feature cells without a number: found, reported by domain, and dropped or filled."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.notes import Cure, Note, ReadError, warning
from zsda_core.encoding.encoder import Feature
from zsda_core.readers.label_types import fold
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.stack import Place
from zsda_core.readers.tables.table import numbered
from zsda_core.words import listing

_USUAL_STAND_INS = (-99999, -9999, -999, -99, 999, 9999, 99999)

# Says where the cell of X at (row, column) is in the user's file, and what it holds.
Locate = Callable[[int, int], Place]


def with_stand_ins(
    data: DomainDataset, features: list[Feature], options: ReadOptions
) -> list[Feature]:
    """``features``, each with the numbers that the user has declared to be gaps in it."""
    for declared in options.missing_values:
        value, meant = _stand_in(declared, data)
        if not np.isfinite(value):
            continue  # a gap in any case, and JSON could not hold it
        features = [
            replace(feature, stand_ins=[*feature.stand_ins, value]) if is_meant else feature
            for feature, is_meant in zip(features, meant, strict=True)
        ]
    return features


def _stand_in(declared: float | str, data: DomainDataset) -> tuple[float, np.ndarray]:
    """The number, and which features it is for: -999 is for all, and "chol=0" for that one."""
    column, _, number = str(declared).rpartition("=")
    try:
        value = float(number)
    except ValueError:
        raise ReadError(
            f"A stand-in is a number, or a column and a number as in chol=0; {declared!r} is "
            "neither",
            Cure("missing_values"),
        ) from None
    names = _names(data)
    if column:
        meant = names == column if column in names else np.vectorize(fold)(names) == fold(column)
        if not meant.any():
            raise ReadError(
                f"There is no feature {column!r}",
                Cure("missing_values"),
                f". The features are: {listing(names, 20)}.",
            )
        return value, meant
    meant, holds_it = np.full(len(names), True), np.equal(data.X, value).any(axis=0)
    if value in (0, 1):
        yes_or_no = (np.isin(data.X, (0, 1)) | np.isnan(data.X)).all(axis=0) & holds_it
        meant &= ~yes_or_no
        if yes_or_no.any():
            spared = (
                f"{value:g} was not taken as missing in the 0/1 columns "
                f"{listing(names[yes_or_no])}, which it would make constant. Name the column "
                f"that is meant, as in COLUMN={value:g}"
            )
            data.notes.append(warning(spared, Cure("missing_values")))
    if len(touched := names[meant & holds_it]) > 1 and value not in _USUAL_STAND_INS:
        taken = (
            f"{value:g} was taken as missing in {listing(touched)}. For one column alone, write "
            f"{touched[0]}={value:g}"
        )
        data.notes.append(warning(taken, Cure("missing_values")))
    return value, meant


def find_gaps(data: DomainDataset, features: list[Feature]) -> np.ndarray:
    """Which cells of X hold no number, or a stand-in."""
    gaps = ~np.isfinite(data.X)
    for index, feature in enumerate(features):
        for value in feature.stand_ins:
            gaps[:, index] |= data.X[:, index] == value
    return gaps


def with_medians(data: DomainDataset, gaps: np.ndarray, features: list[Feature]) -> list[Feature]:
    """Also for a feature with no gap, since later rows may have one. An empty one has none."""
    medians = pd.DataFrame(data.X).mask(gaps).median()
    return [
        replace(feature, median=None if np.isnan(median) else float(median))
        for feature, median in zip(features, medians, strict=True)
    ]


def settle(
    data: DomainDataset,
    gaps: np.ndarray,
    features: list[Feature],
    options: ReadOptions,
    locate: Locate,
) -> DomainDataset:
    """``data`` without its ``gaps``, or an error that says where they are."""
    if gaps.any():
        row, column = np.unravel_index(gaps.argmax(), gaps.shape)
        first = locate(int(row), int(column))
        report, advice = _report(data, gaps, first, options), _advice(gaps, options)
        data.notes.append(report)
        if options.missing == "drop-rows":
            data = _drop_rows(data, gaps, advice)
        elif options.missing == "drop-columns" and not options.earlier:
            _drop_columns(data, gaps, advice)
        elif options.missing == "fill":
            _fill(data, gaps, features, advice)
        else:
            raise ReadError(f"{report} ", advice, files=[first.file])
    data.notes += _suspected_stand_ins(data)
    return data


def _advice(gaps: np.ndarray, options: ReadOptions) -> Note:
    """The ways out that would leave something."""
    ways = {}
    if not gaps.any(axis=1).all():
        ways["drop-rows"] = "drop their rows"
    if not gaps.any(axis=0).all() and not options.earlier:
        ways["drop-columns"] = "drop their columns"
    if not gaps.all(axis=0).any():
        ways["fill"] = "fill them"
    if not ways:
        return Note("Correct them.")
    cure = Cure("missing", f"--missing {' or '.join(ways)}")
    return Note(", or ".join(["Correct them", *ways.values()]), cure)


def _names(data: DomainDataset) -> np.ndarray:
    return np.array(data.feature_names or numbered(data.X.shape[1]))


def _by_domain(data: DomainDataset, counts: np.ndarray) -> str:
    totals = pd.Series(counts).groupby(data.domain, sort=False).sum()
    return listing(f"{domain} {count:,}" for domain, count in totals.items() if count)


def _report(data: DomainDataset, gaps: np.ndarray, first: Place, options: ReadOptions) -> str:
    count = int(gaps.sum())
    cells = (
        "1 feature cell holds no number:"
        if count == 1
        else f"{count:,} feature cells hold no number, first"
    )
    report = f"{cells} {first.words}. By domain: {_by_domain(data, gaps.sum(axis=1))}."
    affected = gaps.any(axis=0)
    lacks = pd.DataFrame(gaps[:, affected]).groupby(data.domain, sort=False).all()
    lacks = lacks[lacks.any(axis=1)]
    if len(lacks) and not options.earlier:
        names = _names(data)[affected][lacks.any(axis=0)]
        report += (
            f" Whole columns ({listing(names)}) are empty in {listing(lacks.index)}: once filled, "
            "they give the domain away, so dropping them is safer."
        )
    return report


def _drop_rows(data: DomainDataset, gaps: np.ndarray, advice: Note) -> DomainDataset:
    rows = np.asarray(~gaps.any(axis=1))
    if not rows.any():
        raise ReadError("Every row lacks a cell. ", advice)
    left = set(data.domain[rows].tolist())
    lost = [name for name in data.domain_names if name not in left]
    note = f"Dropped {(~rows).sum():,} of {len(rows):,} rows"
    ids = np.arange(len(rows)) if data.row_ids is None else data.row_ids
    return replace(
        data,
        X=data.X[rows],
        y=data.y[rows],
        domain=data.domain[rows],
        labelled=data.labelled[rows],
        row_ids=ids[rows],
        sentences=None if data.sentences is None else data.sentences[rows],
        groups=None if data.groups is None else data.groups[rows],
        attributes={
            name: {domain: value for domain, value in values.items() if domain in left}
            for name, values in data.attributes.items()
        },
        notes=[*data.notes, f"{note}, among them all of {listing(lost)}." if lost else f"{note}."],
    )


def _drop_columns(data: DomainDataset, gaps: np.ndarray, advice: Note) -> None:
    whole = ~gaps.any(axis=0)
    if not whole.any():
        raise ReadError("Every column lacks a cell. ", advice)
    names = _names(data)
    data.notes.append(f"Dropped columns: {listing(names[~whole])}.")
    data.X, data.feature_names = data.X[:, whole], names[whole].tolist()


def _fill(data: DomainDataset, gaps: np.ndarray, features: list[Feature], advice: Note) -> None:
    """Each domain's own median, so that a held-out domain does not leak into the sources."""
    affected = np.flatnonzero(gaps.any(axis=0))
    columns = pd.DataFrame(data.X[:, affected]).mask(gaps[:, affected])
    in_training = pd.Series([features[index].median for index in affected], dtype=data.X.dtype)
    fallback = in_training.fillna(columns.median())  # where training filled nothing
    if (empty := fallback.isna().to_numpy()).any():
        names = listing(_names(data)[affected[empty]])
        raise ReadError(f"There is no number to fill {names} with. ", advice)
    own = columns.groupby(data.domain).transform("median")
    data.X[:, affected] = columns.fillna(own).fillna(fallback)
    data.notes.append("Filled each with its column's median in its domain, or else in all rows.")


def _suspected_stand_ins(data: DomainDataset) -> list[str]:
    """A warning for each value such as -999 that lies far outside the rest of its column."""
    notes: list[str] = []
    low, high = data.X.min(axis=0), data.X.max(axis=0)
    for value in _USUAL_STAND_INS:
        suspects = np.flatnonzero((low == value) | (high == value))
        columns = data.X[:, suspects]
        is_value = columns == value
        far = np.abs(np.where(is_value, 0, columns)).max(axis=0) < abs(value) / 2
        if far.any():
            suspicion = (
                f"{value} looks like a stand-in for a missing number in "
                f"{listing(_names(data)[suspects[far]])}. By domain: "
                f"{_by_domain(data, is_value[:, far].sum(axis=1))}. It was read as a number; "
                "declare it"
            )
            cure = Cure("missing_values", f"--missing-value={value}")
            notes.append(warning(suspicion, cure, " to drop or fill it."))
    return notes
