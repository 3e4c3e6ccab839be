"""How much a reader accepts. Each limit is checked before the memory is taken."""

from dataclasses import dataclass

MB = 2**20

_MEANINGS = {
    "upload_bytes": "bytes of upload",
    "unpacked_bytes": "bytes once unpacked",
    "files": "files",
    "cells": "cells (rows × features)",
    "features": "features",
    "classes": "classes",
    "domains": "domains",
    "image_pixels": "pixels",
    "name_length": "characters",
    "rows": "rows",
    "scores": "class scores (rows × classes)",
}


class LimitError(ValueError):
    """The input is larger than ``Limits`` allows. ``files`` are at fault, where they are known."""

    files: tuple[str, ...] = ()


@dataclass(frozen=True)
class Limits:
    """The largest input that is read. The defaults hold Office-Home several times over."""

    upload_bytes: int = 2048 * MB
    unpacked_bytes: int = 8192 * MB
    files: int = 200_000
    cells: int = 200_000_000
    features: int = 20_000
    classes: int = 2_000
    domains: int = 10_000
    image_pixels: int = 64_000_000
    name_length: int = 200
    rows: int = 200_000_000
    scores: int = 10_000_000_000

    def check(self, limit: str, found: int, subject: str) -> None:
        """Refuse ``subject`` if ``found`` is above the named limit."""
        if found > (allowed := getattr(self, limit)):
            raise LimitError(
                f"{subject} has {found:,} {_MEANINGS[limit]} or more, and the limit is "
                f"{allowed:,}. Use less, or read it in Python with limits=Limits({limit}=...)."
            )

    def check_shape(self, n_rows: int, n_features: int, subject: str) -> None:
        self.check("features", n_features, subject)
        self.check("rows", n_rows, subject)
        self.check("cells", n_rows * n_features, subject)


PUBLIC_LIMITS = Limits(
    upload_bytes=50 * MB,
    unpacked_bytes=200 * MB,
    files=5_000,
    cells=10_000_000,
    features=4_096,
    classes=200,
    domains=500,
    image_pixels=16_000_000,
    rows=50_000,
    scores=5_000_000,
)


def means_on(setting: object) -> bool:
    """How ``ZSDA_PUBLIC`` is read. Any spelling that is not a clear "no" keeps a server safe."""
    return str(setting).strip().lower() not in ("", "0", "false", "no", "off")
