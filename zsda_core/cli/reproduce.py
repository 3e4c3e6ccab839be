"""``zsda reproduce``: the papers' experiments, or their protocols on the user's own data."""

import shlex
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from zsda_core.cli import options, own_methods
from zsda_core.cli.overwriting import guard_outputs
from zsda_core.cli.reading import read, with_read_options
from zsda_core.cli.terminal import tell
from zsda_core.datasets.notes import flag_of

if TYPE_CHECKING:
    from zsda_core.reproduce.result_tables import Table
    from zsda_core.reproduce.runner import Reproduction
    from zsda_core.reproduce.study import Plan


_NAMES = (
    "latent-table1, latent-figure3, latent-figure4, latent-figure5, capls-table1, capls-table2, "
    "capls-table3, capls-table4, capls-figure2, latent-film, latent-conv, latent-mixed, capls-sp, "
    "warning, real-tables, or all. With --on: leave-one-out or all-pairs."
)
_QUICK_NOTE = (
    "A quick run, with few cases and short training: these figures show only that it runs."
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
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    out: Annotated[Path, typer.Option(help="For the results and the finished trials.")] = Path(
        "zsda-results"
    ),
    *,
    reading: dict[str, Any],
) -> None:
    """Run the papers' experiments. Stop at any time: the same command resumes."""
    from zsda_core.cli import result_files
    from zsda_core.reproduce.catalogue import merged
    from zsda_core.reproduce.study import Plan

    plan = Plan(trials, grid, quick)
    result_files.stored(out)  # an unreadable file must stop the run before its hours, not after
    with guard_outputs(*result_files.paths(out)):
        own_methods.load(methods)
        work = _work(names, plan, only or [], data, on or [], method or [], reading, out / "trials")
    # All that bears on the figures, with no path of this machine.
    given = {
        "quick": quick,
        "only": only,
        "on": [Path(path).name for path in on or []],
        "method": method,
        "methods": [path.name for path in methods or []],
        "trials": trials,
        "grid": None if grid == "paper" else grid,
    }
    command = _command(names, given | reading) + (' --data "$ZSDA_DATA"' if data and not on else "")
    for message in work.missing.values():
        tell(f"Left out. {message}")
    tell(f"{len(work.trials)} fits, of which {len(work.pending())} have yet to run.")
    try:
        for update in work.run(jobs, scheduler):
            left = timedelta(seconds=round(update.seconds_left))
            tell(f"{update.done}/{update.total} done, about {left} left: {update.trial}")
    finally:
        tables = [_stamped(table, command, quick) for table in work.tables()]
        kept = merged(result_files.stored(out), tables)
        result_files.write(kept, out)
    for table in tables:
        if table.measured:
            result_files.show_result(table)
        if table.measured and table in kept:
            result_files.draw(table, out / "figures")
    tell(f"results.json, results.md, results.csv and figures/ are in {out}.")


def _work(
    names: list[str],
    plan: "Plan",
    only: list[str],
    folder: Path | None,
    own_data: list[str],
    methods: list[str],
    reading: dict[str, Any],
    store: Path,
) -> "Reproduction":
    """The papers' studies, or else those of a protocol on the user's own data."""
    from zsda_core.reproduce.benchmark_data import load_source
    from zsda_core.reproduce.catalogue import find_studies
    from zsda_core.reproduce.own_data import PROTOCOLS, own_study
    from zsda_core.reproduce.runner import Reproduction

    protocols = [name for name in names if name in PROTOCOLS]
    if not (protocols or own_data or methods or reading):
        if folder and not folder.is_dir():
            raise ValueError(f"--data must name a folder, and {folder} is none.")
        load = partial(load_source, folder=folder)
        work = Reproduction(find_studies(names, plan, only), load, store)
        if not work.trials:
            raise ValueError(" ".join(work.missing.values()))
        return work
    if not own_data or len(protocols) < len(names) or only:
        raise ValueError(
            f"Your own data take {' or '.join(PROTOCOLS)} with --on, and no other experiment "
            "or --only; --method and the options for reading files apply to them alone. For "
            "example: zsda reproduce leave-one-out --on data.csv"
        )
    data = read(own_data, reading)
    studies = [own_study(name, data, methods, plan) for name in protocols]
    return Reproduction(studies, lambda name: data, store)


def _command(names: list[str], given: dict[str, Any]) -> str:
    words = ["zsda", "reproduce", *names]
    for name, values in given.items():
        if values is True:
            words.append(flag_of(name))
        elif values is not None and values is not False:
            for value in values if isinstance(values, list) else [values]:
                words += [flag_of(name), str(value)]
    return shlex.join(words)


def _stamped(table: "Table", command: str, quick: bool) -> "Table":
    if not table.measured:
        return table
    notes = [_QUICK_NOTE, *table.notes] if quick else table.notes
    return replace(table, command=command, notes=notes, quick=quick)
