"""List files, with an image's path and its label on each line."""

import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import pandas as pd

from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.readers.images.image_folders import PARTS_OF_A_SPLIT
from zsda_core.readers.inputs import InputFile, file_domains, reading
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables import columns
from zsda_core.readers.tables.formats import read_table
from zsda_core.readers.tables.matrices import MATRIX_SUFFIXES
from zsda_core.readers.tables.stack import Stack
from zsda_core.words import listing

_PATH = r".*?\.(?:jpe?g|png|bmp|gif|tiff?|webp)"
# Paths often hold spaces, so such a line is parted where the path ends.
_LINE = re.compile(rf"(?P<path>{_PATH})(?: +(?P<label>[^,;|\t]*))?", re.IGNORECASE)
_MENTION = re.compile(rb"\.(jp|png|bmp|gif|tif|webp)", re.IGNORECASE)
_HEAD_BYTES = 4096
# Words at either end of a list's name that are no part of its domain's.
_FILLERS = "|".join(["list", "images?", "(un)?labell?ed", "labels", *PARTS_OF_A_SPLIT])


@dataclass(frozen=True)
class ImageList:
    """``rows`` has the columns path, label and domain, and is indexed by line number."""

    file: InputFile
    rows: pd.DataFrame
    other_columns: Sequence[str] = ()


def among(files: Sequence[InputFile]) -> list[InputFile]:
    """The files whose first lines name images."""

    found = []
    for file in files:
        with suppress(ReadError), reading(file.path, "a list"), file.open() as stream:
            head = stream.read(_HEAD_BYTES).replace(b"\0", b"")  # UTF-16 pads letters with zeros
            if file.suffix not in MATRIX_SUFFIXES and _MENTION.search(head):
                found.append(file)
    return found


def are_bare_lists(files: Sequence[InputFile], options: ReadOptions) -> bool:
    """Whether these name images and no features, unlike a table of features with file names."""
    if not (lists := among(files)) or options.features:
        return False
    with suppress(ReadError):
        return not read_list(lists[0], options, head_only=True).other_columns
    return False


def read_lists(files: Sequence[InputFile], options: ReadOptions) -> list[ImageList]:
    """A list with no domain column is a domain: clipart_train.txt and clipart_test.txt are one."""
    names = file_domains([file.path for file in files])
    short = [re.sub(rf"(?i)([_.-]({_FILLERS}))+$|^(({_FILLERS})[_.-])+", "", n) for n in names]
    lists = []
    for file, name in zip(files, short if len(set(short)) > 1 else names, strict=True):
        found = read_list(file, options)
        has_no_labels = (found.rows["label"] == "").all()
        if has_no_labels and found.other_columns and options.label_column is None:
            raise ReadError(
                f"It is not clear which column of {file.path} holds the label: "
                f'{listing(found.other_columns)}. Name it, or give "" for none',
                Cure("label_column"),
            )
        domain = found.rows["domain"].mask(found.rows["domain"] == "", name)
        lists.append(replace(found, rows=found.rows.assign(domain=domain)))
        options.limits.check("files", sum(len(each.rows) for each in lists), "The set of lists")
    return lists


def read_list(file: InputFile, options: ReadOptions, head_only: bool = False) -> ImageList:
    rows = {}
    with reading(file.path, "a list of images"), file.open() as stream:
        try:
            for number, line in enumerate(io.TextIOWrapper(stream, options.encoding), 1):
                if not line.strip() or line.startswith("#"):
                    continue
                if not (parts := _LINE.fullmatch(line.strip())) or _has_cells(parts):
                    return _read_as_table(file, options, head_only)
                rows[number] = parts["path"], parts["label"] or "", ""
                options.limits.check("files", len(rows), str(file.path))
        except (UnicodeError, LookupError):
            return _read_as_table(file, options, head_only)  # which says what to do about it
    return ImageList(file, pd.DataFrame(rows.values(), list(rows), ["path", "label", "domain"]))


def _has_cells(parts: re.Match[str]) -> bool:
    """Whether the line holds more than a path and a label."""
    words = (parts["label"] or "").split()
    has_numbers = len(words) > 1 and any(word[-1].isdecimal() for word in words)
    # A quotation mark or a separator in the path, or a comma or a row number before its folders.
    return has_numbers or bool(re.search(r'["\t;|]|^[^/\\]*,|^\d+ .*[/\\]', parts["path"]))


def _read_as_table(file: InputFile, options: ReadOptions, head_only: bool) -> ImageList:
    table = read_table(file, options, head_only)
    stack = Stack([table])
    path = next((name for name in stack.names if _holds_paths(stack.first_cells(name))), None)
    if path is None:
        raise ReadError(f"{file.path} has no column of paths to images.")
    roles = columns.choose_roles([name for name in stack.names if name != path], options, False)
    taken = (path, roles.label_column, roles.domain_column, roles.group_column)
    others = [name for name in stack.names if name not in taken and not columns.is_id(name)]
    label = roles.label_column
    if label is None and options.label_column is None and len(others) == 1:
        is_measured = table.has_names and (stack.numbers(others[0]) % 1 > 0).any()
        label = None if is_measured else others.pop()
    chosen = {"path": path, "label": label, "domain": roles.domain_column}
    cells = {key: stack.texts(name).str.strip() if name else "" for key, name in chosen.items()}
    return ImageList(file, pd.DataFrame(cells).set_axis(table.frame.index), others)


def _holds_paths(cells: pd.Series) -> bool:
    return bool(cells.astype(str).str.strip().str.fullmatch(_PATH, case=False).mean() > 1 / 2)
