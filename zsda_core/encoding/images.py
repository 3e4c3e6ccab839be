"""Features of images: their grey pixels, or a Hugging Face model's vectors."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple, Self, cast

import numpy as np
from PIL import Image

from zsda_core.encoding import pretrained
from zsda_core.encoding.feature_store import FeatureStore, state_of
from zsda_core.encoding.image_network import ImageNetwork
from zsda_core.readers.images.decoding import WHITE_OF_16_BITS, open_or_skip, thumbnail_of
from zsda_core.readers.inputs import InputFile
from zsda_core.readers.options import HUB_MODELS, PIXELS, ReadOptions

_BATCH = 16


class EncodedImage(NamedTuple):
    features: np.ndarray
    thumbnail: bytes


@dataclass(frozen=True)
class ImageEncoder:
    """How images become features.

    Attributes
    ----------
    model : str
        ``"pixels"``, a hub name or a folder.
    revision : str or None
        The commit of a model on the hub.
    side : int
        Of the square that pixels are taken from. A network has its own.
    white : int
        The level that is white in 16-bit images, one for the whole set.
    """

    model: str = PIXELS
    revision: str | None = None
    side: int = 32
    white: int = WHITE_OF_16_BITS

    def encode(self, files: Sequence[InputFile], options: ReadOptions) -> dict[int, EncodedImage]:
        """The images by their place in ``files``. One that was skipped has no entry."""
        if self.model == PIXELS:
            return self._by_pixels(files, options)
        return self._by_network(files, options)

    def pinned(self) -> Self:
        """This encoder, held to the revision that made the features that it gave."""
        if self.model == PIXELS:
            return self
        return replace(
            self, model=pretrained.full_name(self.model), revision=self._store().revision
        )

    def _by_pixels(
        self, files: Sequence[InputFile], options: ReadOptions
    ) -> dict[int, EncodedImage]:
        options.limits.check_shape(len(files), self.side**2, "The set of images")
        encoded = {}
        for row, file in enumerate(files):
            if image := open_or_skip(file, self.white, options):
                grey = image if image.mode == "F" else image.convert("L")
                small = grey.resize((self.side, self.side), Image.Resampling.BOX)
                pixels = np.asarray(small, dtype=np.float32).ravel() / 255
                encoded[row] = EncodedImage(pixels, thumbnail_of(image))
            options.progress("Reading images", row + 1, len(files))
        return encoded

    def _by_network(
        self, files: Sequence[InputFile], options: ReadOptions
    ) -> dict[int, EncodedImage]:
        store, encoded = self._store(), {}
        load = partial(ImageNetwork, self.model, self.white, options)
        for start in range(0, len(files), _BATCH):
            batch = range(start, min(start + _BATCH, len(files)))
            keys, thumbnails = {}, {}
            for row in batch:
                if image := open_or_skip(files[row], self.white, options):
                    keys[row], thumbnails[row] = _key(files[row], image), thumbnail_of(image)
            features = store.features({key: files[row] for row, key in keys.items()}, load)
            for row, key in keys.items():
                options.limits.check_shape(len(files), len(features[key]), "The set of images")
                encoded[row] = EncodedImage(features[key], thumbnails[row])
            options.progress("Embedding images", batch.stop, len(files))
        return encoded

    def _store(self) -> FeatureStore:
        # The first release fed every model as the HUB_MODELS are fed. Its features of any other
        # model may be wrong, so such a model is now filed under another identity.
        identity: object = self.model if self.model in HUB_MODELS else (self.model, "own processor")
        if pretrained.is_folder(self.model):
            identity = (state_of(Path(self.model).iterdir()), "own processor")
        return FeatureStore("images", identity, self.revision)


def _key(file: InputFile, image: Image.Image) -> bytes:
    """Images are known by their content, so a moved or renamed folder is not embedded again."""
    with file.open() as stream:
        digest = hashlib.file_digest(cast(BufferedIOBase, stream), "sha256")
    if image.mode == "F":  # what the model sees also depends on how the levels were scaled
        digest.update(image.convert("RGB").tobytes())
    return digest.digest()
