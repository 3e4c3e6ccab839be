"""``zsda advise``: which method to use at a new site."""

import math
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from zsda_core.cli import options, own_methods
from zsda_core.cli.overwriting import guard_outputs
from zsda_core.cli.reading import Data, read, with_read_options
from zsda_core.cli.terminal import AsJson, show, show_json, show_table, tell
from zsda_core.files import write_text
from zsda_core.registry import METHODS
from zsda_core.words import counted, percent, time_left

if TYPE_CHECKING:
    from zsda_core.experiments.advice.advise import Advice
    from zsda_core.experiments.advice.standings import Standings


@with_read_options
def advise(
    data: Data,
    target: options.Targets = None,
    source: options.Sources = None,
    metric: Annotated[
        str | None,
        typer.Option(
            help="To rank by: accuracy, balanced_accuracy, auroc, average_precision or log_loss; "
            "rmse or mae. With a rare class, the default is balanced_accuracy."
        ),
    ] = None,
    ordered: Annotated[
        bool | None,
        typer.Option(
            help="Validate forward in time. By default, if the domains are named as times."
        ),
    ] = None,
    use_labels: Annotated[
        bool | None,
        typer.Option(
            help="Use a target's labels. By default, if half of its rows or more lack one."
        ),
    ] = None,
    most_labels: Annotated[
        int | None, typer.Option(min=0, help="Use this many of each target's, and score the rest.")
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(help="A method to compare. Repeatable. By default, all.")
    ] = None,
    methods: own_methods.MethodFiles = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    save: Annotated[Path | None, options.output("The chosen model, for zsda predict.")] = None,
    predictions: options.Predictions = None,
    script: options.Script = None,
    report: Annotated[Path | None, options.output("One page for a colleague (HTML).")] = None,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Rank the methods on held-out sources, and predict the target with the best.

    Ctrl-C ends the ranking early, and goes on with the methods that have finished.
    """
    from zsda_core.cli.output_files import Outputs
    from zsda_core.experiments.advice.advise import conclude
    from zsda_core.experiments.advice.contest import Contest
    from zsda_core.experiments.advice.standings import Standings
    from zsda_core.experiments.scripts import advice_script

    if most_labels and use_labels is False:
        raise ValueError("Give --most-labels or --no-use-labels, not both.")
    with guard_outputs(save, predictions, script, report):
        own_methods.load(methods)
        loaded = read(data, reading, needs_domains=True)
    split = options.checked_split(loaded, target, source)
    Outputs(predictions=predictions).check(None, split.targets)
    labels = use_labels if most_labels is None else most_labels
    standings = Standings(Contest(split, seed, metric, ordered, labels, method or None))
    for name in standings.contest.trials:
        if save and "model file" not in METHODS[name].offers:
            standings.drop(name, "A model file cannot hold it, and one was asked for (--save).")
    _run_with_progress(standings, jobs, scheduler)
    advice = conclude(standings, jobs)
    Outputs(save=save, predictions=predictions).write(advice.model, loaded, split.targets)
    if script:
        write_text(script, advice_script(advice, with_paths=True))
    if report:
        from zsda_core.views.report import report_html

        write_text(report, report_html(advice))
    for warning in advice.warnings:
        tell(f"Warning: {warning}")
    if as_json:
        show_json(_as_json(advice))
    else:
        _show_advice(advice)


def _run_with_progress(standings: "Standings", jobs: int, scheduler: str | None) -> None:
    from joblib import effective_n_jobs

    from zsda_core.experiments.advice.contest import score_fold
    from zsda_core.experiments.workers import run_trials

    contest, metric = standings.contest, standings.contest.metric
    n_folds = counted(len(contest.folds.splits), "fold")
    tell(
        f"{counted(len(contest.trials), 'method')}, by {metric.label} on {n_folds} of the sources."
    )
    try:
        with closing(run_trials(score_fold, standings.waiting(), jobs, scheduler)) as finished:
            for trial, outcome in finished:
                standings.add(trial, outcome)
                if trial.name in standings.entries:
                    score = metric.text(
                        metric.from_loss(standings.assess([trial.name]).losses.mean())
                    )
                    seconds = not scheduler and standings.seconds_left()
                    left = f" ({time_left(seconds / effective_n_jobs(jobs))})" if seconds else ""
                    tell(f"{trial.name}: {score}{left}")
    except KeyboardInterrupt:
        tell("Stopped. Choosing among the methods that have finished.")


def _target_scores(advice: "Advice") -> dict[str, Any] | None:
    from zsda_core.cli.score_report import scores_of

    found, name = advice.evaluation, advice.metric.name
    if found is None or found.score is None:
        return None
    return scores_of(found) | {name: found.score_by(name)}


def _as_json(advice: "Advice") -> dict[str, Any]:
    low, high = advice.expected or (None, None)
    return {
        "method": advice.method,
        "chosen": advice.chosen,
        "metric": advice.metric.name,
        "validation": advice.validation,
        "score": advice.score,
        "expected": {"low": low, "high": high},
        "recalls": None if advice.recalls is None else advice.recalls.to_dict(),
        "ranking": advice.ranking.replace({math.nan: None}).to_dict("records"),
        "findings": advice.findings,
        "warnings": advice.warnings,
        "aside": advice.aside,
        "targets": list(advice.split.targets),
        "sources": list(advice.split.sources),
        "target_scores": _target_scores(advice),
    }


def _show_advice(advice: "Advice") -> None:
    metric, text, found = advice.metric, advice.metric.text, advice.evaluation
    for sentence in advice.findings:
        show(sentence)
    for method in (METHODS[name] for name in advice.chosen if name in METHODS):
        if method.assumes:
            show(f"What {method.label} assumes: {method.assumes}")
    if found and (score := found.score_by(metric.name)) is not None:
        ends = found.interval_by(metric.name)
        remark = f" (95% interval {text(ends[0])} to {text(ends[1])})" if ends else ""
        show(f"On target labels that it never saw, its {metric.label} is {text(score)}{remark}.")
    rows = (
        (
            row.method,
            text(row.score),
            "-" if math.isnan(row.low) else f"{text(row.low)} to {text(row.high)}",
            "chosen" if row.method in advice.chosen else "tied" if row.tied else "",
        )
        for row in advice.ranking.itertuples()
    )
    show_table(("method", metric.name, "95% interval", ""), rows)
    if (recalls := advice.recall_table) is not None:
        heads = [f"recall, {column}" for column in recalls]
        show_table(("class", *heads), recalls.map(percent).itertuples())
    for name, reason in advice.aside.items():
        show(f"{name} stood aside. {reason}")
