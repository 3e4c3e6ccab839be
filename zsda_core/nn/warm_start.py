"""What must stay as it was when ``fit`` continues an earlier run."""

from typing import TYPE_CHECKING

from zsda_core.fitting import TrainingData
from zsda_core.nn.architecture import Architecture

if TYPE_CHECKING:
    from zsda_core.nn.estimator import NetworkEstimator


def check_same_data(model: "NetworkEstimator", data: TrainingData, are_named: bool) -> None:
    """The rows may be new. Unless the sources ``are_named``, only their number must agree."""
    if model.preprocessing not in ("auto", model.preprocessor_.kind):
        raise ValueError(
            f"warm_start cannot change the preprocessing from {model.preprocessor_.kind}. "
            "Restore that setting, or set warm_start=False."
        )
    old, new = model.source_domains_, data.source_domains
    if len(new) != len(old) or (are_named and new != old):
        raise ValueError(
            f"warm_start cannot continue on other source domains than {', '.join(old[:20])}. "
            "Give those, or set warm_start=False."
        )
    if data.classes is not None and data.classes.tolist() != model.classes_.tolist():
        raise ValueError(
            "warm_start cannot continue with other classes than the model has. Give the same "
            "ones, or set warm_start=False."
        )


def check_same_layers(old: Architecture, new: Architecture) -> None:
    if old.sizes() != new.sizes() or repr(old.own) != repr(new.own):
        raise ValueError(
            "warm_start cannot continue with another size or kind of network. Restore those "
            "settings, or set warm_start=False."
        )
