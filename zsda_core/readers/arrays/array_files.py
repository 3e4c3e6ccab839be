"""The arrays that matter in a set of .npz and .mat files, by domain."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from zsda_core.datasets.notes import Cure, Note, ReadError, warning
from zsda_core.readers.arrays import array_keys
from zsda_core.readers.arrays.array_keys import Keys
from zsda_core.readers.arrays.containers import read_container
from zsda_core.readers.file_names import describes_rows, owner_of
from zsda_core.readers.inputs import InputFile, file_domains
from zsda_core.readers.options import ReadOptions
from zsda_core.words import listing


@dataclass
class Part:
    """Features and what was stored with them. ``keys`` and ``arrays`` are by role: X, y and so on.

    ``domain`` is the name of all the rows, unless an array gives one for each. ``ending`` is what
    was cut from the file's name to make it.
    """

    file: str
    place: str
    domain: str
    keys: Keys
    arrays: dict[str, np.ndarray]
    ending: str = ""


def read_parts(files: Sequence[InputFile], options: ReadOptions, notes: list[str]) -> list[Part]:
    """A part for each file with features, or several where a file holds Xs and Xt or the like."""
    found: dict[InputFile, list[Part]] = {}
    keys: dict[InputFile, list[str]] = {}
    n_cells = 0
    for file in files:
        keys[file], found[file] = _read_file(file, options)
        n_cells += sum(math.prod(np.shape(part.arrays.get("X", []))) for part in found[file])
        options.limits.check("cells", n_cells, "The set of arrays")
    mains = {file: parts for file, parts in found.items() if "X" in parts[0].arrays}
    for file in (file for file in files if file not in mains):
        if not _use_side_file(file, found[file][0], mains, notes):
            raise array_keys.no_such_array(file.path, "X", keys[file], options)
    _name_domains(mains, options)
    for file, parts in mains.items():
        _check_roles(file, parts, keys[file], options, notes)
    parts = [part for parts in mains.values() for part in parts]
    has_labels = any("y" in part.arrays for part in parts)
    if options.label_column and not (has_labels or options.inherits("label_column")):
        first = next(iter(mains))
        raise array_keys.no_such_array(first.path, "y", keys[first], options)
    return parts


def have_labels(files: Sequence[InputFile], options: ReadOptions) -> bool:
    for file in files:
        keys = read_container(file, (), options.limits)
        if "y" in array_keys.plain_keys(keys, options) or array_keys.paired_keys(keys):
            return True
    return False


def _read_file(file: InputFile, options: ReadOptions) -> tuple[list[str], list[Part]]:
    """All the file's keys, and its parts. The only part may lack features."""
    candidates = array_keys.candidates(options)
    guessed_ids = candidates.pop("id") if options.id_column is None else ()
    stored = read_container(file, set().union(*candidates.values()), options.limits)
    keys = array_keys.plain_keys(stored, options)
    pairs = {} if "X" in keys or options.features_key else array_keys.paired_keys(stored)
    if pairs:
        wanted = {key.lower() for pair in pairs.values() for key in pair.values()}
        stored = read_container(file, wanted, options.limits)
        parts = [
            _part(file, f"{p['X']} in {file.path}", owner, p, stored) for owner, p in pairs.items()
        ]
        return list(stored), parts
    if guessed_ids and "id" in keys:
        with suppress(ReadError):  # ids are often pickled strings, and nobody asked for these
            stored[keys["id"]] = read_container(file, guessed_ids, options.limits)[keys["id"]]
    return list(stored), [_part(file, str(file.path), "", keys, stored)]


def _part(file: InputFile, place: str, domain: str, keys: Keys, stored: dict[str, Any]) -> Part:
    keys = {role: key for role, key in keys.items() if stored[key] is not None}
    return Part(
        str(file.path), place, domain, keys, {role: stored[key] for role, key in keys.items()}
    )


def _use_side_file(
    file: InputFile, side: Part, mains: dict[InputFile, list[Part]], notes: list[str]
) -> bool:
    """A file with no features lends its labels to its namesake, or else is left out.

    False where it may be a domain whose features have another key.
    """
    namesakes = [main for main in mains if owner_of(main.path) & owner_of(file.path)]
    if not namesakes and len(mains) == 1 and describes_rows(file.path):
        namesakes = list(mains)
    if len(namesakes) == 1 and side.arrays.keys() - (part := mains[namesakes[0]][0]).arrays.keys():
        part.arrays, part.keys = side.arrays | part.arrays, side.keys | part.keys
        notes.append(f"{file.path} was put beside {part.place}, row for row.")
        return True
    if not mains or "y" in side.arrays:
        return False
    is_companion = any(file.path.stem.startswith(main.path.stem) for main in mains)
    left_out = Note(f"Left out {file.path}, which has no array of features", Cure("features_key"))
    notes.append(left_out if is_companion else warning(left_out))
    return True


def _name_domains(mains: dict[InputFile, list[Part]], options: ReadOptions) -> None:
    stems = file_domains([file.path for file in mains])
    ending = (options.earlier and options.earlier.ending) or _shared_ending(stems)
    for stem, parts in zip(stems, mains.values(), strict=True):
        name = stem.removesuffix(ending) or stem
        for part in parts:
            part.ending = ending
            if len(parts) == 1:
                part.domain = name
            elif len(mains) > 1:
                part.domain = f"{name} {part.domain}"


def _shared_ending(names: list[str]) -> str:
    """The field names its files DOMAIN_FEATURES.mat, as in amazon_SURF_L10.mat."""
    endings = (names[0][mark.start() :] for mark in re.finditer(r"(?<=.)[_-]", names[0]))
    shared = next((end for end in endings if all(name.endswith(end) for name in names)), "")
    return shared if len(names) > 1 else ""


def _check_roles(
    file: InputFile, parts: list[Part], keys: list[str], options: ReadOptions, notes: list[str]
) -> None:
    for role in ("domain", "group", "id"):
        option = array_keys.OPTIONS[role]
        is_needed = getattr(options, option) and not options.inherits(option)
        if is_needed and role not in parts[0].arrays:
            raise array_keys.no_such_array(file.path, role, keys, options)
    used = [key for part in parts for key in part.keys.values()]
    unused = listing((key for key in keys if key not in used), 20)
    if len(parts) > 1:
        pairs = (f"{' and '.join(part.keys.values())} as {part.domain}" for part in parts)
        notes.append(f"{file.path} holds several domains: {listing(pairs)}.")
    if options.label_column != "" and not any("y" in part.arrays for part in parts):
        usual = " or ".join(array_keys.candidates(options)["y"])
        note = f"{file.path} has no labels under {usual}."
        if unused:
            note = Note(note, f" It also has: {unused}", Cure("label_column"))
        notes.append(note)
    elif unused:
        notes.append(
            Note(f"Arrays of {file.path} that were not used", Cure("domain_column"), f": {unused}.")
        )
