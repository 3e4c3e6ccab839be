"""Data sets from images laid out as domain/class/image."""

import io
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from zsda_core.datasets import labels
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.embedding import embed
from zsda_core.datasets.inputs import InputFile, reading
from zsda_core.datasets.limits import Limits
from zsda_core.datasets.options import PIXELS, ReadError, ReadOptions, listing
from zsda_core.datasets.relabelling import relabel

SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp")

# Pillow picks a decoder by content, and some of its others start external programs.
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP")
_PIXEL_SIDE = 32
_THUMBNAIL_SIDE = 96


def read_images(files: Sequence[InputFile], options: ReadOptions, name: str) -> DomainDataset:
    """``name`` is the domain of the images that lie in no folder."""
    notes: list[str] = []
    domains, classes = zip(*_places(files, name), strict=True)
    if not any(classes):
        notes.append(
            "There are no class folders, so each folder is an unlabelled domain. If they are "
            "classes, put them together in a folder named after their domain."
        )
    y, labelled, task = labels.text_labels(
        relabel(pd.Series(classes), np.array(domains), options, notes), options, notes
    )
    domain = labels.settle_spelling(pd.Series(domains), "domain", options, notes)
    if options.image_features == PIXELS:
        options.limits.check_shape(len(files), _PIXEL_SIDE**2, name)
        found = _pixel_features(files, options)
        description = f"Features are {_PIXEL_SIDE} × {_PIXEL_SIDE} grey pixels."
        notes.append(
            f"{description} For photographs a network's are far better (--image-features)."
        )
    else:
        found = embed(files, partial(_decode, options=options), options)
        description = f"Features are from {options.image_features}."
    rows = [row for row, result in enumerate(found) if result is not None]
    if not rows:
        raise ReadError("None of the images can be read.")
    if len(rows) < len(files):
        lost = (file.path for file, result in zip(files, found, strict=True) if result is None)
        notes.append(f"Left out unreadable images: {listing(lost)}.")
    features, thumbnails = zip(*filter(None, found), strict=True)
    return DomainDataset(
        np.stack(features),
        y[rows],
        domain.iloc[rows],
        labelled[rows],
        task,
        description=description,
        row_ids=np.array([str(files[row].path) for row in rows], dtype=object),
        image_shape=(_PIXEL_SIDE, _PIXEL_SIDE) if options.image_features == PIXELS else None,
        thumbnails=list(thumbnails),
        notes=notes,
    )


def _places(files: Sequence[InputFile], name: str) -> list[tuple[str, str]]:
    """Each image's domain and class, below any folders that wrap the whole set."""
    folders = [
        [part for part in file.path.parts[:-1] if part.lower() != "images"] for file in files
    ]
    while max(map(len, folders)) > 2 and len({tuple(parts[:1]) for parts in folders}) == 1:
        folders = [parts[1:] for parts in folders]
    for file, parts in zip(files, folders, strict=True):
        if len(parts) > 2:
            raise ReadError(
                f"{file.path} lies too deep. Lay the images out as domain/class/image, or as "
                "domain/image where they have no label."
            )
    return [(parts[0] if parts else name, "".join(parts[1:])) for parts in folders]


def _pixel_features(
    files: Sequence[InputFile], options: ReadOptions
) -> list[tuple[np.ndarray, bytes] | None]:
    found: list[tuple[np.ndarray, bytes] | None] = []
    for done, file in enumerate(files, 1):
        if decoded := _decode(file, _THUMBNAIL_SIDE, options):
            image, thumbnail = decoded
            grey = image.convert("L").resize((_PIXEL_SIDE, _PIXEL_SIDE), Image.Resampling.BOX)
            found.append((np.asarray(grey, dtype=np.float32).ravel() / 255, thumbnail))
        else:
            found.append(None)
        options.progress("Reading images", done, len(files))
    return found


def _decode(file: InputFile, side: int, options: ReadOptions) -> tuple[Image.Image, bytes] | None:
    """The image and its thumbnail; None for an unreadable one that the user chose to drop."""
    try:
        with reading(file.path, "an image"):
            image = _open_upright(file, side, options.limits)
    except ReadError as error:
        if options.missing == "drop-rows":
            return None
        raise ReadError(
            f"{error} Remove it, or skip it (--missing drop-rows; embed: --skip-unreadable).",
            "missing",
        ) from error
    small, thumbnail = image.copy(), io.BytesIO()
    small.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    small.save(thumbnail, "JPEG", quality=80)
    return image, thumbnail.getvalue()


def _open_upright(file: InputFile, side: int, limits: Limits) -> Image.Image:
    """In RGB on white. A large JPEG is decoded at a fraction of its size, still above ``side``."""
    with file.open() as stream, Image.open(stream, formats=_FORMATS) as stored:
        limits.check("image_pixels", stored.width * stored.height, str(file.path))
        stored.draft("RGB", (2 * side, 2 * side))
        image = ImageOps.exif_transpose(stored)
    if image.mode.startswith(("I", "F")):  # more than 8 bits, which `convert` would clip
        levels = np.nan_to_num(np.asarray(image, dtype=np.float32)).clip(min=0)
        image = Image.fromarray((levels * (255 / (levels.max() or 1))).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
