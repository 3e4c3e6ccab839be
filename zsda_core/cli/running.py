"""The work behind ``zsda run``: its options checked, and its fits with a progress bar."""

from typing import Any
from warnings import catch_warnings

from zsda_core.cli.terminal import progress_bar, tell
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import Evaluation
from zsda_core.experiments.split import Split, default_targets
from zsda_core.experiments.trial import Trial, plain
from zsda_core.registry import get_method
from zsda_core.subspace.self_check import PoorFitWarning
from zsda_core.words import listing


def checked_split(
    data: DomainDataset, target: list[str] | None, sources: list[str] | None
) -> Split:
    if not data.labelled.any():
        raise ValueError("No row has a label. Name the labels' column (--label-column).")
    split = Split.of(data, target or default_targets(data, sources), sources or None)
    if not split.targets and not data.labelled.all():
        partly = listing(dict.fromkeys(data.domain[~data.labelled].tolist()))
        tell(f"Note: Some rows of {partly} have no label. To predict them, name a --target.")
    return split


def checked_trial(
    name: str,
    data: DomainDataset,
    target: list[str] | None,
    sources: list[str] | None,
    seed: int,
    params: dict[str, Any],
    known: list[str] | None,
) -> Trial:
    """Refuse, in the options' own terms, what cannot work."""
    split = checked_split(data, target, sources)
    method = get_method(name)
    if not split.targets and method.sees != "nothing":
        raise ValueError(f"{name} needs a --target, one of: {listing(data.domain_names)}.")
    if known and method.sees != "some labels":
        raise ValueError(f"--known does not apply to {name}, which sees no target labels.")
    settings = method.settings(data.task)
    if unknown := params.keys() - settings.keys():
        raise ValueError(
            f"{name} has no setting {listing(unknown)}. It has: {', '.join(settings)}."
        )
    return Trial.of(name, split, seed, params, known or None)


def describe(trial: Trial) -> dict[str, Any]:
    return {
        "method": trial.name,
        "targets": list(trial.split.targets),
        "sources": list(trial.split.sources),
        "seed": trial.seed,
        "settings": {name: plain(value) for name, value in trial.params.items()},
    }


def run_with_progress(trial: Trial) -> Evaluation:
    # The report tells of a poor fit, with its other warnings.
    with progress_bar() as progress, catch_warnings(action="ignore", category=PoorFitWarning):
        for done, model in enumerate(trial.iter_fit()):
            if "epochs" in trial.method.offers:
                progress(trial.method.label, done, model.max_epochs)
            elif "steps" in trial.method.offers:
                progress(trial.method.label, done, model.n_iter)
    return trial.evaluate(model)
