"""``zsda advise``: which method to use at a new site."""

from contextlib import closing
from typing import TYPE_CHECKING, Any

from zsda_core.cli import options, own_methods
from zsda_core.cli.overwriting import guard_outputs
from zsda_core.cli.reading import Data, read, with_read_options
from zsda_core.cli.terminal import AsJson, show, show_json, show_table, tell

if TYPE_CHECKING:
    from zsda_core.experiments.advice.advise import Advice
    from zsda_core.experiments.advice.contest import Contest
    from zsda_core.experiments.outcomes import Outcome
    from zsda_core.experiments.trial import Trial


@with_read_options
def advise(
    data: Data,
    target: options.Targets = None,
    source: options.Sources = None,
    methods: own_methods.MethodFiles = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    predictions: options.Predictions = None,
    script: options.Script = None,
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

    with guard_outputs(predictions, script):
        own_methods.load(methods)
        loaded = read(data, reading)
    split = options.checked_split(loaded, target, source)
    outputs = Outputs(predictions=predictions, script=script)
    outputs.check(None, split.targets)
    contest = Contest(split, seed)
    advice = conclude(contest, _run_with_progress(contest, jobs, scheduler))
    outputs.write(advice.model, loaded, split.targets)
    outputs.write_script(*advice.trials)
    _show_advice(advice, as_json)


def _run_with_progress(
    contest: "Contest", jobs: int, scheduler: str | None
) -> "dict[Trial, Outcome]":
    tell(f"{len(contest.trials)} methods, on {len(contest.folds)} folds of the sources.")
    outcomes = {}
    try:
        with closing(contest.run(jobs, scheduler)) as finished:
            for trial, outcome in finished:
                outcomes[trial] = outcome
                its_own = {t: outcomes[t] for t in contest.trials[trial.name] if t in outcomes}
                if ranking := contest.ranking(its_own):
                    tell(f"{trial.name}: {contest.metric.text(ranking.score(trial.name))}")
    except KeyboardInterrupt:
        tell("Stopped. Choosing among the methods that have finished.")
    return outcomes


def _show_advice(advice: "Advice", as_json: bool) -> None:
    from zsda_core.cli.score_report import scores_of, scores_text

    split, metric, found = advice.split, advice.metric, advice.evaluation
    on_target = scores_of(found) if found and split.scored else None
    for warning in advice.warnings:
        tell(f"Warning: {warning}")
    if as_json:
        low, high = advice.expected or (None, None)
        report: dict[str, Any] = {
            "method": advice.method,
            "chosen": advice.chosen,
            "metric": metric.name,
            "expected": {"low": low, "high": high},
            "ranking": advice.ranking.to_dict("records"),
            "findings": advice.findings,
            "warnings": advice.warnings,
            "aside": advice.aside,
            "targets": list(split.targets),
            "sources": list(split.sources),
            "target_scores": on_target,
        }
        show_json(report)
        return
    for sentence in advice.findings:
        show(sentence)
    for method in (trial.method for trial in advice.trials if trial.method.assumes):
        show(f"What {method.label} assumes: {method.assumes}")
    if on_target:
        show(f"On the target's own labels, which chose nothing: {scores_text(on_target)}.")
    rows = (
        (
            row.method,
            metric.text(row.score),
            f"{metric.text(row.low)} to {metric.text(row.high)}",
            "chosen" if row.method in advice.chosen else "tied" if row.tied else "",
        )
        for row in advice.ranking.itertuples()
    )
    show_table(("method", metric.name, "95% interval", ""), rows)
    for name, reason in advice.aside.items():
        show(f"{name} stood aside. {reason}")
