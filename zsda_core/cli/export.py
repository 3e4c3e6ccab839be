"""``zsda export``: a saved model as an ONNX graph."""

from pathlib import Path
from typing import Annotated

import typer

from zsda_core.cli.overwriting import guard_outputs
from zsda_core.cli.terminal import tell


def export(
    model: Annotated[Path, typer.Argument(help="A file from --save, or from the app.")],
    file: Annotated[Path, typer.Argument(help="The .onnx file to write.")],
) -> None:
    """Write a network or a linear model as ONNX. A batch is one domain's encoded rows."""
    from zsda_core.methods.model_files import load_model
    from zsda_core.onnx_export.writing import write_onnx

    with guard_outputs(file):
        fitted = load_model(model)
    outputs = write_onnx(fitted, file)
    tell(f"Wrote {file}. From {fitted.n_features_in_} features, it gives {', '.join(outputs)}.")
