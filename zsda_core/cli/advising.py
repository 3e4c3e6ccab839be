"""The work behind ``zsda advise``: its fits with their progress, and its verdict."""

from contextlib import closing
from typing import Any

from zsda_core.cli.score_output import scores_of, scores_text
from zsda_core.cli.terminal import show, show_json, show_table, tell
from zsda_core.experiments.advice.advise import Advice, so_far
from zsda_core.experiments.advice.contest import Contest, score_fold
from zsda_core.experiments.split import Split
from zsda_core.experiments.workers import run_trials
from zsda_core.metrics import main_metric, score_text


def advise_with_progress(split: Split, seed: int, jobs: int, scheduler: str | None) -> Advice:
    contest, outcomes = Contest(split, seed), {}
    tell(f"{len(contest.trials)} methods, on {len(contest.folds)} folds of the sources.")
    try:
        with closing(run_trials(score_fold, contest.all_trials, jobs, scheduler)) as finished:
            for trial, outcome in finished:
                outcomes[trial] = outcome
                ranking = contest.ranking(outcomes)
                if ranking and trial.name in ranking.order:
                    tell(f"{trial.name}: {score_text(ranking.task, ranking.score(trial.name))}")
    except KeyboardInterrupt:
        tell("Stopped. Choosing among the methods that have finished.")
    advice = so_far(contest, outcomes)
    return advice.with_models(contest, [trial.fit() for trial in advice.trials])


def show_advice(advice: Advice, as_json: bool) -> None:
    split, found = advice.split, advice.evaluation
    task, on_target = split.data.task, scores_of(found) if found and split.scored else None
    for warning in advice.warnings:
        tell(f"Warning: {warning}")
    if as_json:
        low, high = advice.expected or (None, None)
        report: dict[str, Any] = {
            "method": advice.method,
            "chosen": advice.chosen,
            "metric": main_metric(task),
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
            score_text(task, row.score),
            f"{score_text(task, row.low)} to {score_text(task, row.high)}",
            "chosen" if row.method in advice.chosen else "tied" if row.tied else "",
        )
        for row in advice.ranking.itertuples()
    )
    show_table(("method", main_metric(task), "95% interval", ""), rows)
    for name, reason in advice.aside.items():
        show(f"{name} stood aside. {reason}")
