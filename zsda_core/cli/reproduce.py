"""``zsda reproduce``: the papers' experiments, or their protocols on the user's own data."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from zsda_core.cli import own_methods
from zsda_core.cli.reading import with_read_options

_NAMES = (
    "latent-table1, latent-figure3, latent-figure4, latent-figure5, capls-table1, capls-table2, "
    "capls-table3, capls-table4, capls-figure2, latent-film, latent-conv, latent-mixed, capls-sp, "
    "warning, real-tables, or all. With --on: leave-one-out or all-pairs."
)


@with_read_options
def reproduce(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help=_NAMES)],
    only: Annotated[
        list[str] | None, typer.Option(help="Only the tables with this in their name: school.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(envvar="ZSDA_DATA", help="A folder of the data sets, in place of the cache."),
    ] = None,
    on: Annotated[
        list[str] | None, typer.Option(help="Your own data: a name or a path. Repeatable.")
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(help="With --on, a method to compare. Repeatable.")
    ] = None,
    methods: own_methods.MethodFiles = None,
    trials: Annotated[int | None, typer.Option(help="Seeds. By default the paper's.")] = None,
    grid: Annotated[
        Literal["paper", "small"], typer.Option(help="The settings that validation chooses from.")
    ] = "paper",
    quick: Annotated[
        bool, typer.Option("--quick", help="A check of a few minutes, with no usable figures.")
    ] = False,
    jobs: Annotated[int, typer.Option(help="Trials at a time; -1 for one per core.")] = 1,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address.")] = None,
    out: Annotated[Path, typer.Option(help="For the results and the finished trials.")] = Path(
        "zsda-results"
    ),
    *,
    reading: dict[str, Any],
) -> None:
    """Run the papers' experiments. Stop at any time: the same command resumes."""
    from zsda_core.cli import reproducing
    from zsda_core.reproduce.study import Plan

    plan = Plan(trials, grid, quick)
    request = reproducing.Request(
        names, plan, only or [], data, on or [], method or [], methods or [], reading
    )
    reproducing.carry_out(request, out, jobs, scheduler)
