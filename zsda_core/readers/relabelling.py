"""Labels that the user merges, and labels that only stand for "no label"."""

import re

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import Cure, Note, ReadError, warning
from zsda_core.readers.label_types import spelled_as
from zsda_core.readers.options import ReadOptions
from zsda_core.words import listing

_PLACEHOLDER = re.compile(
    r"n[/.]?a\.?|nan|null|none|nil|missing|unknown|unk|unlabell?ed|tbd|[-–—.?]+|#\S+"
    r"|-1|-9+|9{3,}",
    re.IGNORECASE,
)
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0+")


def relabel(
    names: pd.Series, domain: np.ndarray, options: ReadOptions, notes: list[str]
) -> pd.Series:
    """``names``, each row's label as text, merged as asked and empty where it is no label."""
    codes, spellings = pd.factorize(names)
    plain = [_plain(spelling) for spelling in spellings]
    no_labels = {_plain(str(label)) for label in options.unlabelled}
    new = _merges(options, plain) | dict.fromkeys([*no_labels, ""], "")
    if options.merge_labels:
        notes.append(
            Note("Merged labels", Cure("merge_labels"), f": {listing(options.merge_labels)}.")
        )
    changed = np.array([new.get(p, old) for p, old in zip(plain, spellings, strict=True)], object)
    names = pd.Series(changed[codes], dtype=object)
    classes = list(map(str, options.earlier.classes)) if options.earlier else []
    if classes:
        names = spelled_as(names, classes)
        strangers = set(names) - set(classes)
        names = names.mask(names.isin(list(filter(is_placeholder, strangers))), "")
    if "" in no_labels:  # the user says that no other label is a placeholder
        return names
    compared = np.array([new.get(label, label) for label in plain], object)[codes]
    compared[names == ""] = ""
    return names.mask(np.isin(domain, _placeholder_domains(compared, domain, classes, notes)), "")


def is_placeholder(text: str) -> bool:
    return _PLACEHOLDER.fullmatch(text.strip()) is not None


def _plain(label: str) -> str:
    """One form for 1 and 1.0."""
    label = label.strip().replace("−", "-")
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(label)) else label


def _merges(options: ReadOptions, labels: list[str]) -> dict[str, str]:
    """Each old label's new one, from rules such as ``1,2,3,4=disease``."""
    new: dict[str, str] = {}
    for rule in options.merge_labels:
        left, _, name = str(rule).rpartition("=")
        if not left.strip() or not name.strip():
            raise ReadError(
                f"To merge labels, write them as in 1,2,3=ill, and not {rule!r}",
                Cure("merge_labels"),
            )
        old = [_plain(label) for label in ([left] if left in labels else left.split(","))]
        if any(labels) and not set(old) & set(labels) and not options.earlier:
            raise ReadError(
                f"There is no label {listing(old)} to merge",
                Cure("merge_labels"),
                f". The labels are: {listing(sorted(set(labels) - {''}), 20)}.",
            )
        new |= dict.fromkeys(old, name.strip())
    return new


def _placeholder_domains(
    labels: np.ndarray, domain: np.ndarray, classes: list[str], notes: list[str]
) -> list[str]:
    """The domains that have nothing but labels such as NA, ? or -1. ``classes`` are training's."""
    pairs = pd.DataFrame({"domain": domain, "label": labels})[labels != ""].drop_duplicates()
    is_real = ~pairs["label"].map(is_placeholder).astype(bool)
    suspects = pairs[~pairs["domain"].isin(pairs["domain"][is_real])]
    names, marks = suspects["domain"].unique().tolist(), listing(suspects["label"].unique())
    real = {*pairs["label"][is_real], *(name for name in classes if not is_placeholder(name))}
    if names and len(real) < 2:  # as where the classes are -1 and 1
        notes.append(
            warning(
                f"Every label in {listing(names)} is {marks}, which was read as a class. If it "
                "means no label, say so",
                Cure("unlabelled"),
            )
        )
        return []
    if names:
        notes.append(
            Note(
                f"Every label in {listing(names)} is {marks}, so those rows count as unlabelled. "
                'If it is a class, give "" as the only mark for no label',
                Cure("unlabelled", '--unlabelled ""'),
            )
        )
    _warn_of_lone_labels(pairs[is_real], notes)
    return list(names)


def _warn_of_lone_labels(pairs: pd.DataFrame, notes: list[str]) -> None:
    """A placeholder may be any word: "todo", in all of one domain and nowhere else."""
    varied = pairs["domain"].duplicated(keep=False)
    lone = pairs[~varied & ~pairs["label"].isin(pairs["label"][varied])]
    if varied.any() and lone["label"].nunique() == 1:
        notes.append(
            warning(
                f"Every label in {listing(lone['domain'])} is {listing(lone['label'][:1])}, which "
                "no other domain has. If it means no label, say so",
                Cure("unlabelled"),
            )
        )
