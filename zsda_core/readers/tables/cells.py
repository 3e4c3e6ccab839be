"""What a cell holds: a number as people write them, a date, a word for "missing", or text."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.readers.options import DecimalMark

_MISSING_WORDS = re.compile(r"|n/?a|nan|null|none|missing|[-+]?inf(inity)?|[-–—.?]+|#\S+", re.I)
USUAL_GAPS = ["", "NA", "N/A", "NaN", "nan", "null", "NULL"]  # even among categories
BOUND_SIGN = re.compile(r"^\s*([<>]=?|[≤≥])|\+\s*$")
_CLEAR_LEAD = 1000  # cells for one decimal mark, after which no more are asked
_TRUTH = {"true": 1.0, "false": 0.0}
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}\b.*|\d\d?:\d\d.*|\d\d?.{_MONTH}.\d\d+|{_MONTH} \d\d?, \d+",
    re.I,
)


def _grammar(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}([{grouping}][0-9]{{3}})+"
    return re.compile(rf"[-+]?(({whole})([{decimal}][0-9]*)?|[{decimal}][0-9]+)([eE][-+]?[0-9]+)?")


_GROUPING = {".": ", '", ",": ". '"}
_GRAMMARS = {mark: _grammar(mark, grouping) for mark, grouping in _GROUPING.items()}
_EITHER_GRAMMAR = re.compile("|".join(grammar.pattern for grammar in _GRAMMARS.values()))
_TO_PYTHON = {mark: str.maketrans(mark, ".", grouping) for mark, grouping in _GROUPING.items()}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().replace("−", "-")


def is_missing(text: str) -> bool:
    return _MISSING_WORDS.fullmatch(text.strip()) is not None


def is_number(text: str) -> bool:
    """Under either decimal mark."""
    return bool(_EITHER_GRAMMAR.fullmatch(text) or _EITHER_GRAMMAR.fullmatch(_plain(text)))


def is_bound(text: str) -> bool:
    """Such as <5, ≥ 90 or 3+."""
    number, n_signs = BOUND_SIGN.subn("", text)
    return n_signs == 1 and is_number(number)


def is_sentence(text: str) -> bool:
    """More words than a name or a label has."""
    return len(text.split()) > 3 or text.endswith(("。", "！", "？"))


def guess_decimal(
    cells: Iterable[str], separator: str | None, name: str, known: DecimalMark | None
) -> DecimalMark:
    """The mark that most of these cells need. "1,234" could be either, unless one is ``known``."""
    votes = dict.fromkeys(_GRAMMARS, 0)
    doubtful = None
    for cell in map(_plain, cells):
        fits = [mark for mark, grammar in _GRAMMARS.items() if grammar.fullmatch(cell)]
        if len(fits) == 1:
            votes[fits[0]] += 1
        elif fits and "," in cell:
            doubtful = cell
        if abs(votes["."] - votes[","]) > _CLEAR_LEAD:
            break
    if any(votes.values()):
        return "," if votes[","] > votes["."] else "."
    if known or doubtful is None:
        return known or "."
    if separator == ";":  # spreadsheets choose semicolons because the comma is taken
        return ","
    raise ReadError(
        f"In {name}, the comma in {doubtful!r} may mark decimals or thousands. Say which is the "
        "decimal mark, the point or the comma",
        Cure("decimal"),
    )


def _number(cell: Any, decimal: DecimalMark) -> float:
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, int | float | np.number | np.bool_) else math.nan
    plain = _plain(cell)
    if _GRAMMARS[decimal].fullmatch(plain):
        return float(plain.translate(_TO_PYTHON[decimal]))
    return _TRUTH.get(plain.lower(), math.nan)


def as_numbers(cells: pd.Series, decimal: DecimalMark) -> np.ndarray:
    """Floats, with NaN for whatever is not a number."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells.to_numpy(dtype=np.float64, na_value=np.nan)
    codes, values = pd.factorize(cells)
    numbers = np.full(len(values), np.nan)
    if decimal == "." and (cells.dtype == object or cells.dtype == "str"):
        numbers[:] = pd.to_numeric(values, errors="coerce")
    rest = np.isnan(numbers)
    numbers[rest] = [_number(value, decimal) for value in values[rest]]
    return np.append(numbers, np.nan)[codes]


def cell_text(cell: Any) -> str:
    """A spreadsheet stores 7 as 7.0, and shows it as 7."""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def as_text(cells: pd.Series) -> pd.Series:
    """Strings, empty where there is nothing."""
    if cells.dtype == "str":
        return cells.fillna("").astype(object)
    codes, values = pd.factorize(cells)
    texts = np.array([*map(cell_text, values), ""], dtype=object)
    return pd.Series(texts[codes], index=cells.index, dtype=object)
