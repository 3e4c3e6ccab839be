"""Files for the readers' tests, and a cache that each test has to itself."""

import io
import zipfile

import numpy as np
import pytest
from PIL import Image

from zsda_core.datasets.loading import load_upload


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSDA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def read_csv():
    return lambda text, **options: load_upload({"t.csv": text.encode()}, **options)


@pytest.fixture(scope="session")
def zipped():
    def pack(files):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, member in files.items():
                archive.writestr(name, member)
        return content.getvalue()

    return pack


@pytest.fixture(scope="session")
def picture():
    """An image file's bytes: of the given image, or of noise from a seed."""

    def encode(image=0, kind="PNG", **settings):
        if isinstance(image, int):
            image = Image.fromarray(np.random.default_rng(image).integers(0, 255, (8, 8, 3), "u1"))
        content = io.BytesIO()
        image.save(content, kind, **settings)
        return content.getvalue()

    return encode
