"""Files such as table.csv.gz, which are unpacked while they are read."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

from zsda_core.datasets.limits import Limits
from zsda_core.readers.inputs import InputFile

OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def decompressed(files: Sequence[InputFile], limits: Limits) -> list[InputFile]:
    """``files``, each compressed one under its inner name, unless a file of that name is there."""
    sizes: dict[InputFile, int] = {}

    @contextmanager
    def open_inner(file: InputFile) -> Iterator[IO[bytes]]:
        with file.open() as packed, OPENERS[file.suffix](packed) as stream:
            if file not in sizes:
                # These formats declare no size. Seeking measures it, and keeps nothing in memory.
                sizes[file] = stream.seek(limits.unpacked_bytes + 1)
                stream.seek(0)
            limits.check("unpacked_bytes", sum(sizes.values()), str(file.path))
            yield stream

    paths = {file.path for file in files}
    return [
        InputFile(file.path.with_suffix(""), partial(open_inner, file), None, file.is_named)
        if file.suffix in OPENERS and file.path.with_suffix("") not in paths
        else file
        for file in files
    ]
