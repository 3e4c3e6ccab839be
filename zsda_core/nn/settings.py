"""The settings that all network estimators share, their ranges, and what "auto" stands for."""

from dataclasses import dataclass, replace
from typing import Any

from torch import nn

from zsda_core.validation import check_choice, check_count, check_number


@dataclass(frozen=True)
class Preset:
    """A size of network, with the training that suits it.

    ``weight_prior`` is the precision of a Gaussian prior on each weight. It holds back a network on
    a small table, and fades as the rows grow.
    """

    n_hidden: int
    n_layers: int = 1
    encoder_layers: int = 1
    channels: tuple[int, ...] = ()
    dropout: float = 0.0
    learning_rate: float = 0.001
    batch_size: int = 512
    weight_prior: float = 0.0


PRESETS = {
    "paper": Preset(100),
    "small": Preset(64, learning_rate=0.01, weight_prior=5),
    "deep": Preset(200, n_layers=2, dropout=0.2, learning_rate=0.002),
    "conv": Preset(128, channels=(16, 32), dropout=0.2, learning_rate=0.002, batch_size=160),
}

# The paper's set-up for School, its one regression task.
PAPER_REGRESSION = Preset(10, encoder_layers=2)

# Training holds about eight copies of the weights, at four bytes each: 8 GB at this limit.
_MOST_WEIGHTS = 250_000_000
_MOST_LAYERS = 1000
_MOST_UPDATES = 100_000

_ADJUSTABLE = ("n_hidden", "encoder_layers", "dropout", "learning_rate", "batch_size")


def resolve(params: dict[str, Any], network: str | nn.Module, regression: bool) -> Preset:
    """Check an estimator's settings, and give those that are "auto" the values of ``network``."""
    check_count("max_epochs", params["max_epochs"], least=0)
    check_count("min_updates", params["min_updates"], most=_MOST_UPDATES)
    check_number("validation_fraction", params["validation_fraction"], below=1)
    name = "paper" if isinstance(network, nn.Module) else network
    check_choice("network, unless it is a torch module,", name, ("auto", *PRESETS))
    return _adjusted(PAPER_REGRESSION if regression and name == "paper" else PRESETS[name], params)


def _adjusted(preset: Preset, params: dict[str, Any]) -> Preset:
    """``preset``, with each of its values that ``params`` gives in place of "auto"."""
    given = {name: params[name] for name in _ADJUSTABLE if params[name] != "auto"}
    for name, value in given.items():
        if name == "dropout":
            check_number(name, value, below=1)
            given[name] = float(value)
        elif name == "learning_rate":
            check_number(name, value, positive=True)
            given[name] = float(value)
        else:
            check_count(name, value, most=_MOST_LAYERS if name == "encoder_layers" else None)
            given[name] = int(value)
    return replace(preset, **given)


def check_weights(n_weights: int) -> None:
    """Refuse a network that would take the machine's memory, before it takes any."""
    if n_weights > _MOST_WEIGHTS:
        raise ValueError(
            f"This network would have about {n_weights:,} weights, and the limit is "
            f"{_MOST_WEIGHTS:,}. Lower n_hidden, encoder_layers or n_latent."
        )
