"""``zsda map``: a saved model's map, what explains it, and where new domains fall."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from zsda_core.cli import options, own_methods
from zsda_core.cli.overwriting import guard_outputs
from zsda_core.cli.reading import read, with_read_options
from zsda_core.cli.terminal import AsJson, show, show_json, show_table, tell
from zsda_core.files import atomic_path
from zsda_core.registry import get_method

if TYPE_CHECKING:
    from zsda_core.figures.printed.sheet import Printed
    from zsda_core.inspection.map_reading import MapReading

_PAGE, _PRINTED = ".html", (".svg", ".pdf", ".csv")


@with_read_options
def draw_map(
    model: Annotated[Path, typer.Argument(help="A file from zsda run --save, or from the app.")],
    data: Annotated[
        list[str] | None,
        typer.Argument(metavar="[DATA]", help="Rows of new domains, to place among the sources."),
    ] = None,
    colour: Annotated[
        str | None, typer.Option(help="An attribute. By default, the one that explains most.")
    ] = None,
    out: Annotated[
        list[Path] | None,
        options.output("A page (.html), a figure (.svg, .pdf) or its numbers (.csv). Repeatable."),
    ] = None,
    method: Annotated[
        str | None, typer.Option(help="For a model with modules of your own: its method's name.")
    ] = None,
    methods: own_methods.MethodFiles = None,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Read a saved model's map of domains, or draw a subspace model's picture of DATA."""
    from zsda_core.datasets.loading import read_attributes
    from zsda_core.figures.domain_map import map_of
    from zsda_core.figures.printed.domains import printed_map
    from zsda_core.inspection.map_reading import MapReading, model_with_map
    from zsda_core.methods.model_files import load_model
    from zsda_core.methods.protocols import has_subspace
    from zsda_core.views.subspace import printed as subspace
    from zsda_core.views.vectors.model_map import page_of

    pages = [path for path in out or [] if path.suffix.lower() == _PAGE]
    figures = [path for path in out or [] if path.suffix.lower() in _PRINTED]
    if len(pages + figures) < len(out or []):
        raise ValueError("--out takes a name that ends in .html, .svg, .pdf or .csv.")
    # The table may name the model's sources as well as the data's domains, so it is read here.
    table = reading.pop("attributes", None)
    with guard_outputs(*pages, *figures):
        own_methods.load(methods)
        fitted = load_model(model, **get_method(method).own_modules if method else {})
        latent = model_with_map(fitted)
        is_subspace_picture = has_subspace(fitted) and data and figures and not (pages or as_json)
        if latent is None and not is_subspace_picture:
            raise ValueError(
                f"{model} has no domain vectors: zsda map needs a latent model. For a subspace "
                "model, it draws a picture, given DATA and an --out in .svg or .pdf."
            )
        loaded = read(data, {"like": fitted, **reading}) if data else None
        found = None if latent is None else MapReading.of(latent, loaded)
        if found and table:
            attributes, notes = read_attributes(table, found.names, **reading)
            found = found.with_attributes(attributes)
            for note in notes:
                tell(f"Note: {note}")
    if found is None:
        assert has_subspace(fitted) and loaded
        _write(subspace.of_model(fitted, loaded), figures)
        return
    atlas = map_of(found, colour)
    if figures:
        _write(printed_map(atlas), figures)
    for path in pages:
        page_of(found, atlas).save(path)
    for warning in found.warnings:
        tell(f"Warning: {warning}")
    if as_json:
        show_json(found.as_dict())
    else:
        _show(found)


def _write(figure: "Printed", paths: list[Path]) -> None:
    for path in paths:
        with atomic_path(path) as scratch:
            scratch.write_bytes(figure.content(path.suffix.lower()[1:]))


def _show(found: "MapReading") -> None:
    from zsda_core.inspection import explanations, map_axes
    from zsda_core.inspection.latent_space import Plane
    from zsda_core.words import counted

    n_new, plane = len(found.new), Plane.through(found.model.source_posterior_.mean)
    show(f"{counted(len(found.names) - n_new, 'source')}, and {counted(n_new, 'new domain')}.")
    for sentence in explanations.sentences(found.ranking) + map_axes.sentences(found, plane):
        show(sentence)
    show(map_axes.ARBITRARY)
    for table in (explanations.table_of(found.ranking), found.new_domains()):
        if len(table):
            show_table(list(table.columns), table.to_numpy().tolist())
