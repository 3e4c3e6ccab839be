"""``zsda shift`` and ``zsda advise``: what differs at a new site, and which method to use there."""

from pathlib import Path
from typing import Annotated, Any

import typer

from zsda_core.cli import own_methods
from zsda_core.cli.overwriting import guard_outputs
from zsda_core.cli.reading import Data, read, with_read_options
from zsda_core.cli.terminal import AsJson, show, show_json, show_table

_MOST_LINES = 10


@with_read_options
def shift(data: Data, as_json: AsJson = False, *, reading: dict[str, Any]) -> None:
    """Say how the domains differ: in their rows, their mix of labels, or their label rule."""
    from zsda_core.inspection.shift.report import shift_report

    report = shift_report(read(data, reading))
    if as_json:
        show_json(report.as_dict())
        return
    for sentence in (*report.findings.values(), *report.notes):
        show(sentence)
    if report.covariate.found:
        pairs = report.covariate.pairs.head(_MOST_LINES).items()
        show_table(("most unlike", "", "AUC"), ((*pair, f"{auc:.2f}") for pair, auc in pairs))
    if not report.features.empty:
        rows = report.features.head(_MOST_LINES).itertuples()
        header = ("feature", "share of its variation between domains")
        show_table(header, ((row.feature, f"{row.share:.0%}") for row in rows))


@with_read_options
def advise(
    data: Data,
    target: Annotated[
        list[str] | None,
        typer.Option(help="A domain to predict. Repeatable. By default, those that lack labels."),
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(help="A domain to learn from. Repeatable. By default, all the others."),
    ] = None,
    methods: own_methods.MethodFiles = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    jobs: Annotated[int, typer.Option(help="Fits at a time; -1 for one per core.")] = 1,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address.")] = None,
    predictions: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write the target's predictions (CSV).")
    ] = None,
    script: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write a script that fits the choice again.")
    ] = None,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Rank the methods on held-out sources, and predict the target with the best.

    Ctrl-C ends the ranking early, and goes on with the methods that have finished.
    """
    from zsda_core.cli import advising
    from zsda_core.cli.outputs import Outputs
    from zsda_core.cli.running import checked_split

    with guard_outputs(predictions, script):
        own_methods.load(methods)
        loaded = read(data, reading)
    split = checked_split(loaded, target, source)
    outputs = Outputs(predictions=predictions, script=script)
    outputs.check(None, split.targets)
    advice = advising.advise_with_progress(split, seed, jobs, scheduler)
    if advice.evaluation:
        outputs.write(advice.evaluation, split.targets)
    outputs.write_script(*advice.trials)
    advising.show_advice(advice, as_json)
