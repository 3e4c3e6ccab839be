"""Which of the files that a user gave are data, and of what kind."""

import re
from collections.abc import Sequence
from typing import Literal

from zsda_core.datasets.notes import ReadError
from zsda_core.readers import nbaiot
from zsda_core.readers.arrays import array_reader
from zsda_core.readers.file_names import describes_rows, split_name
from zsda_core.readers.images import image_lists, image_rows
from zsda_core.readers.inputs import InputFile
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables import formats
from zsda_core.readers.tables.columns import names_a_label
from zsda_core.words import listing

Kind = Literal["n-baiot", "images", "arrays", "tables"]

_SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "arrays": array_reader.SUFFIXES,
    "tables": formats.SUFFIXES,
    "images": image_rows.SUFFIXES,
}
# Endings of text that may be a table, and may just as well be something else.
_TEXT = re.compile(r"\.(txt|data?|tab|psv|list|lst|train|test|tra|tes|trn|tst)")
_DOCUMENT = re.compile(r"(?i)read[ _-]?me.*|licen[cs]e.*|citation.*|changelog|notes|index")
_PICKLE = re.compile(r"\.(pkl|pickle|pt|pth|joblib)")
_NO_TABLE = re.compile(
    r"\.(md|rst|names|info|pdf|docx?|rtf|html?|xml|jsonl?|ya?ml|toml|py|ipynb|r|m|sh|log|bak"
    r"|h5|h5ad|hdf5|mtx|rds|rdata|rda|sav|dta|sas7bdat|ods|feather|db|sqlite|safetensors|zsda"
    r"|zip|tar|tgz|gz|bz2|xz|zst|7z|rar|svg|heic|dcm|nii|wav|mp3|mp4)"
)


def sort_out(files: Sequence[InputFile], options: ReadOptions) -> tuple[Kind, list[InputFile]]:
    """The commonest kind of data among these files, and the files that belong to it.

    Images come with any lists of them, and arrays with any tables that may hold their labels.
    """
    if nbaiot.find_traffic(files):
        return "n-baiot", list(files)
    kinds = {kind: [f for f in files if f.suffix in ends] for kind, ends in _SUFFIXES.items()}
    texts = _texts(files)
    kind = max(kinds, key=lambda kind: len(kinds[kind]))
    tables = kinds["tables"] or texts
    if kind == "images" and kinds[kind]:
        return kind, kinds[kind] + image_lists.among(kinds["tables"] + texts)
    if kinds["arrays"]:
        sides = [file for file in kinds["tables"] + texts if describes_rows(file.path)]
        if kind == "arrays" or _only_describe_rows(kinds["tables"]):
            return "arrays", kinds["arrays"] + sides
    if not tables:
        raise _nothing_to_read(files)
    if image_lists.are_bare_lists(tables, options):
        return "images", kinds["images"] + image_lists.among(tables)
    if kinds["tables"]:
        tables = tables + _partners(kinds["tables"], texts, options)
    return "tables", tables


def _texts(files: Sequence[InputFile]) -> list[InputFile]:
    """The files that may be text tables. An unknown ending counts only if no usual one is there."""
    known = {suffix for suffixes in _SUFFIXES.values() for suffix in suffixes}
    others = [
        file
        for file in files
        if not (file.suffix in known or _NO_TABLE.fullmatch(file.suffix) or _is_pickle(file))
    ]
    if len(files) > 1:
        others = [file for file in others if not _DOCUMENT.fullmatch(file.path.stem)]
    return [file for file in others if _TEXT.fullmatch(file.suffix)] or others


def _only_describe_rows(tables: list[InputFile]) -> bool:
    """Whether these can only be the labels of another file. site_a.csv could be a whole domain."""
    parts = [split_name(file.path.stem) for file in tables]
    return all(
        content in ("y", "meta") or (content and content != "X" and not rest)
        for content, rest in parts
    )


def _partners(
    tables: list[InputFile], texts: list[InputFile], options: ReadOptions
) -> list[InputFile]:
    """The text files that complete the tables, as labels.txt does vectors.csv."""
    if _only_describe_rows(tables):
        return texts
    named = [file for file in texts if split_name(file.path.stem)[0]]
    if not named:
        return []
    first = formats.read_table(tables[0], options, head_only=True)
    is_complete = first.frame.shape[1] > 2 and any(
        names_a_label(name, options) for name in first.frame
    )
    return [] if is_complete else named


def _is_pickle(file: InputFile) -> bool:
    return any(map(_PICKLE.fullmatch, file.path.suffixes))


def _nothing_to_read(files: Sequence[InputFile]) -> ReadError:
    if any(map(_is_pickle, files)):
        return ReadError(
            "A pickle can run any code, so none is opened. Save the data as .npz or CSV. For "
            "MNIST_6rot.pkl.gz, run: zsda fetch mnist-r --from FOLDER"
        )
    known = ", ".join(suffix for suffixes in _SUFFIXES.values() for suffix in suffixes)
    found = listing(file.path for file in files) or "no files"
    return ReadError(
        f"There is nothing to read ({found}). Give a text table or {known}, or a folder or zip "
        "of them. Unpack any other archive first."
    )
