"""Data sets from images: their pixels or a network's features, and their thumbnails."""

import io
from collections.abc import Sequence
from functools import partial

import numpy as np
from PIL import Image, ImageOps

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.limits import Limits
from zsda_core.encoding.embedding import embed
from zsda_core.readers.images.image_rows import image_rows
from zsda_core.readers.inputs import InputFile, reading
from zsda_core.readers.options import PIXELS, ReadError, ReadOptions
from zsda_core.words import listing

# Pillow picks a decoder by content, and some of its others start external programs.
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP")
_PIXEL_SIDE = 32
_THUMBNAIL_SIDE = 96
_WHITE_OF_16_BITS = 2**16 - 1


def read_images(given: Sequence[InputFile], options: ReadOptions, name: str) -> DomainDataset:
    """``given`` are images and any lists of them. ``name`` is the domain of images in no folder."""
    known = image_rows(given, options, name)
    files, notes = known.files, known.notes
    if options.image_features == PIXELS:
        options.limits.check_shape(len(files), _PIXEL_SIDE**2, name)
        found = _pixel_features(files, options)
        description = f"Features are {_PIXEL_SIDE} × {_PIXEL_SIDE} grey pixels."
        notes.append(
            f"{description} For photographs a network's are far better (--image-features)."
        )
    else:
        found = embed(files, partial(_decode_in_colour, options=options), options)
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
        known.y[rows],
        known.domain[rows],
        known.labelled[rows],
        known.task,
        description=description,
        row_ids=known.ids[rows],
        image_shape=(_PIXEL_SIDE, _PIXEL_SIDE) if options.image_features == PIXELS else None,
        thumbnails=list(thumbnails),
        notes=notes,
    )


def _pixel_features(
    files: Sequence[InputFile], options: ReadOptions
) -> list[tuple[np.ndarray, bytes] | None]:
    found: list[tuple[np.ndarray, bytes] | None] = []
    for done, file in enumerate(files, 1):
        if decoded := _decode(file, _THUMBNAIL_SIDE, options):
            image, thumbnail = decoded
            grey = image if image.mode == "F" else image.convert("L")
            small = grey.resize((_PIXEL_SIDE, _PIXEL_SIDE), Image.Resampling.BOX)
            found.append((np.asarray(small, dtype=np.float32).ravel() / 255, thumbnail))
        else:
            found.append(None)
        options.progress("Reading images", done, len(files))
    return found


def _decode_in_colour(
    file: InputFile, side: int, options: ReadOptions
) -> tuple[Image.Image, bytes] | None:
    decoded = _decode(file, side, options)
    return decoded and (decoded[0].convert("RGB"), decoded[1])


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
    small, thumbnail = image.convert("RGB"), io.BytesIO()
    small.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    small.save(thumbnail, "JPEG", quality=80)
    return image, thumbnail.getvalue()


def _open_upright(file: InputFile, side: int, limits: Limits) -> Image.Image:
    """In RGB on white or, with more than 8 bits, as floats from 0 to 255.

    A large JPEG is decoded at a fraction of its size, still above ``side``.
    """
    with file.open() as stream, Image.open(stream, formats=_FORMATS) as stored:
        limits.check("image_pixels", stored.width * stored.height, str(file.path))
        stored.draft("RGB", (2 * side, 2 * side))
        image = ImageOps.exif_transpose(stored)
    if image.mode.startswith(("I", "F")):  # more than 8 bits, which `convert` would clip
        return _on_a_fixed_scale(image, file)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def _on_a_fixed_scale(image: Image.Image, file: InputFile) -> Image.Image:
    """White is the same level in every image, so that a dark one stays darker than a light one."""
    levels = np.nan_to_num(np.asarray(image, dtype=np.float32))
    white = 1 if image.mode == "F" else _WHITE_OF_16_BITS
    if levels.min() < 0 or levels.max() > white:
        raise ReadError(
            f"{file.path} has levels from {levels.min():g} to {levels.max():g}, and does not say "
            "which is white. Images need 8 or 16 bits, or floats from 0 to 1."
        )
    return Image.fromarray(levels * np.float32(255 / white))
