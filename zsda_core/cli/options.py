"""Options that several commands share, and the split that --target and --source ask for."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from zsda_core.cli.terminal import tell
from zsda_core.words import listing

if TYPE_CHECKING:
    from zsda_core.datasets.dataset import DomainDataset
    from zsda_core.experiments.split import Split


def output(text: str) -> Any:
    return typer.Option(dir_okay=False, help=text, rich_help_panel="Files to write")


Targets = Annotated[
    list[str] | None,
    typer.Option(help="A domain to hold out. Repeatable. By default, those that lack labels."),
]
Sources = Annotated[
    list[str] | None,
    typer.Option(help="A domain to learn from. Repeatable. By default, all the others."),
]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1)]
Jobs = Annotated[int, typer.Option(help="Fits at a time; -1 for one per core.")]
Scheduler = Annotated[str | None, typer.Option(help="A Dask scheduler's address.")]
Predictions = Annotated[Path | None, output("Each row's id, prediction and confidence (CSV).")]
Vectors = Annotated[Path | None, output("Each domain's latent vector (CSV).")]
Script = Annotated[Path | None, output("A Python script that fits the model again.")]


def checked_split(
    data: "DomainDataset", target: list[str] | None, sources: list[str] | None
) -> "Split":
    from zsda_core.experiments.split import Split, default_targets

    if not data.labelled.any():
        raise ValueError("No row has a label. Name the labels' column (--label-column).")
    split = Split.of(data, target or default_targets(data, sources), sources or None)
    if not split.targets and not data.labelled.all():
        partly = listing(dict.fromkeys(data.domain[~data.labelled].tolist()))
        tell(f"Note: Some rows of {partly} have no label. To predict them, name a --target.")
    return split
