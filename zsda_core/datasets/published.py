"""The papers' data sets, from their files as published."""

import gzip
import hashlib
import pickle
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from zsda_core.datasets.catalogue import Download, RemoteFile
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.digits import ANGLES
from zsda_core.datasets.image_sets import read_images
from zsda_core.encoding.rows_to_features import fit_and_apply
from zsda_core.readers.arrays.array_reader import read_arrays
from zsda_core.readers.inputs import InputFile, files_at, reading, unpacked
from zsda_core.readers.options import ReadOptions
from zsda_core.words import listing


def read_published(download: Download, paths: list[Path], options: ReadOptions) -> DomainDataset:
    if download.layout == "mnist-r":
        return _read_mnist_r(paths[0], download.files[0])
    stored = [file for path in paths for file in files_at(path, options.limits)]
    with unpacked(stored, options.limits) as files:
        if download.layout == "table":
            return _read_office_home(files)
        if download.layout == "images":
            return _read_photographs(files, download, options)
        data = fit_and_apply(read_arrays(files, options), options)
    domain = [name.lower().replace("caltech10", "caltech") for name in data.domain.tolist()]
    if download.rows:
        _check_rows(Counter(domain), {name: download.rows.get(name, 0) for name in domain})
    return DomainDataset(data.X, data.y, domain, task=data.task)


def _check_rows(found: Counter[str], expected: dict[str, int]) -> None:
    if found != expected:
        sizes = [
            listing(f"{name} {count}" for name, count in rows.items()) for rows in (found, expected)
        ]
        raise ValueError(f"The files hold {sizes[0] or 'nothing'}, and not {sizes[1]}.")


def _read_mnist_r(path: Path, file: RemoteFile) -> DomainDataset:
    """The only pickle that is ever loaded, and only from the very bytes whose hash matched."""
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != file.sha256:
        raise ValueError(f"{path} does not match its checksum, so it was not unpickled.")
    X, y = zip(*pickle.loads(gzip.decompress(content), encoding="latin1"), strict=True)
    return DomainDataset(
        np.vstack(X).astype(np.float32),
        np.concatenate(y),
        np.repeat(ANGLES, [len(labels) for labels in y]),
        attributes={"angle": {str(angle): angle for angle in ANGLES}},
        image_shape=(16, 16),
    )


def _read_office_home(files: Sequence[InputFile]) -> DomainDataset:
    """A header row; then features, label and domain, known by position alone."""
    with reading("OfficeHomeResnet50.csv", "a CSV file in a zip"):
        (file,) = (file for file in files if file.path.name == "OfficeHomeResnet50.csv")
        with file.open() as stream:
            table = pd.read_csv(stream)
        X = table.iloc[:, :-2].to_numpy(dtype=np.float32)
        y, domain = np.array(table.iloc[:, -2].tolist()), table.iloc[:, -1].str.lower()
        return DomainDataset(np.ascontiguousarray(X), y, domain, task="classification")


def _read_photographs(
    files: Sequence[InputFile], download: Download, options: ReadOptions
) -> DomainDataset:
    """Only DOMAIN/[images/]CLASS/*.jpg, since the archives are whole repositories."""
    photographs = []
    for file in files:
        parts = [part for part in file.path.parts if part != "images"][-3:]
        if file.suffix == ".jpg" and len(parts) == 3 and parts[0].lower() in download.rows:
            photographs.append(InputFile(PurePosixPath(parts[0].lower(), *parts[1:]), file.open))
    _check_rows(Counter(file.path.parts[0] for file in photographs), download.rows)
    return read_images(photographs, options, "images")
