"""Files for the readers' tests, and a cache that each test has to itself."""

import io
import zipfile

import numpy as np
import pandas as pd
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


@pytest.fixture
def read_columns(read_csv):
    """Reads a table of 12 rows in two sites, with these columns added or (None) taken out."""

    def with_columns(options=None, **columns):
        base = {"p": np.arange(12) / 8, "site": ["a"] * 6 + ["b"] * 6, "label": ["u", "v"] * 6}
        table = {name: cells for name, cells in (base | columns).items() if cells is not None}
        return read_csv(pd.DataFrame(table).to_csv(index=False), **(options or {}))

    return with_columns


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
