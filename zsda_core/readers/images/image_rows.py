"""Which images make a data set, with their domains and classes: by folders, or by list files."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import Cure, ReadError, warning
from zsda_core.readers import label_types
from zsda_core.readers.images.image_folders import places
from zsda_core.readers.images.image_lists import read_lists
from zsda_core.readers.images.image_paths import ImageFinder
from zsda_core.readers.inputs import InputFile
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.relabelling import relabel
from zsda_core.task import Task
from zsda_core.words import listing

SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp")


@dataclass(frozen=True)
class ImageRows:
    """All that is known of a set of images before any is opened."""

    files: list[InputFile]
    ids: np.ndarray
    y: np.ndarray
    labelled: np.ndarray
    task: Task
    domain: np.ndarray
    notes: list[str]


def image_rows(files: Sequence[InputFile], options: ReadOptions, name: str) -> ImageRows:
    """``files`` are images and any lists of them. ``name`` is the domain of images in no folder."""
    images = [file for file in files if file.suffix in SUFFIXES]
    lists = [file for file in files if file.suffix not in SUFFIXES]
    notes: list[str] = []
    if lists and not _folders_suffice(images, lists, options, name):
        rows = _by_lists(images, lists, options, notes)
    else:
        rows = _by_folders(images, name, notes)
        if lists:
            notes.append(
                "The folders gave the domains and classes. To go by lists, give them as files of "
                f"their own, beside the folder or zip: {listing(f.path for f in lists)}."
            )
    spelt = label_types.settle_spelling(rows["domain"], "domain", options, notes)
    domain = spelt.to_numpy(dtype=str)
    names = relabel(rows["label"], domain, options, notes)
    numbers = pd.to_numeric(names, errors="coerce").to_numpy(dtype=float)
    if rows["listed"].any() and (np.isfinite(numbers) | (names == "")).all():
        y, labelled, task = label_types.numeric_labels(numbers, "Each list's label", options, notes)
    else:
        y, labelled, task = label_types.text_labels(names, options, notes)
    ids = rows["id"].to_numpy(dtype=object)
    return ImageRows(rows["file"].tolist(), ids, y, labelled, task, domain, notes)


def _by_folders(images: list[InputFile], name: str, notes: list[str]) -> pd.DataFrame:
    paths = [image.path for image in images]
    rows = pd.DataFrame(places(paths, name, notes), columns=["domain", "label"], dtype=object)
    if (rows["label"] == "").all():
        notes.append(
            "There are no class folders, so each folder is an unlabelled domain. If they are "
            "classes, put them together in a folder named after their domain."
        )
    return rows.assign(file=images, id=list(map(str, paths)), listed=False)


def _folders_suffice(
    images: list[InputFile], lists: list[InputFile], options: ReadOptions, name: str
) -> bool:
    """Lists that only lie in the folder yield to its class folders, unless they say otherwise."""
    if not images or any(file.is_named for file in lists):
        return False
    try:
        folders = _by_folders(images, name, [])
    except ReadError:
        return False
    if (folders["label"] == "").all():
        return False
    with suppress(ReadError):
        classes = folders[["file", "label"]].rename(columns={"label": "folder"})
        both = _by_lists(images, lists, options, []).merge(classes, on="file")
        known = both[both["label"] != ""]
        return bool((known.groupby("folder")["label"].nunique() <= 1).all())
    return True


def _by_lists(
    images: list[InputFile], lists: list[InputFile], options: ReadOptions, notes: list[str]
) -> pd.DataFrame:
    finder = ImageFinder(images)
    rows = pd.concat(
        each.rows.assign(file=finder.find(each), source=str(each.file.path), line=each.rows.index)
        for each in read_lists(lists, options)
    ).reset_index(drop=True)
    notes.append(f"The images and their labels are those of {listing(f.path for f in lists)}.")
    rows = _without_repeats(_without_absent(rows, options, notes), notes)
    if len(lists) == 1 and rows["domain"].nunique() == 1 and options.domain_column is None:
        with suppress(ReadError):  # one list for all, with the domains in its paths
            domains, classes = zip(*places([f.path for f in rows["file"]], "", []), strict=True)
            if all(classes) and len(set(domains)) > 1:
                rows = rows.assign(domain=domains)
    if unlisted := len(set(images) - set(rows["file"])):
        notes.append(f"Left out {unlisted:,} images that are in no list.")
    return rows.assign(id=rows["path"], listed=True).reset_index(drop=True)


def _without_absent(rows: pd.DataFrame, options: ReadOptions, notes: list[str]) -> pd.DataFrame:
    absent = rows[rows["file"].isna()]
    if absent.empty:
        return rows
    first = absent.iloc[0]
    report = (
        f"{len(absent):,} of the listed images cannot be found, first {first['path'][-200:]!r} in "
        f"{first['source']}, line {first['line']}."
    )
    if options.missing != "drop-rows":
        raise ReadError(f"{report} Add them, or skip them", Cure("missing", "--missing drop-rows"))
    notes.append(f"{report} They were left out.")
    return rows.drop(absent.index)


def _without_repeats(rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """An image in two domains would be tested on after it was trained on."""
    rows = rows.assign(place=[str(file.on_disk or file.path) for file in rows["file"]])
    distinct = rows.drop_duplicates(["place", "domain", "label"])
    clashes = distinct[distinct["place"].duplicated(keep=False)].sort_values("place", kind="stable")
    if len(clashes):
        first, second = clashes.iloc[0], clashes.iloc[1]
        raise ReadError(
            f"{first['source']}, line {first['line']}, and {second['source']}, line "
            f"{second['line']}, both lead to {first['file'].path}, with different domains or "
            "labels. Check that each domain's images are there, and give one list for each."
        )
    if len(distinct) < len(rows):
        repeats = len(rows) - len(distinct)
        notes.append(warning(f"{repeats:,} lines repeat others, and count once."))
    return distinct
