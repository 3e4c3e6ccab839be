"""Which of a table's other columns become features, and how."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from zsda_core.readers.label_types import fold, settle_spelling, tidy
from zsda_core.readers.options import WARNING, ReadError, ReadOptions
from zsda_core.readers.tables import columns
from zsda_core.readers.tables.cells import DATE, is_missing, is_sentence
from zsda_core.readers.tables.ids import looks_like_ids
from zsda_core.readers.tables.leaks import LeakFinder
from zsda_core.readers.tables.stack import Stack
from zsda_core.words import listing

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
_BESIDE = (
    "as they came in a side file, and may be labels or domains (--label-column, --domain-column, "
    "or --keep for a feature)"
)
_SENTENCES = "as sentences (--sentence-column)"
# The note on any other reason suggests --keep.
_NO_ADVICE = (_ASKED, _EMPTY, _SENTENCES, _BESIDE)

# What is said of features that may be something else. {} stands for their names.
_SERIAL_DATE = "Features that may hold a spreadsheet's dates (--drop): {}."
_SERIAL_NUMBER = (
    f"{WARNING}These features hold whole numbers that look like ids: {{}}. If they are, leave "
    "them out, or make one the row id (--drop, --id-column)."
)
_NEAR_LABEL = (
    f"{WARNING}These features follow the label closely: {{}}. If they were made from it, or are "
    "not known for new rows, leave them out (--drop)."
)


@dataclass(frozen=True)
class Feature:
    """A column's numbers; or, with a ``category``, whether the column holds that text.

    With an ``entry``, it is one of the many numbers that are made from each of the column's cells.
    """

    column: str
    values: np.ndarray
    category: str | None = None
    entry: str | None = None

    @property
    def name(self) -> str:
        if self.entry is not None:
            return f"{self.column}[{self.entry}]"
        return self.column if self.category is None else f"{self.column}={self.category}"

    def numbers(self) -> np.ndarray:
        return self.values if self.category is None else self.values == self.category


class FeatureChooser:
    """Sorts columns into ``features``, per-domain ``attributes`` and those left out."""

    def __init__(
        self, stack: Stack, domain: np.ndarray, leaks: LeakFinder, options: ReadOptions
    ) -> None:
        self.stack, self.leaks, self.options = stack, leaks, options
        self.notes: list[str] = []
        self.domains, self.first_rows, self.codes = np.unique(
            domain, return_index=True, return_inverse=True
        )
        # A few rows of one domain, which alone show that nearly every column varies within it.
        self.some_rows = np.flatnonzero(self.codes == 0)[:100]
        self.keep = {columns.require(name, stack.names, "keep") for name in options.keep}
        self.keep |= {name for table in stack.tables for name in table.features}
        self.drop = {columns.require(name, stack.names, "drop") for name in options.drop}
        self.features: list[Feature] = []
        self.attributes: dict[str, dict[str, Any]] = {}
        self.left_out: dict[str, list[str]] = defaultdict(list)
        self.doubts: dict[str, list[str]] = defaultdict(list)

    def sort(self, names: Sequence[str]) -> None:
        for name in names:
            if reason := self._reason_by_name(name) or self._take(name, len(names)):
                self.left_out[reason].append(name)

    def report(self, but: str | None) -> list[str]:
        """Notes on what became of the columns, ``but`` for one that has found another use."""
        for reason, names in self.left_out.items():
            left = [name for name in names if name != but]
            usable = [] if reason in _NO_ADVICE else list(filter(self._can_be_kept, left))
            if usable:
                self.notes.append(f"Left out {reason} (--keep): {listing(usable)}.")
            if others := [name for name in left if name not in usable]:
                self.notes.append(f"Left out {reason}: {listing(others)}.")
        self.notes += [doubt.format(listing(found)) for doubt, found in self.doubts.items()]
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
        return self.notes

    def _can_be_kept(self, name: str) -> bool:
        """Not so for text that differs in most rows: each row would get a feature of its own."""
        words = self._words(name, np.isnan(self.stack.numbers(name)))
        return len(words) <= max(_MOST_CATEGORIES, len(self.codes) / 2)

    def _words(self, name: str, gaps: np.ndarray) -> Counter[str]:
        """How often each text stands in place of a number, but for those that mean "missing"."""
        counts = Counter(self.stack.texts(name)[gaps]) if gaps.any() else Counter()
        return Counter({text: count for text, count in counts.items() if not is_missing(text)})

    def _reason_by_name(self, name: str) -> str | None:
        if name in self.drop:
            return _ASKED
        if name in self.stack.beside and name not in self.keep:
            return _BESIDE
        tests = {_LABELS: columns.is_label, _IDS: columns.is_id, _DATES: columns.is_date}
        suspicion = next((reason for reason, test in tests.items() if test(name)), None)
        return None if name in self.keep else suspicion

    def _take(self, name: str, n_columns: int) -> str | None:
        """Add the column to the features or the attributes, or say why not."""
        numbers = self.stack.numbers(name)
        gaps = np.isnan(numbers)
        words = self._words(name, gaps)
        if gaps.all() and not words:
            return _EMPTY
        if name not in self.keep and _matching(words, DATE) > len(gaps) / 2:
            return _DATES
        near = _matching(words, _ALMOST_A_NUMBER)
        if words and words.total() - near > near + (~gaps).sum():
            return self._take_text(name)
        if name in self.keep:
            self.features.append(Feature(name, numbers))
            return None
        if name == self.stack.names[0] and n_columns > 1 and _counts_rows(numbers):
            return _IDS
        if self._set_aside(name, numbers):
            return None
        if self.leaks.is_copy(name, numbers):
            return _LABELS
        self.features.append(Feature(name, numbers))
        if _may_be_dates(numbers):
            self.doubts[_SERIAL_DATE].append(name)
        elif looks_like_ids(numbers):
            self.doubts[_SERIAL_NUMBER].append(name)
        elif self.leaks.follows(name, numbers):
            self.doubts[_NEAR_LABEL].append(name)
        return None

    def _take_text(self, name: str) -> str | None:
        texts = self.stack.texts(name)
        count = len(set(texts))
        if name in self.keep and not self._can_be_kept(name):
            raise ReadError(
                f"{name} has {count:,} different texts in {len(texts):,} rows. As 0/1 features "
                "they would only number the rows, so it cannot be kept (--keep)."
                + (
                    " Read it as sentences (--sentence-column)."
                    if holds_sentences(self.stack, name)
                    else ""
                ),
                "keep",
            )
        if self._set_aside(name, texts.to_numpy()):
            return None
        if name not in self.keep:
            if self.options.text_columns == "drop":
                return _TEXT
            if count == 1:
                return _SAME
            if count > min(_MOST_CATEGORIES, max(2, len(texts) / 2)):
                return _SENTENCES if holds_sentences(self.stack, name) else _FREE_TEXT
            if self.leaks.is_copy(name, texts.to_numpy()):
                return _LABELS
            if self.leaks.follows(name, texts.to_numpy()):
                self.doubts[_NEAR_LABEL].append(name)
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


def holds_sentences(stack: Stack, name: str) -> bool:
    """Some sentences are short, so a third will do."""
    if not stack.holds_text(name):
        return False
    cells = stack.first_cells(name)
    count = sum(isinstance(cell, str) and is_sentence(cell) for cell in cells)
    return count > 0 and count >= len(cells) / 3


def _matching(words: Counter[str], pattern: re.Pattern[str]) -> int:
    return sum(count for word, count in words.items() if pattern.fullmatch(tidy(word)))


def _may_be_dates(numbers: np.ndarray) -> bool:
    first, last = _SERIAL_DATES
    return first < numbers[0] and bool(
        ((first < numbers) & (numbers < last) & (numbers == numbers.round())).all()
    )


def _counts_rows(numbers: np.ndarray) -> bool:
    return len(numbers) >= 10 and bool(np.mean(np.diff(numbers) == 1) > 0.85)


def named_features(
    stack: Stack, wanted: Sequence[str], made: list[Feature], notes: list[str]
) -> list[Feature]:
    """The features that a model was trained on, whatever this table's own guesses would be.

    ``made`` are those that were made from sentences.
    """
    ready = {fold(feature.name): feature for feature in made}
    features, absent, texts = [], [], {}
    for name in wanted:
        if fold(name) in ready:
            features.append(ready[fold(name)])
            continue
        if column := columns.match(name, stack.names):
            features.append(Feature(column, stack.numbers(column)))
            continue
        splits = ((name[: mark.start()], name[mark.end() :]) for mark in re.finditer("=", name))
        for start, category in splits:
            if column := columns.match(start, stack.names):
                if column not in texts:
                    texts[column] = stack.texts(column).map(tidy).to_numpy()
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
