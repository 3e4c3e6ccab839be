"""``zsda run`` and ``zsda predict``."""

import ast
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from zsda_core.cli.reading import Data, read, with_read_options
from zsda_core.cli.terminal import AsJson
from zsda_core.registry import METHODS, get_method


def _output(text: str) -> Any:
    return typer.Option(dir_okay=False, help=text, rich_help_panel="Files to write")


_Predictions = Annotated[Path | None, _output("Each row's id, prediction and confidence (CSV).")]
_Vectors = Annotated[Path | None, _output("Each domain's latent vector (CSV).")]


@with_read_options
def run(
    data: Data,
    method: Annotated[str, typer.Option(help=", ".join(METHODS))] = "latent",
    target: Annotated[
        list[str] | None,
        typer.Option(help="A domain to hold out. Repeatable. By default, those with no labels."),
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
    get_method(method)
    params = dict(map(_setting, settings or []))
    if preprocessing:
        params["preprocessing"] = preprocessing
    loaded = read(data, reading)

    from zsda_core.cli.outputs import Outputs
    from zsda_core.cli.report import show_report
    from zsda_core.cli.trial import Trial

    trial = Trial.checked(method, loaded, target, source, seed, params, known)
    outputs = Outputs(save, predictions, vectors, history, script)
    outputs.check(trial.estimator(), trial.targets, data)
    outcome = trial.run()
    outputs.write(outcome)
    outputs.write_script(trial)
    report = trial.describe() | outcome.report()
    beside = trial.baseline() if baseline and outcome.has_labels else None
    report["baseline"] = beside and {"method": beside.method} | beside.run().scores()
    show_report(report, as_json)


@with_read_options
def predict(
    model: Annotated[Path, typer.Argument(help="A file from zsda run --save, or from the app.")],
    data: Data,
    target: Annotated[
        list[str] | None, typer.Option(help="A domain to predict. Repeatable. By default, all.")
    ] = None,
    predictions: _Predictions = None,
    vectors: _Vectors = None,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Apply a saved model to new domains, with no training. Writes CSV unless told otherwise."""
    from zsda_core.cli.outputs import Outputs
    from zsda_core.cli.report import Outcome, show_report
    from zsda_core.datasets.loading import is_name
    from zsda_core.experiments.exports import to_csv
    from zsda_core.persistence import load_model

    fitted = load_model(model)
    if not hasattr(fitted, "predict"):
        raise ValueError(f"{model} holds a projection, which makes no predictions.")
    task = "classification" if hasattr(fitted, "classes_") else "regression"
    if not is_name(data[0]):
        features = [str(name) for name in getattr(fitted, "feature_names_in_", [])]
        reading = {"task": task, "features": features, **reading}
    loaded = read(data, reading)
    if loaded.task != task and loaded.labelled.any():
        raise ValueError(f"The model is for {task}, but these data are for {loaded.task}.")
    targets = target or loaded.domain_names
    outputs = Outputs(predictions=predictions, vectors=vectors)
    outputs.check(fitted, targets, [str(model), *data])
    outcome = Outcome(fitted, loaded, targets, loaded.rows(targets))
    outputs.write(outcome)
    report = {"method": type(fitted).__name__, "targets": targets} | outcome.report()
    if not (as_json or predictions):
        typer.echo(to_csv(outcome.predictions).encode(), nl=False)
    show_report(report, as_json, aside=not predictions)


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"--set takes NAME=VALUE, such as n_latent=4; got {text!r}.")
    try:
        parsed = ast.literal_eval({"true": "True", "false": "False"}.get(value, value))
    except (ValueError, SyntaxError):
        parsed = value
    return name.strip().replace("-", "_"), parsed
