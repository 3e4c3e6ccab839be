"""``zsda inspect``, ``zsda fetch`` and ``zsda embed``."""

import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from zsda_core.cli.model_card import is_model_file, show_model
from zsda_core.cli.reading import Data, read, tell_notes, with_read_options
from zsda_core.cli.terminal import AsJson, progress_bar, show, show_json, show_table, tell
from zsda_core.datasets.catalogue import DOWNLOADS
from zsda_core.datasets.notes import ReadError
from zsda_core.readers.options import HUB_MODELS
from zsda_core.words import listing

if TYPE_CHECKING:
    from zsda_core.datasets.dataset import DomainDataset

_Features = Annotated[
    str,
    typer.Option("--image-features", "--model", help="pixels, or a model's hub name or folder."),
]
_Device = Annotated[str, typer.Option(help="Where the model runs: cpu, cuda, ...")]


@with_read_options
def inspect(data: Data, as_json: AsJson = False, *, reading: dict[str, Any]) -> None:
    """Show how data are read: rows, features, domains and classes. Or show a model file."""
    if len(data) == 1 and is_model_file(data[0]):
        show_model(data[0], as_json)
    else:
        _show_summary(read(data, reading), as_json)


def fetch(
    dataset: Annotated[str, typer.Argument(metavar="NAME", help=", ".join(DOWNLOADS))],
    source: Annotated[
        str | None, typer.Option("--from", help="A mirror's address, or a folder of the files.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="Keep it under another name.")] = None,
    image_features: _Features = HUB_MODELS[0],
    device: _Device = "cpu",
    seed: Annotated[int, typer.Option(help="For the sample of n-baiot.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Download one of the papers' data sets into the cache."""
    from zsda_core.datasets import cache, downloads

    chosen = {"image_features": image_features, "device": device, "seed": seed}
    replaces = (name or dataset) in cache.cached_names()
    with progress_bar() as progress:
        data = downloads.fetch(dataset, source, store_as=name, progress=progress, **chosen)
    if replaces:
        tell(f"Note: Replaced the earlier data set {data.name}.")
    tell_notes(data)
    _show_summary(data, as_json)


def embed(
    folder: Annotated[Path, typer.Argument(help="A folder or zip of domain/class/image.")],
    image_features: _Features = HUB_MODELS[0],
    name: Annotated[str | None, typer.Option(help="By default, FOLDER-MODEL.")] = None,
    device: _Device = "cpu",
    skip_unreadable: Annotated[
        bool, typer.Option("--skip-unreadable", help="Name such images, and go on without them.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Turn images into a data set in the cache. Stop at any time: the same command resumes."""
    from zsda_core.datasets import cache

    own_name = f"{folder.resolve().stem}-{Path(image_features).name}"
    named = bool(name)
    name = name or re.sub(r"[^\w.]+", "-", own_name).strip("-.")
    cache.cached_path(name)  # refuses a bad name before the work
    missing = "drop-rows" if skip_unreadable else "stop"
    chosen = {"image_features": image_features, "device": device, "missing": missing}
    data = read([str(folder.absolute())], chosen)
    if data.thumbnails is None:
        raise ValueError(
            f"{folder} holds tables or arrays, which need no embedding. Sentences are embedded as "
            "they are read: give --sentence-features to zsda inspect or zsda run."
        )
    made_from = f"{folder.resolve()} by {image_features}"
    if other := _other_set(name, data, made_from):
        if not named:
            raise ValueError(
                f"There is already {other}. Run this again with a new --name, or with "
                f"--name {name} to replace it."
            )
        tell(f"Note: This replaces {other}.")
    cache.store(name, data, made_from)
    data.name = name
    _show_summary(data, as_json)


def _other_set(name: str, data: "DomainDataset", made_from: str) -> str | None:
    """Words for the cached set of this name, unless it has the same origin or the same content."""
    from zsda_core.datasets import cache

    if name not in cache.cached_names() or (earlier := cache.made_from(name)) == made_from:
        return None
    with suppress(ReadError):  # a damaged set is the user's to replace, too
        if cache.load(name).fingerprint == data.fingerprint:
            return None
    return f"a data set {name}, made from {earlier or 'other images'}"


def _show_summary(data: "DomainDataset", as_json: bool) -> None:
    rows = {name: data.rows(name) for name in data.domain_names}
    labelled = {name: int(data.labelled[found].sum()) for name, found in rows.items()}
    classes = None if data.classes is None else data.classes.tolist()
    if as_json:
        show_json(
            {
                "name": data.name,
                "task": data.task,
                "n_rows": len(data.X),
                "n_features": data.X.shape[1],
                "domains": {name: len(found) for name, found in rows.items()},
                "labelled": labelled,
                "classes": classes,
                "features": data.feature_names,
                "n_groups": None if data.groups is None else len(set(data.groups)),
                "attributes": list(data.attributes),
                "notes": data.notes,
            }
        )
        return
    show(f"{data.name}: {len(data.X):,} rows, {data.X.shape[1]:,} features, {data.task}")
    if data.description:
        show(data.description)
    if data.feature_names:
        show(f"Features: {listing(data.feature_names, 20)}")
    if data.attributes:
        show(f"Attributes of the domains: {listing(data.attributes, 20)}")
    if classes:
        show(f"{len(classes):,} classes: {listing(classes, 20)}")
    counts = ((name, f"{len(rows[name]):,}", f"{labelled[name]:,}") for name in rows)
    show_table(("domain", "rows", "labelled"), counts)
