"""An ONNX file from a fitted model, with metadata that say what goes in and what comes out."""

import json
import logging
import warnings
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from zsda_core import __version__
from zsda_core.files import atomic_path
from zsda_core.methods.model_card import describe
from zsda_core.onnx_export.graphs import answers


class _Graph(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, features: Tensor) -> tuple[Tensor, ...]:
        return tuple(answers(self.model, features).values())


def write_onnx(model: Any, path: Path) -> list[str]:
    """Write the graph of one domain's encoded rows, and give the names of its outputs."""
    example = torch.ones(7, model.n_features_in_)
    outputs = list(answers(model, example))
    if not find_spec("onnxscript"):
        raise ValueError('Exporting needs an extra. In zsda\'s folder: pip install ".[onnx]"')
    # The exporter remarks on its own internals, and on packages that it could also have used.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _Graph(model).eval(),
            (example,),
            input_names=["features"],
            output_names=outputs,
            dynamic_shapes=({0: torch.export.Dim("rows")},),
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with the paths of the machine that exported
    program.model.metadata_props.update(_metadata(model))
    with atomic_path(path) as scratch:
        scratch.write_bytes(program.model_proto.SerializeToString())
    return outputs


def _metadata(model: Any) -> dict[str, str]:
    card, encoder = describe(model), getattr(model, "data_encoder_", None)
    if encoder and encoder.features:
        features = [asdict(feature) for feature in encoder.features]
    else:
        names = getattr(model, "feature_names_in_", range(model.n_features_in_))
        features = [{"name": str(name)} for name in names]
    known = {key: card[key] for key in ("method", "task", "classes", "pretrained")}
    known |= {"features": features, "written_by": f"zsda {__version__}"}
    return {key: json.dumps(value) for key, value in known.items()}
