"""Which of a table's other columns become features, and how."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import Cure, Note, ReadError, warning
from zsda_core.encoding import marked_numbers, sentence_column
from zsda_core.encoding.encoder import Feature
from zsda_core.encoding.label_leaks import LeakFinder
from zsda_core.readers.label_types import fold, settle_spelling, tidy
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.raw_rows import RawRows
from zsda_core.readers.relabelling import is_placeholder
from zsda_core.readers.tables import columns
from zsda_core.readers.tables.cells import DATE, USUAL_GAPS, is_bound, is_missing
from zsda_core.readers.tables.row_ids import counts_rows, looks_like_ids
from zsda_core.readers.tables.stack import Stack
from zsda_core.words import listing

_MOST_CATEGORIES = 20
_MOST_CAPPED_COUNTS = 10  # more values, with only bounds among the numbers, are measurements
_BLANK_TO_PANDAS = {"None", "n/a", "#N/A", "<NA>"}
_SERIAL_DATES = (36_526, 51_136)  # the years 2000 to 2039, in days as spreadsheets count them
_ALMOST_A_NUMBER = re.compile(r"[-+($€£ ]*\d[\d.,' ]*[-)%$€£]?")

# Why a column is left out.
_IDS = "as ids or file names"
_DATES = "as dates"
_LABELS = "as they may hold the label"
_EMPTY = "as empty"
_FREE_TEXT = "as text with too many different values"
_TEXT = "as text"
_SAME = "as the same text in every row"
_ASKED = "as asked"
_BESIDE = "as they came in a side file, and may be labels or domains"
_SENTENCES = "as sentences"
# For any other reason, the cure is to keep the column.
_CURES: dict[str, Cure | str] = {
    _ASKED: "",
    _EMPTY: "",
    _SENTENCES: Cure("sentence_column"),
    _BESIDE: Cure("keep", "--label-column, --domain-column, or --keep for a feature"),
}


def _like_dates(names: str) -> Note:
    return Note("Features that may hold a spreadsheet's dates", Cure("drop"), f": {names}.")


def _like_ids(names: str) -> Note:
    return warning(
        f"These features hold whole numbers that look like ids: {names}. If they are, leave them "
        "out, or make one the row id",
        Cure("drop", "--drop, --id-column"),
    )


def _like_the_label(names: str) -> Note:
    return warning(
        f"These features follow the label closely: {names}. If they were made from it, or are not "
        "known for new rows, leave them out",
        Cure("drop"),
    )


class ColumnChooser:
    """Sorts columns into ``features``, per-domain ``attributes`` and those left out."""

    def __init__(self, rows: RawRows, stack: Stack, options: ReadOptions) -> None:
        self.stack, self.leaks, self.options = stack, LeakFinder(rows), options
        self.notes: list[str] = []
        self.domains, self.codes = np.unique(rows.domain, return_inverse=True)
        # A few rows of one domain, which alone show that nearly every column varies within it.
        self.some_rows = np.flatnonzero(self.codes == 0)[:100]
        self.keep = {columns.require(name, stack.names, "keep") for name in options.keep}
        self.keep |= {name for table in stack.tables for name in table.features}
        self.drop = {columns.require(name, stack.names, "drop") for name in options.drop}
        self.features: list[Feature] = []
        self.marked: list[str] = []
        self.attributes: dict[str, dict[str, Any]] = {}
        self.left_out: dict[str, list[str]] = defaultdict(list)
        self.doubts: dict[Callable[[str], Note], list[str]] = defaultdict(list)

    def sort(self, free: Sequence[str], notes: list[str]) -> str | None:
        """Sort the columns that have no role. Returns the one to be read as sentences, if any."""
        sentences = sentence_column.asked_for(self.stack, free, self.options)
        names = [name for name in free if name != sentences]
        for name in names:
            if reason := self._reason_by_name(name) or self._take(name, len(names)):
                self.left_out[reason].append(name)
        if not (self.features or sentences) and self.options.sentence_column is None:
            sentences = sentence_column.guess(self.stack, [n for n in free if n not in self.drop])
        notes += self._report(but=sentences)
        return sentences

    def _report(self, but: str | None) -> list[str]:
        """Notes on what became of the columns, ``but`` for one that has found another use."""
        for reason, names in self.left_out.items():
            left = [name for name in names if name != but]
            curable = left if reason in _CURES else list(filter(self._can_be_kept, left))
            if curable:
                cure = _CURES.get(reason, Cure("keep"))
                self.notes.append(Note(f"Left out {reason}", cure, f": {listing(curable)}."))
            if others := [name for name in left if name not in curable]:
                self.notes.append(f"Left out {reason}: {listing(others)}.")
        self.notes += [doubt(listing(names)) for doubt, names in self.doubts.items()]
        if self.attributes:
            self.notes.append(
                Note(
                    "Constant within each domain, and so attributes to colour by; as features",
                    Cure("keep"),
                    f" they would give the domain away: {listing(self.attributes)}.",
                )
            )
        if self.marked:
            self.notes.append(
                "Among numbers, a bound counts as its number and a recurring word as the median, "
                f"and a 0/1 feature marks each: {listing(self.marked)}."
            )
        if encoded := dict.fromkeys(f.column for f in self.features if f.category is not None):
            self.notes.append(
                Note(
                    "Text encoded as one 0/1 feature for each value, and all zeros where empty",
                    Cure("text_columns"),
                    f": {listing(encoded)}.",
                )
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
        values = _values_among_numbers(words)
        if name in self.stack.nominal or _are_categories(numbers, words, values):
            return self._take_text(name)
        marks = marked_numbers.features(name, values, numbers) if values else []
        if marks:
            self.marked.append(f"{name} ({next(iter(values)).strip()})")
        if name in self.keep:
            self.features += [Feature(name, name), *marks]
            return None
        if name == self.stack.names[0] and n_columns > 1 and counts_rows(numbers):
            return _IDS
        if self._set_aside(name, numbers):
            return None
        if self.leaks.is_copy(name, numbers):
            return _LABELS
        self.features += [Feature(name, name), *marks]
        if _may_be_dates(numbers):
            self.doubts[_like_dates].append(name)
        elif looks_like_ids(numbers):
            self.doubts[_like_ids].append(name)
        elif self.leaks.follows(name, numbers):
            self.doubts[_like_the_label].append(name)
        return None

    def _take_text(self, name: str) -> str | None:
        texts = self.stack.texts(name)
        if name not in self.stack.nominal:
            texts = texts.mask(texts.str.strip().isin(USUAL_GAPS), "")
        count = len(set(texts))
        if name in self.keep and not self._can_be_kept(name):
            refusal = Note(
                f"{name} has {count:,} different texts in {len(texts):,} rows. As 0/1 features "
                "they would only number the rows, so it cannot be kept",
                Cure("keep"),
            )
            if self.stack.holds_sentences(name):
                raise ReadError(refusal, " Read it as sentences", Cure("sentence_column"))
            raise ReadError(refusal)
        if self._set_aside(name, texts.to_numpy()):
            return None
        if name not in self.keep:
            if self.options.text_columns == "drop":
                return _TEXT
            if count == 1:
                return _SAME
            is_declared = name in self.stack.nominal and self._can_be_kept(name)
            if count > min(_MOST_CATEGORIES, max(2, len(texts) / 2)) and not is_declared:
                return _SENTENCES if self.stack.holds_sentences(name) else _FREE_TEXT
            if self.leaks.is_copy(name, texts.to_numpy()):
                return _LABELS
            if self.leaks.follows(name, texts.to_numpy()):
                self.doubts[_like_the_label].append(name)
        self.options.limits.check("features", len(self.features) + count, "The encoded table")
        values = settle_spelling(texts, f"{name} value", self.options, self.notes)
        found = set(values)
        blanks = found & _BLANK_TO_PANDAS if "" not in found else set()
        for text in sorted(found - {""}):
            self.features.append(
                Feature(f"{name}={text}", name, text, takes_blanks=blanks == {text})
            )
        return None

    def _set_aside(self, name: str, values: np.ndarray) -> bool:
        """Make an attribute of a column that only varies between domains."""
        if name in self.keep or len(values) < 2 * len(self.domains):
            return False
        is_text, some = values.dtype == object, values[self.some_rows]
        if not is_text and np.fmin.reduce(some) < np.fmax.reduce(some):
            return False
        if not is_text and np.fmin.reduce(values) == np.fmax.reduce(values):
            return False  # as quick, for the blank border of images
        cells = pd.Series(values).mask(values == "") if is_text else pd.Series(values)
        by_domain = cells.groupby(self.codes)
        if by_domain.nunique().max() > 1:
            return False
        firsts = by_domain.first()
        if cells.count() < 2 * firsts.count():  # a lone value in each domain shows nothing
            return False
        if is_text:  # its absence tells a domain too; a missing number is for --missing to settle
            firsts = firsts.fillna("")
        if firsts.nunique() < 2:
            return False
        self.attributes[name] = dict(zip(self.domains.tolist(), firsts.tolist(), strict=True))
        return True


def _values_among_numbers(words: Counter[str]) -> Counter[str]:
    """The bounds, and the words that recur and are neither marks for a gap nor spoilt numbers."""
    spellings: Counter[str] = Counter()
    for word, count in words.items():
        spellings[fold(word)] += count

    def is_value(word: str) -> bool:
        is_spoilt = _ALMOST_A_NUMBER.fullmatch(tidy(word)) or DATE.fullmatch(tidy(word))
        return spellings[fold(word)] > 1 and not (is_spoilt or is_placeholder(word))

    return Counter({w: count for w, count in words.items() if is_bound(w) or is_value(w)})


def _are_categories(numbers: np.ndarray, words: Counter[str], values: Counter[str]) -> bool:
    """Whether the column is text, or has so few ``values`` and numbers that all are codes."""
    if not words:
        return False
    known = numbers[np.isfinite(numbers)]
    n_numbers = len(np.unique(known))
    most = _MOST_CAPPED_COUNTS if all(map(is_bound, values)) else _MOST_CATEGORIES
    is_few = n_numbers + len(words) <= min(most, len(numbers) / 2)
    if values and (is_few or (not n_numbers and values == words)):
        return True
    if values and len(words) <= min(_MOST_CATEGORIES, n_numbers):
        return False
    n_nearly = _matching(words, _ALMOST_A_NUMBER) + sum(values[w] for w in values if is_bound(w))
    return words.total() - n_nearly > n_nearly + len(known)


def _matching(words: Counter[str], pattern: re.Pattern[str]) -> int:
    return sum(count for word, count in words.items() if pattern.fullmatch(tidy(word)))


def _may_be_dates(numbers: np.ndarray) -> bool:
    first, last = _SERIAL_DATES
    return first < numbers[0] and bool(
        ((first < numbers) & (numbers < last) & (numbers == numbers.round())).all()
    )
