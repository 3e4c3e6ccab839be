import io
import os
import pickle

import numpy as np
import pytest

from zsda_core import load_dataset
from zsda_core.datasets import cache as stored
from zsda_core.datasets.builtin import BUILT_IN
from zsda_core.datasets.limits import PUBLIC_LIMITS, LimitError, Limits
from zsda_core.datasets.loading import available_datasets, load_named, load_upload

TABLE = b"x,label\n1.5,a\n2.5,b\n3.5,a\n4.5,b\n"


@pytest.mark.parametrize(
    ("path", "shape", "n_domains", "n_classes"),
    [
        ("school/school.mat", (15_362, 28), 139, None),
        ("n-baiot/n-baiot-sample.npz", (14_400, 115), 9, 2),
        ("office-features/office31-resnet50.npz", (4110, 2048), 3, 31),
        ("office-features/office31-dinov2.npz", (4110, 384), 3, 31),
        ("office-features/office-caltech-resnet50.npz", (2533, 2048), 4, 10),
        ("office-features/office-caltech-dinov2.npz", (2533, 384), 4, 10),
        ("office-caltech-decaf6", (452, 4096), 2, 10),
        ("office-caltech-surf", (2533, 800), 4, 10),
        ("office-caltech-images", (240, 1024), 4, 10),
    ],
)
def test_the_benchmark_files_load(test_data, path, shape, n_domains, n_classes):
    data = load_dataset(test_data / path)
    assert (data.X.shape, len(data.domain_names)) == (shape, n_domains)
    assert (None if data.classes is None else len(data.classes)) == n_classes
    assert data.labelled.all()


def test_a_pickle_is_never_opened(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    arrays = io.BytesIO()
    np.savez(arrays, X=np.ones((1, 1)), y=np.array([Trap()], dtype=object))
    files = {"a.pkl.gz": pickle.dumps(Trap()), "b.npz": pickle.dumps(Trap())}
    for name, content in (files | {"c.npz": arrays.getvalue()}).items():
        with pytest.raises(ValueError, match=r"pickle|cannot be read"):
            load_upload({name: content})
    assert not (tmp_path / "sprung").exists()


def test_a_name_is_never_a_path(tmp_path, cache):
    np.savez(tmp_path / "secret.npz", X=np.ones((2, 2)))
    (cache / "datasets").mkdir(parents=True)
    for name in (str(tmp_path / "secret.npz"), str(tmp_path / "secret"), "../../secret"):
        with pytest.raises(ValueError, match="There is no data set"):
            load_named(name)


def test_an_upload_is_read_from_its_bytes_and_writes_nothing(tmp_path, monkeypatch, zipped):
    (tmp_path / "real.csv").write_text("x\n9\n")
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    assert len(load_upload({str(tmp_path / "real.csv"): TABLE}).X) == 4
    archive = zipped({"../up.csv": TABLE, str(tmp_path / "absolute.csv"): TABLE})
    assert sorted(load_upload({"a.zip": archive}).domain_names) == ["absolute", "up"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["inner", "real.csv"]


def test_whatever_is_in_the_cache_is_offered_and_comes_back_whole(picture):
    data = load_upload({"a/cat/1.png": picture(1), "a/dog/2.png": picture(2), "b/3.png": picture()})
    stored.store("pets", data)
    assert available_datasets() == [*BUILT_IN, "pets"]
    again = load_dataset("pets")
    assert again.fingerprint == data.fingerprint
    assert (again.thumbnails, again.image_shape) == (data.thumbnails, (32, 32))
    assert again.row_ids.tolist() == ["a/cat/1.png", "a/dog/2.png", "b/3.png"]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("school", {}, "zsda fetch school"),
        ("rotated-digit", {}, "no file, folder or data set.*rotated-digits"),
        ("turning-moons", {"label_column": "x"}, "label_column applies to files"),
        ("turning-moons", {"missing": "guess"}, "missing must be one of"),
        ([], {}, "nothing to read"),
    ],
)
def test_a_bad_source_is_explained(source, options, message):
    with pytest.raises(ValueError, match=message):
        load_dataset(source, **options)


def test_files_that_are_not_read_are_named(tmp_path):
    for name in ("site10.csv", "site2.csv", "README.txt", ".hidden.csv"):
        (tmp_path / name).write_bytes(TABLE)
    (tmp_path / "loop").symlink_to(tmp_path)
    data = load_dataset(tmp_path)
    assert data.domain_names == ["site2", "site10"]
    assert "Read the tables, and left out: README.txt." in data.notes


@pytest.mark.parametrize(
    "limit",
    [
        "upload_bytes",
        "unpacked_bytes",
        "files",
        "cells",
        "features",
        "classes",
        "domains",
        "name_length",
    ],
)
def test_each_limit_refuses(zipped, limit):
    table = b"p,q,label\n1,2,a\n3,5,b\n"
    upload = {"t.zip": zipped({"a.csv": table, "b.csv": table})}
    assert load_upload(upload, limits=PUBLIC_LIMITS).X.shape == (4, 2)
    with pytest.raises(LimitError, match=rf"limit is 1\b.*Limits\({limit}="):
        load_upload(upload, limits=Limits(**{limit: 1}))


def test_the_default_limits_hold_office_home():
    limits = Limits()
    assert limits.cells > 15_588 * 2_050 and limits.features > 2_048
    assert limits.files > 15_588 and limits.classes > 65 and limits.upload_bytes > 1.2e9


@pytest.mark.parametrize("name", ["a.npz", "a.mat", "a.xlsx", "a.parquet", "a.zip", "a.png"])
@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short" * 20])
def test_a_damaged_file_is_named(name, content):
    with pytest.raises(ValueError, match=f"{name} cannot be read as"):
        load_upload({name: content})


@pytest.mark.parametrize(
    ("folder", "options", "shape", "n_domains", "n_classes"),
    [
        ("gas", {}, (358, 128), 2, 5),
        ("gfk", {}, (452, 800), 2, 10),
        ("heart", {"label_column": "last", "missing": "fill"}, (920, 13), 4, 5),
        (
            "parkinsons",
            {"label_column": "total_UPDRS", "domain_column": "subject#"},
            (5875, 18),
            42,
            None,
        ),
        ("reviews", {"label_column": "last"}, (3000, 1024), 3, 2),
        ("single-cell", {"domain_column": "donor"}, (3500, 30), 3, 0),
    ],
)
def test_files_load_as_they_were_found(test_data, folder, options, shape, n_domains, n_classes):
    data = load_dataset(path := test_data / "as-found" / folder, **options)
    assert (data.X.shape, len(data.domain_names)) == (shape, n_domains)
    assert (None if data.classes is None else len(data.classes)) == n_classes
    uploaded = load_upload({file.name: file.read_bytes() for file in path.iterdir()}, **options)
    assert uploaded.fingerprint == data.fingerprint
