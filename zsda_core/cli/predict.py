"""``zsda predict``: a saved model on new domains."""

from pathlib import Path
from typing import Annotated, Any

import typer

from zsda_core.cli import options, own_methods
from zsda_core.cli.overwriting import guard_outputs
from zsda_core.cli.reading import Data, read, with_read_options
from zsda_core.cli.terminal import AsJson, show_csv
from zsda_core.registry import get_method


@with_read_options
def predict(
    model: Annotated[Path, typer.Argument(help="A file from --save, or from the app.")],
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
    """Apply a saved model to new domains, read as its training data were. Writes CSV."""
    from zsda_core.cli.output_files import Outputs
    from zsda_core.cli.score_report import report_of, show_report
    from zsda_core.experiments.exports import explain_ids, predictions_table, to_csv
    from zsda_core.experiments.later_rows import check_predicts, check_same_task
    from zsda_core.experiments.run import evaluate
    from zsda_core.methods.model_files import load_model

    with guard_outputs(predictions, vectors):
        own_methods.load(methods)
        fitted = load_model(model, **get_method(method).own_modules if method else {})
        check_predicts(fitted)
        loaded = read(data, {"like": fitted, **reading})
    check_same_task(fitted, loaded)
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
