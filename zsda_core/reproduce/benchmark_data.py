"""Where the experiments' data come from: a folder that the user names, or the download cache."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.digits import turned_digits
from zsda_core.datasets.downloads import read_download
from zsda_core.datasets.loading import available_datasets, load_dataset, load_named
from zsda_core.datasets.titles import title_of
from zsda_core.experiments.joining import join_features

JOINED = "office31-joined"
FAR_TURNED = "far-turned-digits"


class MissingDataError(ValueError):
    """A data set is not at hand. The message says how to get it."""


@dataclass(frozen=True)
class Source:
    """``get`` is the command that caches the data set.

    In a data folder it is ``file``, or else a folder of its name with the files as downloaded.
    """

    title: str
    get: str
    file: str | None = None


def _fetched(name: str, file: str | None = None) -> dict[str, Source]:
    return {name: Source(title_of(name), f"zsda fetch {name}", file)}


def _embedded(images: str) -> dict[str, Source]:
    networks = {
        "resnet50": "microsoft/resnet-50",
        "dinov2": "facebook/dinov2-small",
    }
    return {
        f"{images}-{network}": Source(
            title_of(f"{images}-{network}"),
            f"zsda fetch {images}-images --model {model} --name {images}-{network}",
            f"office-features/{images}-{network}.npz",
        )
        for network, model in networks.items()
    }


SOURCES = {
    **_fetched("mnist-r"),
    **_fetched("school"),
    **_fetched("n-baiot", "n-baiot/n-baiot-sample.npz"),
    **_fetched("office-caltech-decaf6"),
    **_fetched("office-caltech-surf"),
    **_fetched("office-home"),
    **_embedded("office-caltech"),
    **_embedded("office31"),
}


# Each real table's file in a data folder, and how to read it. Three have a built-in namesake.
_TABLES: dict[str, tuple[str, dict[str, Any]]] = {
    **{
        name: (f"real-tables/{name}.npz", {"task": "classification"})
        for name in ("heart", "gas", "smartwatch", "vowels")
    },
    "parkinsons": ("real-tables/parkinsons.npz", {"task": "regression"}),
    "school": ("real-tables/school.npz", {"task": "regression"}),
    "landmine": (
        "new-sites/landmine/readings.csv",
        {"label_column": "mine", "domain_column": "field"},
    ),
    "contraception": (
        "new-sites/contraception.csv",
        {"label_column": "use", "domain_column": "district", "id_column": "woman"},
    ),
    "gapminder": ("new-sites/gapminder.csv", {"label_column": "lifeExp", "domain_column": "year"}),
    "ames": (
        "new-sites/ames.csv",
        {
            "label_column": "price",
            "domain_column": "Neighborhood",
            "id_column": "PID",
            "missing": "fill",
        },
    ),
}


def load_source(name: str, folder: Path | None = None) -> DomainDataset:
    """The named data set from ``folder`` if it is there, and else built in or from the cache."""
    if name == JOINED:
        return join_features([load_source(f"office31-{n}", folder) for n in ("resnet50", "dinov2")])
    if name == FAR_TURNED:
        return _far_turned_digits()
    if (table := name.removeprefix("table-")) != name and table in _TABLES:
        return _real_table(table, folder)
    if name not in SOURCES:
        return load_named(name)
    source = SOURCES[name]
    place = source.file or f"{name}/"
    if folder and (folder / place).exists():
        return load_dataset(folder / place) if source.file else read_download(name, folder)
    if name in available_datasets():
        return load_named(name)
    raise MissingDataError(
        f"{source.title} is not at hand. Run: {source.get}; or give a --data folder with {place}."
    )


def _real_table(name: str, folder: Path | None) -> DomainDataset:
    place, reading = _TABLES[name]
    if folder and (folder / place).exists():
        return replace(load_dataset(folder / place, **reading), name=name)
    if name in available_datasets():
        return load_named(name)
    raise MissingDataError(
        f"The table {name} is not at hand. Give a --data folder with {place}, which "
        "docs/reproduce.md describes."
    )


def _far_turned_digits() -> DomainDataset:
    """The built-in digits at -45° to 180°, far past what any model of them can handle."""
    angles = range(-45, 181, 15)
    X, y = zip(*map(turned_digits, angles), strict=True)
    domain = np.repeat(angles, len(y[0]))
    return DomainDataset(np.vstack(X), np.concatenate(y), domain, name=FAR_TURNED)
