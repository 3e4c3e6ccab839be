"""Labels and domain names: their spelling, their type, and the task that they suggest."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import Cure, Note, ReadError
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.cells import as_numbers
from zsda_core.task import Task

_ALWAYS_CLASSES = 20
_CLASS_NAMES = re.compile("label|class|category", re.IGNORECASE)


def tidy(text: str) -> str:
    """One spelling for what looks the same: composed accents, no outer spaces or marks."""
    return unicodedata.normalize("NFC", text).strip("\ufeff\u200b\0").strip()


def fold(text: str) -> str:
    """What remains of a name without its case, its spaces and a final full stop."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def spelled_as(texts: pd.Series, names: Sequence[str]) -> pd.Series:
    """Each text as the one of ``names`` that it means: in another case, or 1 for 01 or 1.0."""
    known = set(names)
    written = pd.Series(texts.unique(), dtype=object)
    by_letters = unambiguous(map(fold, names), names)
    by_number = unambiguous(as_numbers(pd.Series(names, dtype=object), "."), names)
    meant, present = {}, set(written)
    for text, number in zip(written, as_numbers(written, "."), strict=True):
        same_number = by_number.get(number, tidy(text))
        if same_number in present and not number.is_integer():
            same_number = tidy(text)  # side by side, 1.1 and 1.10 are two codes
        is_exact = tidy(text) in known or not tidy(text)
        meant[text] = tidy(text) if is_exact else by_letters.get(fold(tidy(text)), same_number)
    return texts.map(meant)


def unambiguous(keys: Iterable[object], names: Sequence[str]) -> dict[object, str]:
    """Each name by its key, but for those that share one."""
    by_key = pd.Series(names, list(keys), dtype=object)
    return dict(by_key[~by_key.index.duplicated(keep=False)].items())


def settle_spelling(
    names: pd.Series, what: str, options: ReadOptions, notes: list[str]
) -> pd.Series:
    """``names`` tidied, and with near-twins such as "Cat" and "cat" treated as the user chose."""
    counts = names.value_counts()
    longest = max(map(len, counts.index), default=0)
    options.limits.check("name_length", longest, f"A {what}")
    # NumPy gives every name four bytes for each character of the longest.
    options.limits.check("unpacked_bytes", 4 * longest * len(names), f"The column of {what}s")
    spelling = {name: tidy(name) for name in counts.index}
    if len(set(spelling.values())) < len(spelling):
        notes.append(f"Some {what}s differed only in outer spaces or in how accents are stored.")
    twins = defaultdict(list)
    for name in dict.fromkeys(spelling.values()):
        twins[fold(name)].append(name)
    for commonest, *others in twins.values():
        if not others or options.similar_names == "keep":
            continue
        if options.similar_names == "stop":
            raise ReadError(
                f"The {what}s {commonest!r} and {others[0]!r} differ only in case, spaces or a "
                "full stop. Correct them, merge them or keep them apart",
                Cure("similar_names", "--similar-names merge or keep"),
            )
        notes.append(f"The {what} {others[0]!r} was merged into {commonest!r}.")
    if options.similar_names == "merge":
        spelling = {name: twins[fold(tidied)][0] for name, tidied in spelling.items()}
    return names.map(spelling)


def guess_task(values: np.ndarray, column: str) -> Task:
    """Whether these numbers, from a column of that name, are classes or measurements.

    Many whole numbers can be either. Classes then have rows of the same order each, while a
    measurement thins out towards its ends.
    """
    if (values % 1 != 0).any():
        return "regression"
    counts = np.unique(values, return_counts=True)[1]
    if len(counts) <= _ALWAYS_CLASSES or (_CLASS_NAMES.search(column) and counts.mean() >= 2):
        return "classification"
    thins_out = counts.min() < max(3, counts.max() / 20)
    return "regression" if thins_out else "classification"


def numeric_labels(
    values: np.ndarray, column: str, options: ReadOptions, notes: list[str]
) -> tuple[np.ndarray, np.ndarray, Task]:
    """``y``, which rows have one, and the task, from floats that are NaN where unlabelled."""
    stand_ins = pd.to_numeric(pd.Series(options.unlabelled, dtype=object), errors="coerce")
    labelled = np.isfinite(values) & ~np.isin(values, stand_ins)
    known = values[labelled]
    task = options.task or guess_task(known, column)
    if options.task is None and len(known):
        count = len(np.unique(known))
        notes.append(
            Note(f"{column} holds {count:,} different numbers: read as {task}", Cure("task"))
        )
        if task == "classification" and count > 2 and not options.merge_labels:
            advice = " Classes that mean the same can be merged"
            notes[-1] = Note(notes[-1], advice, Cure("merge_labels"))
    if task == "regression":
        return np.where(labelled, values, np.nan), labelled, task
    if (known % 1 != 0).any() or (np.abs(known) > 2**53).any():
        return np.where(labelled, values.astype(str), ""), labelled, task
    y = np.where(labelled, values, -1).astype(np.int64)
    if options.earlier and any(isinstance(name, str) for name in options.earlier.classes):
        return np.where(labelled, y.astype(str), ""), labelled, task
    return y, labelled, task


def text_labels(
    names: pd.Series, options: ReadOptions, notes: list[str]
) -> tuple[np.ndarray, np.ndarray, Task]:
    """The same for class names, which are empty where unlabelled."""
    if options.task == "regression" and (names != "").any():
        example = names[names != ""].iloc[0]
        raise ReadError(f"Regression needs numbers as labels, not {example!r}", Cure("task"))
    y = settle_spelling(names, "label", options, notes).to_numpy(dtype=str)
    return y, y != "", "classification"
