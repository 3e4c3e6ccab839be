"""Each image's domain and class, from the folders that it lies in."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from zsda_core.datasets.notes import ReadError

PARTS_OF_A_SPLIT = {"train", "training", "test", "testing", "val", "valid", "validation", "dev"}


def places(paths: Sequence[PurePosixPath], name: str, notes: list[str]) -> list[tuple[str, str]]:
    """``name`` is the domain of the images that lie in no folder. A class may be empty."""
    folders = [_folders(path) for path in paths]
    while _depth(folders) > 2 and len({tuple(parts[:1]) for parts in folders}) == 1:
        folders = [parts[1:] for parts in folders]  # one that wraps the whole set
    if _depth(folders) > 2:
        folders = _without_splits(folders)
        notes.append("Folders such as train and test were joined, within each domain.")
    for path, parts in zip(paths, folders, strict=True):
        if len(parts) > 2:
            raise ReadError(
                f"{path} lies too deep. Lay the images out as domain/class/image or "
                "domain/train/class/image, or as domain/image where they have no label."
            )
    return [(parts[0] if parts else name, "".join(parts[1:])) for parts in folders]


def is_one_domain(paths: Sequence[PurePosixPath]) -> bool:
    """Whether these images, of one folder, have no level of domains above their classes."""
    folders = [_folders(path) for path in paths]
    return _depth(folders) < 2 or (_depth(folders) == 2 and _begin_with_splits(folders))


def _folders(path: PurePosixPath) -> list[str]:
    return [part for part in path.parts[:-1] if part.lower() != "images"]


def _depth(folders: list[list[str]]) -> int:
    return max(map(len, folders), default=0)


def _begin_with_splits(folders: list[list[str]]) -> bool:
    """All of them must: beside "bus", a folder named "train" is a class."""
    return all(parts[0].lower() in PARTS_OF_A_SPLIT for parts in folders if parts)


def _without_splits(folders: list[list[str]]) -> list[list[str]]:
    """From train/domain/class or domain/train/class, to domain/class."""
    if _begin_with_splits(folders):
        return [parts[1:] for parts in folders]
    within = defaultdict(list)
    for parts in filter(None, folders):
        within[parts[0]].append(parts[1:])
    split = {domain for domain, inner in within.items() if _begin_with_splits(inner)}
    return [parts[:1] + parts[2:] if parts and parts[0] in split else parts for parts in folders]
