"""A data set from images: the reader's labels and domains, with the encoder's features."""

from collections.abc import Sequence

import numpy as np

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.notes import Cure, Note, ReadError, warning
from zsda_core.encoding.encoder import Encoder
from zsda_core.encoding.images import ImageEncoder
from zsda_core.readers.earlier import Earlier
from zsda_core.readers.images.decoding import WHITE_OF_16_BITS, brightest_level, white_for
from zsda_core.readers.images.image_rows import image_rows
from zsda_core.readers.inputs import InputFile
from zsda_core.readers.options import PIXELS, ReadOptions
from zsda_core.words import listing


def read_images(
    given: Sequence[InputFile], options: ReadOptions, name: str, encoder: ImageEncoder | None = None
) -> DomainDataset:
    """``given`` are images and any lists of them. ``name`` is the domain of images in no folder."""
    rows = image_rows(given, options, name)
    brightest = brightest_level(rows.files, options.limits)
    white = options.white or white_for(brightest)
    encoder = encoder or ImageEncoder(options.image_features, white=white)
    if brightest > encoder.white:
        rows.notes.append(
            warning(
                f"These images have levels up to {brightest:,}, and in training white was "
                f"{encoder.white:,}. All above that counts as white."
            )
        )
    elif encoder.white < WHITE_OF_16_BITS:
        rows.notes.append(Note(f"In all 16-bit images, white is {encoder.white:,}", Cure("white")))
    encoded = encoder.encode(rows.files, options)
    if not encoded:
        raise ReadError("None of the images can be read.")
    description, shape = f"Features are from {encoder.model}.", None
    if encoder.model == PIXELS:
        description = f"Features are {encoder.side} × {encoder.side} grey pixels."
        shape = (encoder.side, encoder.side)
        advice = " For photographs a network's are far better"
        rows.notes.append(Note(description, advice, Cure("image_features")))
    if lost := [file.path for row, file in enumerate(rows.files) if row not in encoded]:
        rows.notes.append(f"Left out unreadable images: {listing(lost)}.")
    kept = list(encoded)
    classes = np.unique(rows.y[rows.labelled]).tolist() if rows.task == "classification" else []
    return DomainDataset(
        np.stack([image.features for image in encoded.values()]),
        rows.y[kept],
        rows.domain[kept],
        rows.labelled[kept],
        rows.task,
        description=description,
        row_ids=rows.ids[kept],
        image_shape=shape,
        thumbnails=[image.thumbnail for image in encoded.values()],
        notes=rows.notes,
        encoder=Encoder(
            earlier=Earlier(roles=options.named_roles(), classes=classes),
            missing=options.missing,
            images=encoder.pinned(),
            reading=options.for_later_files(),
        ),
    )
