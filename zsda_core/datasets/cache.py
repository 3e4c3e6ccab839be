"""The cache folder, and the data sets that ``zsda fetch`` and ``zsda embed`` leave in it."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from zsda_core.datasets.builtin import BUILT_IN
from zsda_core.datasets.cache_folder import cache_folder
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.notes import Note, ReadError, as_note, warning
from zsda_core.encoding.encoder import Encoder
from zsda_core.files import atomic_path
from zsda_core.readers.inputs import reading
from zsda_core.readers.options import HUB_MODELS

_DETAILS = ("task", "description", "feature_names", "attributes", "image_shape", "notes")


def cached_names() -> list[str]:
    return sorted(path.stem for path in (cache_folder() / "datasets").glob("[!.]*.npz"))


def cached_path(name: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]*", name) or name in BUILT_IN:
        raise ValueError(
            f"{name!r} cannot name a data set: use letters, digits, dots and hyphens, and not the "
            "name of a built-in set."
        )
    return _path(name)


def _path(name: str) -> Path:
    return cache_folder() / "datasets" / f"{name}.npz"


def store(name: str, data: DomainDataset, made_from: str = "") -> None:
    """Keep ``data`` under ``name``, in an .npz that is also an ordinary input file.

    ``made_from`` says in words what the set was made from, to tell it from others of that name.
    """
    details = {key: getattr(data, key) for key in _DETAILS} | {"made_from": made_from}
    details["note_details"] = [vars(as_note(note)) for note in data.notes]
    details["encoder"] = data.encoder and data.encoder.to_json()
    arrays = {"X": data.X, "y": data.y, "domain": data.domain, "labelled": data.labelled}
    for key, names in (("row_ids", data.row_ids), ("groups", data.groups)):
        if names is not None:
            arrays[key] = names.astype(str)
    if data.thumbnails is not None:
        arrays["thumbnails"] = np.frombuffer(b"".join(data.thumbnails), dtype=np.uint8)
        arrays["thumbnail_ends"] = np.cumsum([len(image) for image in data.thumbnails])
    with atomic_path(cached_path(name)) as scratch:
        np.savez(scratch, allow_pickle=False, details=json.dumps(details), **arrays)


def made_from(name: str) -> str:
    """What ``store`` was told of the set. Empty if it was told nothing, or the set is damaged."""
    with suppress(ReadError), reading(name, "a cached data set"), np.load(_path(name)) as stored:
        return str(json.loads(stored["details"].item())["made_from"])
    return ""


def load(name: str) -> DomainDataset:
    path = _path(name)
    with reading(path, "a cached data set (fetch or embed it again)"), np.load(path) as stored:
        arrays = dict(stored)
        details = json.loads(arrays.pop("details").item())
        known = details.pop("note_details", None) or map(_details_from_text, details["notes"])
        details["notes"] = list(map(_note, details["notes"], known))
        if encoder := details.get("encoder"):
            details["encoder"] = Encoder.from_json(encoder)
        if details.pop("made_from", None) is None:
            details["notes"] += _doubts(details["description"])
        details["image_shape"] = details["image_shape"] and tuple(details["image_shape"])
        if "thumbnails" in arrays:
            images = np.split(arrays.pop("thumbnails"), arrays.pop("thumbnail_ends")[:-1])
            details["thumbnails"] = [image.tobytes() for image in images]
        return DomainDataset(**arrays, **details, name=name, origin={"source": name})


def _note(text: str, details: dict[str, Any]) -> Note:
    note = Note(text, kind=details["kind"])
    note.words, note.options = details["words"], details["options"]
    return note


def _details_from_text(text: str) -> dict[str, Any]:
    """A migration: older sets hold only the text of each note."""
    kind = "warning" if text.startswith("Warning: ") else "remark"
    return {"kind": kind, "words": re.sub(r" \(--[^)]*\)", "", text), "options": []}


def _doubts(description: str) -> list[str]:
    """Notes for a set from the first release, which fed every model as it did the HUB_MODELS."""
    model = re.search(r"Features are from (.+)\.$", description)
    if model is None or model[1] in HUB_MODELS:
        return []
    doubt = f"These features were made without the processor settings of {model[1]}"
    return [warning(f"{doubt}, and may be wrong. Fetch or embed the images again.")]
