"""Columns whose values repeat as a patient's or a hospital's do, whatever their names."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import Cure, Note, warning
from zsda_core.readers.tables import columns
from zsda_core.readers.tables.cells import DATE, is_missing
from zsda_core.readers.tables.stack import Stack
from zsda_core.words import listing

# Fewer, such as "control" and "treated", leave no fifth to validate on.
FEWEST_GROUPS = 5
_MOSTLY = 0.8
_SAMPLE = 200
_FEWEST_ROWS = 5  # of a typical domain
_WIDEST = 100  # in a wider table, columns of numbers are features
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "f", "m", "female", "male"}


def guess_group(
    stack: Stack, names: Sequence[str], domain: np.ndarray, notes: list[str]
) -> str | None:
    """A column of codes whose every value repeats, and within one domain only.

    One that does so in most rows, or that is named as a measurement, is only suggested.
    """
    codes, domains = pd.factorize(domain)
    if len(domains) < 2:
        return None
    inside, outside = np.flatnonzero(codes == 0)[:_SAMPLE], np.flatnonzero(codes)[:_SAMPLE]
    shares = {}
    for name in names:
        if not stack.holds_text(name):  # the quick answers for nearly every column
            numbers = stack.numbers(name)
            own = numbers[inside]
            if (own > np.floor(own)).any() or np.isin(own, numbers[outside]).mean() > 1 - _MOSTLY:
                continue
        if (values := _codes(stack, name)) is not None:
            shares[name] = _share_in_groups(values, codes)
    sure = [n for n, share in shares.items() if share == 1 and not columns.is_measurement(n)]
    if sure and len(names) > 1:
        found = min(sure, key=lambda name: (columns.id_rank(name), not stack.holds_text(name)))
        notes.append(
            Note(
                f"Each value of {found} repeats within one domain, as a patient's would, so it "
                "marks groups of rows and is no feature. If it does not, choose no group column",
                Cure("group_column", '--group-column ""'),
            )
        )
        return found
    if doubtful := [name for name, share in shares.items() if share >= _MOSTLY]:
        notes.append(
            warning(
                f"The values of {listing(doubtful)} mostly repeat within one domain. If they stand "
                "for patients or the like, the rows are not independent: name the group column",
                Cure("group_column"),
            )
        )
    return None


def _share_in_groups(values: pd.Series, domain: np.ndarray) -> float:
    """The share of rows whose value repeats, in their domain alone. 0 if the values are few."""
    if values.groupby(domain).nunique().median() < FEWEST_GROUPS:
        return 0
    by_value = pd.Series(domain).groupby(values)
    return float(((by_value.transform("size") > 1) & (by_value.transform("nunique") == 1)).mean())


def likely_domains(stack: Stack, names: Sequence[str]) -> list[str]:
    """The columns that could name each row's domain, with the likeliest first."""
    evident, possible = [], []
    for name in names:
        is_named, is_text = columns.is_place_or_period(name), stack.holds_text(name)
        if not (is_named or is_text or len(names) <= _WIDEST):
            continue
        values = _codes(stack, name)
        if values is None or values.isna().any():
            continue
        count = values.nunique()
        if not 1 < count <= len(values) / _FEWEST_ROWS:
            continue
        comes_in_blocks = (values != values.shift()).sum() == count
        if is_named or (comes_in_blocks and not columns.is_measurement(name)):
            evident.append(name)
        elif is_text and not set(values.str.lower()) <= _YES_OR_NO:
            possible.append(name)
    return sorted(evident, key=columns.is_place_or_period, reverse=True) or possible


def _codes(stack: Stack, name: str) -> pd.Series | None:
    """The column, with NaN in its gaps, if it holds names or whole numbers."""
    numbers = stack.numbers(name)
    if columns.is_date(name) or stack.holds_sentences(name):
        return None
    if not stack.holds_text(name):
        return None if (numbers > np.floor(numbers)).any() else pd.Series(numbers)
    texts = stack.texts(name).str.strip()
    if np.mean(numbers > np.floor(numbers)) > 1 / 2 or DATE.fullmatch(texts.iloc[0]):
        return None
    return texts.mask(texts.isin(list(filter(is_missing, texts.unique()))))
