"""``zsda predict``: a saved model on new domains."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from zsda_core.cli import options, own_methods
from zsda_core.cli.overwriting import guard_outputs
from zsda_core.cli.reading import Data, read, with_read_options
from zsda_core.cli.terminal import AsJson, show_csv
from zsda_core.registry import get_method

if TYPE_CHECKING:
    from zsda_core.datasets.dataset import DomainDataset
    from zsda_core.methods.protocols import Model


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
    predictions: options.Predictions = None,
    vectors: options.Vectors = None,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Apply a saved model to new domains, with no training. Writes CSV unless told otherwise."""
    from zsda_core.cli.output_files import Outputs
    from zsda_core.cli.score_report import report_of, show_report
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
    outputs.write(fitted, loaded, targets)
    report = {"method": type(fitted).__name__, "targets": targets} | report_of(
        fitted, found, targets
    )
    if not (as_json or predictions):
        table = explain_ids(predictions_table(fitted, loaded, targets), loaded)
        show_csv(to_csv(table))
    show_report(report, as_json, aside=not predictions)


def _read_for(
    model: "Model", file: Path, data: list[str], reading: dict[str, Any]
) -> "DomainDataset":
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
