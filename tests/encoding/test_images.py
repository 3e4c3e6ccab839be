"""The encoder of images, apart from any reader."""

from dataclasses import asdict

import numpy as np
import pytest
from PIL import Image

from zsda_core.datasets.loading import load_upload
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


def test_twelve_bit_images_share_one_white_which_later_ones_get_too(picture):
    def images(*levels):
        return {f"{level}.png": picture(Image.new("I;16", (8, 8), level)) for level in levels}

    data = load_upload(images(1000, 4000))
    assert data.X[:, 0] == pytest.approx([1000 / 4095, 4000 / 4095])
    assert np.array_equal(load_upload(images(1000), like=data.encoder).X, data.X[:1])
    brighter = load_upload(images(5000), like=data.encoder)
    assert brighter.X.max() == pytest.approx(1) and "white was 4,095" in brighter.warnings[0]
    assert load_upload(images(1000), white=65535).X[0, 0] == pytest.approx(1000 / 65535)
