"""Measurements with values among them that are no plain numbers, such as ``<5`` or ``trace``.

A bound gives its number, and a word the column's median. A 0/1 feature marks the rows of each.
"""

from collections import Counter

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import warning
from zsda_core.encoding.encoder import Feature
from zsda_core.readers.label_types import fold
from zsda_core.readers.tables.cells import BOUND_SIGN, is_bound
from zsda_core.readers.tables.stack import Stack
from zsda_core.words import counted

_BOUNDS = {"<": "below its bound", ">": "above its bound"}


def _mark(text: str) -> str:
    if not is_bound(text):
        return fold(text)
    return "<" if text.lstrip().startswith(("<", "≤")) else ">"


def features(column: str, values: Counter[str], numbers: np.ndarray) -> list[Feature]:
    """A mark for each kind of these ``values``. One such as "12 kg" gets none, and stays a gap."""
    usable = (text for text in values if is_bound(text) or not any(map(str.isdigit, text)))
    known = numbers[np.isfinite(numbers)]
    median = float(np.median(known)) if len(known) else None
    return [
        Feature(f"{column} is {_BOUNDS[mark]}", column, mark=mark)
        if mark in _BOUNDS
        else Feature(f"{column}={mark}", column, mark=mark, number=median)
        for mark in sorted(set(map(_mark, usable)))
    ]


def read(
    stack: Stack, column: str, marks: list[Feature], notes: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's number, and its mark, which is empty for a plain number."""
    numbers = stack.numbers(column)
    found = np.full(len(numbers), "", dtype=object)
    if not (gaps := np.isnan(numbers)).any():
        return numbers, found
    codes, texts = pd.factorize(stack.texts(column)[gaps])
    found[gaps] = np.array([_mark(text) for text in texts], dtype=object)[codes]
    if (bounded := np.isin(found, list(_BOUNDS))).any():
        numbers = np.where(bounded, stack.numbers(column, without=BOUND_SIGN), numbers)
    for feature in marks:
        if feature.number is not None:
            numbers = np.where(found == feature.mark, feature.number, numbers)
    if (unmarked := bounded & ~np.isin(found, [str(feature.mark) for feature in marks])).any():
        notes.append(
            warning(
                f"In {counted(unmarked.sum(), 'row')}, {column} is a bound of a kind that training "
                "never saw. The bound itself was taken as the number."
            )
        )
    return numbers, found
