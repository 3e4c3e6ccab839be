"""Any fitted model's map as a page: its sources alone, or with new domains among them."""

import warnings
from collections.abc import Sequence
from typing import Any

from sklearn.utils.validation import check_is_fitted

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.datasets.loading import load_dataset, read_attributes
from zsda_core.datasets.notes import WARNING, as_note
from zsda_core.figures.domain_map import DomainMap, map_of
from zsda_core.figures.parts import Notice, Part, Table, Text
from zsda_core.inspection.map_reading import MapReading, model_with_map
from zsda_core.latent.collapse import CollapsedMapWarning, collapse_warning
from zsda_core.views.saved_page import Page
from zsda_core.views.vectors import meaning, replay, standalone, verdict
from zsda_core.views.vectors.clickable_map import ClickableMap
from zsda_core.visible import visible

_CONTENTS = (
    "This file holds each domain's name and vector, the attribute that colours it, the attributes' "
    "scores, and some columns' names. It holds no row, and no model."
)


def show_map(model: Any, data: Any = None, target: Names = None, attributes: Any = None) -> Page:
    """A latent model's map of domains, with what explains it.

    Parameters
    ----------
    model : a fitted latent classifier or regressor, or an advised model that holds one
    data : DomainDataset, DataFrame or path, optional
        Its domains are placed among the model's sources. One that is named as a source stays one.
        If it holds all the sources, the model can be tried at any point of the map.
    target : str or list of str, optional
        Domains to mark as held out. The first is the one whose predictions are shown.
    attributes : DataFrame or path, optional
        A table with a row for each domain, beside the attributes that ``data`` has.

    Returns
    -------
    Page
        A notebook displays it, and ``save(path)`` writes it as one HTML file.
    """
    if (latent := model_with_map(model)) is None:
        raise ValueError(f"show_map needs a latent model, and got a {type(model).__name__}.")
    check_is_fitted(latent)
    if data is not None and not isinstance(data, DomainDataset):
        data = load_dataset(data, like=model)
    if target is not None and data is None:
        raise ValueError("A target is a domain of the data, and no data were given.")
    targets = list(dict.fromkeys(data.domain[data.rows(target)].tolist())) if data else []
    reading = MapReading.of(latent, data, targets)
    if attributes is not None:
        table, notes = read_attributes(attributes, reading.names)
        reading = reading.with_attributes(table)
        for note in map(as_note, notes):
            if note.kind == "warning":
                warnings.warn(note.words.removeprefix(WARNING), stacklevel=2)
    if collapse := collapse_warning(latent.source_posterior_):
        warnings.warn(collapse, CollapsedMapWarning, stacklevel=2)
    return page_of(reading, map_of(reading), targets)


def page_of(reading: MapReading, atlas: DomainMap, targets: Sequence[str] = ()) -> Page:
    model, data = reading.model, reading.data
    notices = verdict.unlike_notices(atlas)
    if collapse := collapse_warning(model.source_posterior_):
        notices.insert(0, Notice(collapse, warns=True))
    if data is None or not set(reading.names) <= set(data.domain_names):
        contents = _CONTENTS
        if reading.unlike:
            contents += " A warning may give a column's typical size."
        parts = [*notices, *meaning.of_reading(reading, atlas), *_new_domains(reading)]
        return Page(standalone.title(data) if data else "Domain vectors", parts, contents)
    looked_at = [*targets, *reading.new, *reading.names][0]
    parts = [
        *notices,
        *ClickableMap(model, data, atlas, looked_at).parts(),
        Text("**What the map means**"),
        *(meaning.ranking(reading.ranking) if reading.ranking else []),
        *meaning.axes(reading, atlas),
        *_new_domains(reading),
        Text("**How training made the map**"),
        *replay.of_model(model, data, atlas),
    ]
    return Page(standalone.title(data), parts, standalone.contents(data))


def _new_domains(reading: MapReading) -> list[Part]:
    table = reading.new_domains()
    return [Table(table.map(visible), shows_index=False)] if len(table) else []
