"""``zsda run`` and ``zsda predict``."""

import ast
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from zsda_core.cli import own_methods
from zsda_core.cli.overwriting import guard_outputs
from zsda_core.cli.reading import Data, read, with_read_options
from zsda_core.cli.terminal import AsJson, show_csv
from zsda_core.registry import METHODS, get_method

if TYPE_CHECKING:
    from zsda_core.datasets.dataset import DomainDataset


def _output(text: str) -> Any:
    return typer.Option(dir_okay=False, help=text, rich_help_panel="Files to write")


_Predictions = Annotated[Path | None, _output("Each row's id, prediction and confidence (CSV).")]
_Vectors = Annotated[Path | None, _output("Each domain's latent vector (CSV).")]


@with_read_options
def run(
    data: Data,
    method: Annotated[
        list[str] | None,
        typer.Option(help=f"One of {', '.join(METHODS)}, or your own. By default, latent."),
    ] = None,
    methods: own_methods.MethodFiles = None,
    target: Annotated[
        list[str] | None,
        typer.Option(help="A domain to hold out. Repeatable. By default, those that lack labels."),
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(help="A domain to learn from. Repeatable. By default, all the others."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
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
    save: Annotated[Path | None, _output("The model.")] = None,
    predictions: _Predictions = None,
    vectors: _Vectors = None,
    history: Annotated[Path | None, _output("CAPLS's pseudo-labels at each step (CSV).")] = None,
    script: Annotated[Path | None, _output("A Python script that repeats this run.")] = None,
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
        loaded = read(data, reading)

    from zsda_core.cli.outputs import Outputs
    from zsda_core.cli.running import checked_trial, describe, run_with_progress
    from zsda_core.cli.score_output import report_of, scores_of, show_report
    from zsda_core.experiments.warning import source_warning

    trial = checked_trial(name, loaded, target, source, seed, params, known)
    targets, outputs = trial.split.targets, Outputs(save, predictions, vectors, history, script)
    outputs.check(trial.estimator(), targets)
    found = run_with_progress(trial)
    outputs.write(found, targets)
    outputs.write_script(trial)
    report: dict[str, Any] = describe(trial) | report_of(found, targets) | {"baseline": None}
    if warning := source_warning(found.model, trial.split):
        report["warnings"].append(warning)
    if baseline and found.score is not None and (beside := trial.baseline()):
        report["baseline"] = {"method": beside.name} | scores_of(run_with_progress(beside))
    show_report(report, as_json)


@with_read_options
def predict(
    model: Annotated[Path, typer.Argument(help="A file from zsda run --save, or from the app.")],
    data: Data,
    target: Annotated[
        list[str] | None, typer.Option(help="A domain to predict. Repeatable. By default, all.")
    ] = None,
    method: Annotated[
        str | None, typer.Option(help="For a model with modules of your own: its method's name.")
    ] = None,
    methods: own_methods.MethodFiles = None,
    predictions: _Predictions = None,
    vectors: _Vectors = None,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Apply a saved model to new domains, with no training. Writes CSV unless told otherwise."""
    from zsda_core.cli.outputs import Outputs
    from zsda_core.cli.score_output import report_of, show_report
    from zsda_core.experiments.exports import explain_ids, predictions_table, to_csv
    from zsda_core.experiments.run import evaluate
    from zsda_core.methods.model_files import load_model

    with guard_outputs(predictions, vectors):
        own_methods.load(methods)
        fitted = load_model(model, **get_method(method).own_modules if method else {})
        loaded = _read_for(fitted, model, data, reading)
    targets = target or loaded.domain_names
    outputs = Outputs(predictions=predictions, vectors=vectors)
    outputs.check(fitted, targets)
    found = evaluate(fitted, loaded, targets)
    outputs.write(found, targets)
    report = {"method": type(fitted).__name__, "targets": targets} | report_of(found, targets)
    if not (as_json or predictions):
        table = explain_ids(predictions_table(fitted, loaded, targets), loaded)
        show_csv(to_csv(table))
    show_report(report, as_json, aside=not predictions)


def _read_for(model: Any, file: Path, data: list[str], reading: dict[str, Any]) -> "DomainDataset":
    """The data, with the task and the features of the model that came from ``file``."""
    from sklearn.base import is_classifier, is_regressor

    from zsda_core.datasets.loading import is_name

    if not (is_classifier(model) or is_regressor(model)):
        raise ValueError(f"{file} holds a projection, which makes no predictions.")
    task = "classification" if is_classifier(model) else "regression"
    if not is_name(data[0]):
        features = [str(name) for name in getattr(model, "feature_names_in_", [])]
        reading = {"task": task, "features": features, **reading}
    loaded = read(data, reading)
    if loaded.task != task and loaded.labelled.any():
        raise ValueError(f"The model is for {task}, but these data are for {loaded.task}.")
    return loaded


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"--set takes NAME=VALUE, such as n_latent=4; got {text!r}.")
    try:
        parsed = ast.literal_eval({"true": "True", "false": "False"}.get(value, value))
    except (ValueError, SyntaxError):
        parsed = value
    return name.strip().replace("-", "_"), parsed
