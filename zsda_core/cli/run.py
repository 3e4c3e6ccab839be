"""``zsda run``: fit one method, score it, and write its files."""

import ast
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal
from warnings import catch_warnings

import typer

from zsda_core.cli import options, own_methods
from zsda_core.cli.overwriting import guard_outputs
from zsda_core.cli.reading import Data, read, with_read_options
from zsda_core.cli.terminal import AsJson, ending_at_ctrl_c, progress_bar
from zsda_core.registry import METHODS, get_method
from zsda_core.words import listing

if TYPE_CHECKING:
    from zsda_core.experiments.split import Split
    from zsda_core.experiments.trial import Trial


@with_read_options
def run(
    data: Data,
    method: Annotated[
        list[str] | None,
        typer.Option(help=f"One of {', '.join(METHODS)}, or your own. By default, latent."),
    ] = None,
    methods: own_methods.MethodFiles = None,
    target: options.Targets = None,
    source: options.Sources = None,
    seed: options.Seed = 0,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Such as n_latent=4. Repeatable."),
    ] = None,
    preprocessing: Literal["auto", "none", "l2", "standardise"] | None = None,
    known: Annotated[
        list[str] | None,
        typer.Option(help="Zero-shot methods: a class with target labels. Repeatable."),
    ] = None,
    baseline: Annotated[bool, typer.Option(help="Fit and score the baseline too.")] = True,
    save: Annotated[Path | None, options.output("The model.")] = None,
    predictions: options.Predictions = None,
    vectors: options.Vectors = None,
    history: Annotated[
        Path | None, options.output("CAPLS's pseudo-labels at each step (CSV).")
    ] = None,
    script: options.Script = None,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Fit a method on the source domains, and score it on the targets beside its baseline."""
    name, *more = dict.fromkeys(method or ["latent"])
    if more:
        raise ValueError(
            f"zsda run fits one --method, and was given {', '.join([name, *more])}. To compare "
            "methods, use zsda advise, or give each to zsda reproduce leave-one-out --on DATA."
        )
    params = dict(map(_setting, settings or []))
    if preprocessing:
        params["preprocessing"] = preprocessing
    with guard_outputs(save, predictions, vectors, history, script):
        own_methods.load(methods)
        get_method(name)
        loaded = read(data, reading, needs_domains=True)

    from zsda_core.cli.output_files import Outputs
    from zsda_core.cli.score_report import report_of, scores_of, show_report
    from zsda_core.experiments.trial import plain
    from zsda_core.experiments.warning import source_warning

    trial = checked_trial(name, options.checked_split(loaded, target, source), seed, params, known)
    targets, outputs = trial.split.targets, Outputs(save, predictions, vectors, history, script)
    outputs.check(trial.estimator(), targets)
    model = fit_with_progress(trial)
    found = trial.evaluate(model)
    outputs.write(model, loaded, targets, found.rows)
    outputs.write_script(trial)
    report = {
        "method": name,
        "targets": list(targets),
        "sources": list(trial.split.sources),
        "seed": seed,
        "settings": {key: plain(value) for key, value in params.items()},
        **report_of(model, found, targets),
        "baseline": None,
    }
    if warning := source_warning(model, trial.split):
        report["warnings"].append(warning)
    if baseline and found.score is not None and (beside := trial.baseline()):
        theirs = beside.evaluate(fit_with_progress(beside))
        report["baseline"] = {"method": beside.name} | scores_of(theirs)
    show_report(report, as_json)


def checked_trial(
    name: str, split: "Split", seed: int, params: dict[str, Any], known: list[str] | None
) -> "Trial":
    """Refuse, in the options' own terms, what cannot work."""
    from zsda_core.experiments.trial import Trial

    method, data = get_method(name), split.data
    if not split.targets and method.needs_target:
        raise ValueError(f"{name} needs a --target, one of: {listing(data.domain_names)}.")
    if known and method.sees != "some labels":
        raise ValueError(f"--known does not apply to {name}, which sees no target labels.")
    settings = method.settings(data.task)
    if unknown := params.keys() - settings.keys():
        raise ValueError(
            f"{name} has no setting {listing(unknown)}. It has: {', '.join(settings)}."
        )
    return Trial.of(name, split, seed, params, known or None)


def fit_with_progress(trial: "Trial") -> Any:
    from zsda_core.subspace.self_check import PoorFitWarning

    # The report tells of a poor fit, with its other warnings.
    with (
        ending_at_ctrl_c(),
        progress_bar() as progress,
        catch_warnings(action="ignore", category=PoorFitWarning),
    ):
        for done, model in enumerate(trial.iter_fit()):
            if "epochs" in trial.method.offers:
                progress(trial.method.label, done, model.max_epochs)
            elif "steps" in trial.method.offers:
                progress(trial.method.label, done, model.n_iter)
    return model


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"--set takes NAME=VALUE, such as n_latent=4; got {text!r}.")
    try:
        parsed = ast.literal_eval({"true": "True", "false": "False"}.get(value, value))
    except (ValueError, SyntaxError):
        parsed = value
    return name.strip().replace("-", "_"), parsed
