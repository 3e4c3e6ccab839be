"""The DATA argument and the options for reading it, which several commands share."""

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from zsda_core.cli.overwriting import protect_inputs
from zsda_core.cli.terminal import progress_bar, tell
from zsda_core.datasets.notes import ReadError, flag_of
from zsda_core.readers import options
from zsda_core.task import Task

if TYPE_CHECKING:
    from zsda_core.datasets.dataset import DomainDataset

Data = Annotated[
    list[str],
    typer.Argument(metavar="DATA", help="A data set's name; or tables, arrays, a folder or a zip."),
]

# Each field of ReadOptions that the command line offers: its type and its help.
_OPTIONS: dict[str, tuple[Any, str]] = {
    "label_column": (str, 'A name, first or last; "" for none. Guessed.'),
    "domain_column": (str, 'Guessed; "" makes each file one domain.'),
    "group_column": (str, 'Such as a patient with many rows; "" for none. Guessed.'),
    "id_column": (str, "Row ids, repeated beside the predictions."),
    "attributes": (str, "A table with a row of facts for each domain. Never trained on."),
    "features_key": (str, "The features' array in an .npz or .mat file."),
    "task": (Task, "Guessed from the labels."),
    "keep": (list[str], "A column to use as a feature after all. Repeatable."),
    "drop": (list[str], "A column to leave out. Repeatable."),
    "text_columns": (options.TextColumns, "By default, encode."),
    "missing": (options.Missing, "Cells without a number. By default, stop."),
    "missing_values": (list[str], "-999, or chol=0 for one column. Repeatable."),
    "unlabelled": (list[str], "A label that means: no label. Repeatable."),
    "merge_labels": (list[str], "Such as 1,2,3,4=disease. Repeatable."),
    "similar_names": (options.SimilarNames, "Such as Cat and cat."),
    "encoding": (str, "Of a text file. By default, UTF-8."),
    "decimal": (options.DecimalMark, "The decimal mark."),
    "separator": (options.Separator, "Between cells. By default, guessed."),
    "column_names": (str, "For files with no header: age,sex,label."),
    "transpose": (bool, "Each sample is a column, and each feature a row."),
    "header_row": (int, "Counted from 1; 0 if there is no header."),
    "sheet": (str, "Of a workbook. By default, the largest visible one."),
    "image_features": (str, "pixels, or a model's name or folder."),
    "white": (int, "The level that is white in 16-bit images. Guessed."),
    "sentence_column": (str, "A column of sentences to make features from."),
    "sentence_features": (str, "words, or a model's name or folder."),
}


def with_read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace the command's ``reading`` parameter by the options; it gets those that were given."""

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _OPTIONS}
        command(**arguments, reading={k: v for k, v in given.items() if v not in (None, [])})

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "reading"]
    shared = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[
                kind | None, typer.Option(flag_of(name), help=text, rich_help_panel="Reading files")
            ],
        )
        for name, (kind, text) in _OPTIONS.items()
    ]
    wrapper.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    wrapper.__annotations__ = {p.name: p.annotation for p in (*own, *shared)}
    return wrapper


def read(data: list[str], reading: dict[str, Any], needs_domains: bool = False) -> "DomainDataset":
    """Load the data, and say what was guessed on the way.

    With ``needs_domains``, stop at a table whose domain column seems to have been missed.
    """
    from zsda_core.datasets.loading import load_dataset
    from zsda_core.readers.tables.table_reader import no_domain_column

    with protect_inputs(), progress_bar() as progress:
        loaded = load_dataset(data[0] if len(data) == 1 else data, progress=progress, **reading)
    if needs_domains and loaded.likely_domains:
        raise ReadError(no_domain_column(loaded.likely_domains))
    tell_notes(loaded)
    return loaded


def tell_notes(data: "DomainDataset") -> None:
    for note in data.notes:
        tell(f"Note: {note}")
