"""Which of a table's other columns become features, and how."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from zsda_core.datasets.labels import settle_spelling, tidy
from zsda_core.datasets.options import ReadError, ReadOptions, listing
from zsda_core.datasets.tables import columns
from zsda_core.datasets.tables.cells import DATE, as_text, is_missing
from zsda_core.datasets.tables.stack import Stack

_MOST_CATEGORIES = 20
_SERIAL_DATES = (36_526, 51_136)  # the years 2000 to 2039, in days as spreadsheets count them
_ALMOST_A_NUMBER = re.compile(r"[-+(<>$€£ ]*\d[\d.,' ]*[-)%$€£]?")

_IDS = "as ids or file names"
_DATES = "as dates"
_LABELS = "as they may hold the label"
_EMPTY = "as empty"
_FREE_TEXT = "as text with too many different values"
_TEXT = "as text"
_SAME = "as the same text in every row"
_ASKED = "as asked"


@dataclass(frozen=True)
class Feature:
    """A column's numbers; or, with a ``category``, whether the column holds that text."""

    column: str
    values: np.ndarray
    category: str | None = None

    @property
    def name(self) -> str:
        return self.column if self.category is None else f"{self.column}={self.category}"

    def numbers(self) -> np.ndarray:
        return self.values if self.category is None else self.values == self.category


class FeatureChooser:
    """Sorts columns into ``features``, per-domain ``attributes`` and those left out."""

    def __init__(
        self, stack: Stack, domain: np.ndarray, options: ReadOptions, notes: list[str]
    ) -> None:
        self.stack, self.options, self.notes = stack, options, notes
        self.domains, self.first_rows, self.codes = np.unique(
            domain, return_index=True, return_inverse=True
        )
        # A few rows of one domain, which alone show that nearly every column varies within it.
        self.some_rows = np.flatnonzero(self.codes == 0)[:100]
        self.keep = {columns.require(name, stack.names, "keep") for name in options.keep}
        self.drop = {columns.require(name, stack.names, "drop") for name in options.drop}
        self.features: list[Feature] = []
        self.attributes: dict[str, dict[str, Any]] = {}
        self.left_out: dict[str, list[str]] = defaultdict(list)

    def choose(self, names: Sequence[str]) -> None:
        for name in names:
            if reason := self._reason_by_name(name) or self._take(name, len(names)):
                self.left_out[reason].append(name)
        for reason, left in self.left_out.items():
            way_back = "" if reason in (_ASKED, _EMPTY) else " (--keep)"
            self.notes.append(f"Left out {reason}{way_back}: {listing(left)}.")
        if self.attributes:
            self.notes.append(
                "Constant within each domain, and so attributes to colour by; as features (--keep) "
                f"they would give the domain away: {listing(self.attributes)}."
            )
        if encoded := dict.fromkeys(f.column for f in self.features if f.category is not None):
            self.notes.append(
                "Text encoded as one 0/1 feature for each value, and all zeros where empty "
                f"(--text-columns): {listing(encoded)}."
            )
        if not self.features:
            raise ReadError(f"No column is left as a feature. {' '.join(self.notes)}", "keep")

    def _reason_by_name(self, name: str) -> str | None:
        if name in self.drop:
            return _ASKED
        tests = {_LABELS: columns.is_label, _IDS: columns.is_id, _DATES: columns.is_date}
        suspicion = next((reason for reason, test in tests.items() if test(name)), None)
        return None if name in self.keep else suspicion

    def _take(self, name: str, n_columns: int) -> str | None:
        """Add the column to the features or the attributes, or say why not."""
        numbers = self.stack.numbers(name)
        gaps = np.isnan(numbers)
        if gaps.any():
            texts = as_text(self.stack.cells(name)[gaps])
            words = [tidy(text) for text in texts if not is_missing(text)]
            if gaps.all() and not words:
                return _EMPTY
            if (
                name not in self.keep
                and sum(bool(DATE.fullmatch(w)) for w in words) > len(gaps) / 2
            ):
                return _DATES
            near = sum(bool(_ALMOST_A_NUMBER.fullmatch(word)) for word in words)
            if len(words) - near > near + (~gaps).sum():
                return self._take_text(name)
        if (
            name not in self.keep
            and name == self.stack.names[0]
            and n_columns > 1
            and _counts_rows(numbers)
        ):
            return _IDS
        if not self._set_aside(name, numbers):
            self.features.append(Feature(name, numbers))
            if _may_be_dates(numbers):
                self.notes.append(
                    f"{name} is a feature, but may hold a spreadsheet's dates (--drop)."
                )
        return None

    def _take_text(self, name: str) -> str | None:
        texts = as_text(self.stack.cells(name))
        count = texts.nunique()
        if self._set_aside(name, texts.to_numpy()):
            return None
        if name not in self.keep:
            if self.options.text_columns == "drop":
                return _TEXT
            if count == 1:
                return _SAME
            if count > min(_MOST_CATEGORIES, max(2, len(texts) / 2)):
                return _FREE_TEXT
        self.options.limits.check("features", len(self.features) + count, "The encoded table")
        values = settle_spelling(texts, f"{name} value", self.options, self.notes).to_numpy()
        self.features += [Feature(name, values, text) for text in sorted(set(values) - {""})]
        return None

    def _set_aside(self, name: str, values: np.ndarray) -> bool:
        """Make an attribute of a column that only varies between domains."""
        if name in self.keep or len(values) < 2 * len(self.domains):
            return False
        some = values[self.some_rows]
        if values.dtype != object and np.fmin.reduce(some) < np.fmax.reduce(some):
            return False
        known = values != "" if values.dtype == object else ~np.isnan(values)
        rows, first_rows = np.flatnonzero(known), self.first_rows
        if not known[first_rows].all():
            first_rows = rows[np.unique(self.codes[rows], return_index=True)[1]]
        firsts = values[self.first_rows]
        firsts[self.codes[first_rows]] = values[first_rows]
        if (values[rows] != firsts[self.codes[rows]]).any():
            return False
        # Text, or its absence, tells a domain too; a missing number is for --missing to settle.
        told = firsts if values.dtype == object else values[first_rows]
        if len(set(told.tolist())) < 2 or len(rows) < 2 * len(first_rows):
            return False
        self.attributes[name] = dict(zip(self.domains.tolist(), firsts.tolist(), strict=True))
        return True


def _may_be_dates(numbers: np.ndarray) -> bool:
    first, last = _SERIAL_DATES
    return first < numbers[0] and bool(
        ((first < numbers) & (numbers < last) & (numbers % 1 == 0)).all()
    )


def _counts_rows(numbers: np.ndarray) -> bool:
    return len(numbers) >= 10 and bool(np.mean(np.diff(numbers) == 1) > 0.85)


def named_features(stack: Stack, wanted: Sequence[str], notes: list[str]) -> list[Feature]:
    """The features that a model was trained on, whatever this table's own guesses would be."""
    features, absent, texts = [], [], {}
    for name in wanted:
        if column := columns.match(name, stack.names):
            features.append(Feature(column, stack.numbers(column)))
            continue
        splits = ((name[: mark.start()], name[mark.end() :]) for mark in re.finditer("=", name))
        for start, category in splits:
            if column := columns.match(start, stack.names):
                if column not in texts:
                    texts[column] = as_text(stack.cells(column)).map(tidy).to_numpy()
                features.append(Feature(column, texts[column], category))
                break
        else:
            absent.append(name)
    if absent:
        raise ReadError(f"The data lack columns that the model needs: {listing(absent)}.")
    for column, values in texts.items():
        if new := set(values) - {"", *(f.category for f in features if f.column == column)}:
            notes.append(f"The model never saw these values of {column}: {listing(sorted(new))}.")
    return features
