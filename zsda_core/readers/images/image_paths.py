"""The images that a list means, though its paths may be those of another machine.

A list's paths lose some leading folders, and gain a folder here in their place. One such change
serves the whole list, since single paths are ambiguous: every domain may have a bike/1.jpg.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from zsda_core.datasets.notes import ReadError
from zsda_core.readers.images.image_lists import ImageList
from zsda_core.readers.inputs import InputFile, tidy_path
from zsda_core.words import listing

_TRIED_LINES = 50

# How many leading parts a path loses, and the folder that takes their place.
Change = tuple[int, PurePosixPath]


class ImageFinder:
    """Looks among ``images``. If there are none, it looks around a list that is on disk."""

    def __init__(self, images: Sequence[InputFile]) -> None:
        self._by_path = {image.path: image for image in images}
        self._by_name = defaultdict(list)
        for image in images:
            self._by_name[image.path.name].append(image.path)

    def find(self, listed: ImageList) -> list[InputFile | None]:
        """The image on each line, or None where it is not there."""
        paths = [tidy_path(path) for path in listed.rows["path"]]
        tried = paths[:: len(paths) // _TRIED_LINES + 1]
        possible = {change for path in tried for change in self._changes(path, listed)}
        changes = [each for each in possible if any(self._image(path, each) for path in tried)]

        def merit(change: Change) -> tuple[int, bool, int]:
            """Best is one that keeps most of the path, in a folder named like the list."""
            lost, folder = change
            hits = sum(self._image(path, change) is not None for path in tried)
            folders = {part.casefold() for part in folder.parts}
            return -lost, listed.rows["domain"].iloc[0].casefold() in folders, hits

        merits = {change: merit(change) for change in changes}
        top = max(merits.values(), default=None)
        best = [change for change in changes if merits[change] == top]
        if not best:
            raise ReadError(
                f"{listed.file.path} lists images, such as {listing(paths[:1])}, that are not "
                "there. Give their folder or zip together with the list."
            )
        if len(best) > 1:
            raise ReadError(
                f"{listed.file.path} could mean the images in any of "
                f"{listing(sorted(str(folder) for _, folder in best))}. Name it after its folder."
            )
        return [self._image(path, best[0]) for path in paths]

    def _changes(self, path: PurePosixPath, listed: ImageList) -> Iterator[Change]:
        """Those that could lead from ``path`` to an image."""
        for found in self._by_name[path.name]:
            shared = 1
            while shared < min(len(path.parts), len(found.parts)) and (
                path.parts[-shared - 1] == found.parts[-shared - 1]
            ):
                shared += 1
            yield len(path.parts) - shared, PurePosixPath(*found.parts[:-shared])
        if not self._by_path and listed.file.on_disk:
            for folder in _folders_around(listed.file.on_disk, listed.rows["domain"].iloc[0]):
                yield from ((lost, folder) for lost in range(len(path.parts)))

    def _image(self, path: PurePosixPath, change: Change) -> InputFile | None:
        lost, folder = change
        rest = PurePosixPath(*path.parts[lost:])
        if self._by_path:
            return self._by_path.get(folder / rest)
        place = Path(folder / rest)
        return InputFile(rest, lambda: place.open("rb"), place) if place.is_file() else None


def _folders_around(file: Path, domain: str) -> set[PurePosixPath]:
    """A list lies beside its images, or in a folder of lists that does."""
    here = file.resolve().parent
    above = (here, here.parent)
    inner = ("", "images", domain, f"{domain}/images", f"images/{domain}")
    folders = {Path(here.anchor), *(folder / name for folder in above for name in inner)}
    return {PurePosixPath(folder.resolve().as_posix()) for folder in folders if folder.is_dir()}
