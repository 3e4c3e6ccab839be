"""The encoder of images, apart from any reader."""

from dataclasses import asdict

import numpy as np
from PIL import Image

from zsda_core.encoding.images import ImageEncoder
from zsda_core.readers.inputs import uploaded_files
from zsda_core.readers.options import ReadOptions


def test_a_stored_encoder_gives_each_image_its_features_in_any_company(picture):
    halves = Image.fromarray(np.repeat([[0, 255]], 4, axis=1).repeat(8, axis=0).astype("u1"))
    options = ReadOptions(missing="drop-rows")
    contents = {"1.png": picture(1), "2.png": b"damaged", "3.png": picture(halves)}
    files = uploaded_files(contents, options.limits)
    encoder = ImageEncoder(side=2)
    together = encoder.encode(files, options)
    (alone,) = ImageEncoder(**asdict(encoder.pinned())).encode(files[2:], options).values()
    assert list(together) == [0, 2]
    assert together[2].features.tolist() == alone.features.tolist() == [0, 1, 0, 1]
