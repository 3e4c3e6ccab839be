"""From an image file to an upright picture, and to its thumbnail."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np
from PIL import Image, ImageOps

from zsda_core.datasets.limits import Limits
from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.readers.inputs import InputFile, reading
from zsda_core.readers.options import ReadOptions

# Pillow picks a decoder by content, and some of its others start external programs.
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP")
_THUMBNAIL_SIDE = 96
WHITE_OF_16_BITS = 2**16 - 1
_USUAL_DEPTHS = (8, 10, 12, 14, 16)


def brightest_level(files: Sequence[InputFile], limits: Limits) -> int:
    """Among the images of whole numbers with more than 8 bits. No other is decoded."""
    brightest = 0
    for file in files:
        # An unreadable image is named, or skipped, once it is opened for its features.
        with suppress(ReadError), _stored(file, limits) as image:
            if image.mode.startswith("I"):
                brightest = max(brightest, int(np.asarray(image).max()))
    return brightest


def white_for(brightest: int) -> int:
    """A 12-bit camera saves 16-bit files, whose levels end at 4,095."""
    whites = (2**bits - 1 for bits in _USUAL_DEPTHS)
    return next((white for white in whites if 0 < brightest <= white), WHITE_OF_16_BITS)


@contextmanager
def _stored(file: InputFile, limits: Limits) -> Iterator[Image.Image]:
    with (
        reading(file.path, "an image"),
        file.open() as stream,
        Image.open(stream, formats=_FORMATS) as image,
    ):
        limits.check("image_pixels", image.width * image.height, str(file.path))
        yield image


def open_or_skip(file: InputFile, white: int, options: ReadOptions) -> Image.Image | None:
    """The image, large enough for a thumbnail. None for a bad one that the user chose to skip."""
    try:
        return open_image(file, _THUMBNAIL_SIDE, white, options.limits)
    except ReadError as error:
        if options.missing == "drop-rows":
            return None
        cure = Cure("missing", "--missing drop-rows; embed: --skip-unreadable")
        raise ReadError(error.note, " Remove it, or skip it", cure) from error


def open_image(file: InputFile, side: int, white: int, limits: Limits) -> Image.Image:
    """In RGB on white or, with more than 8 bits, in mode "F": as floats from 0 to 255.

    ``white`` is the top level of a 16-bit image. A large JPEG is decoded at a fraction of its
    size, still above ``side``.
    """
    with _stored(file, limits) as stored:
        stored.draft("RGB", (2 * side, 2 * side))
        image = ImageOps.exif_transpose(stored)
        if image.mode.startswith(("I", "F")):  # more than 8 bits, which `convert` would clip
            return _on_a_fixed_scale(image, white, file)
        if image.has_transparency_data:
            paper = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(paper, image.convert("RGBA"))
        return image.convert("RGB")


def thumbnail_of(image: Image.Image) -> bytes:
    small, content = image.convert("RGB"), io.BytesIO()
    small.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    small.save(content, "JPEG", quality=80)
    return content.getvalue()


def _on_a_fixed_scale(image: Image.Image, white: int, file: InputFile) -> Image.Image:
    """White is the same level in every image, so that a dark one stays darker than a light one."""
    levels = np.nan_to_num(np.asarray(image, dtype=np.float32))
    white, top = (1, 1) if image.mode == "F" else (white, WHITE_OF_16_BITS)
    if levels.min() < 0 or levels.max() > top:
        raise ReadError(
            f"{file.path} has levels from {levels.min():g} to {levels.max():g}, and does not say "
            "which is white. Images need 8 or 16 bits, or floats from 0 to 1."
        )
    return Image.fromarray(np.minimum(levels, white) * np.float32(255 / white))
