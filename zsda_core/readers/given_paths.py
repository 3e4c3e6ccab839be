"""The files under the paths that a user gave, named so that those of two paths stay apart."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from zsda_core.datasets.limits import Limits
from zsda_core.readers.images.image_folders import PARTS_OF_A_SPLIT, is_one_domain
from zsda_core.readers.images.image_rows import SUFFIXES
from zsda_core.readers.inputs import InputFile, files_at


def files_under(paths: Sequence[Path], limits: Limits) -> list[InputFile]:
    """Of several folders, each keeps its name: set/a and set/b are the domains a and b."""
    paths = list({path.resolve(): path for path in paths}.values())
    names = Counter(path.name for path in paths if not path.is_dir())
    folders = [path for path in paths if path.is_dir()]
    files = []
    for path in paths:
        found = files_at(path, limits)
        if path.is_dir():
            images = [file.path for file in found if file.suffix in SUFFIXES]
            is_one_of_many = len(folders) > 1 and is_one_domain(images)
            prefix = _own_name(path, folders) if is_one_of_many else ""
        else:
            namesakes = [other.parent for other in paths if other.name == path.name]
            prefix = _own_name(path.parent, namesakes) if names[path.name] > 1 else ""
        files += [replace(file, path=prefix / file.path) for file in found]
    # A file that is given by itself may lie in one of the folders too.
    named = {file.on_disk.resolve() for file in files if file.is_named and file.on_disk}
    return [
        f for f in files if f.is_named or not (named and f.on_disk and f.on_disk.resolve() in named)
    ]


def _own_name(folder: Path, folders: list[Path]) -> str:
    """As much of the end of its path as tells it from the others. a/images is called a."""
    whole = {other: Path(os.path.abspath(other)).parts[1:] for other in folders}  # noqa: PTH100
    for ignored in ({"images", *PARTS_OF_A_SPLIT}, set()):
        kept = {f: [p for p in parts if p.lower() not in ignored] for f, parts in whole.items()}
        for length in range(1, max(map(len, kept.values())) + 1):
            names = {other: "-".join(parts[-length:]) for other, parts in kept.items()}
            if len(set(names.values())) == len(set(map(tuple, kept.values()))) > 1:
                return names[folder]
    return folder.name
