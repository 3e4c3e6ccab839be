"""The largest model that a public server opens.

A small file can describe a model whose use takes gigabytes, so its sizes are checked before it is
built.
"""

from collections.abc import Iterator
from typing import Any

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.limits import MB, PUBLIC_LIMITS
from zsda_core.encoding.encoder import Encoder
from zsda_core.methods.built_in import entry_of
from zsda_core.methods.model_files import (
    header_length,
    model_from_bytes,
    stored_models,
    stored_parts,
)
from zsda_core.methods.obstacles import DataShape
from zsda_core.methods.protocols import members_of

MOST_UNITS = 256
MOST_MEGABYTES = 20
_MOST_LAYERS, _MOST_LATENT, _MOST_EPOCHS = 8, 100, 5000
_MOST_MODELS, _MOST_TREES, _MOST_SECONDS = 16, 10_000, 120
_MOST_HEADER_BYTES = 4 * MB


def open_model(content: bytes, is_public: bool) -> Any:
    if is_public:
        check(content)
    return model_from_bytes(content)


def check(content: bytes) -> None:
    """Raise ValueError unless this file's models are of a modest size, and need no other."""
    _check_size("bytes", len(content), MOST_MEGABYTES * MB)
    if header_length(content) < len(content):  # or else it is no model file, as is said below
        _check_size("bytes of names and settings", header_length(content), _MOST_HEADER_BYTES)
    stored = stored_parts(content)
    models = stored_models(stored)
    _check_size("models in it", len(models), _MOST_MODELS)
    try:
        sizes = [size for parts in models for size in _sizes(parts["shared"], parts["state"])]
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise ValueError("The model file is damaged: it does not state its sizes.") from error
    for size in sizes:
        _check_size(*size)
    if stored.get("encoder") is not None:
        _check_encoder(stored["encoder"])


def check_use(model: Any, data: DomainDataset) -> None:
    """Raise ValueError if the answers for these rows, or adapting to them, would be too much."""
    n_classes, n_domains = len(getattr(model, "classes_", [])), len(data.domain_names)
    _check_size("class scores to give", len(data.X) * n_classes, PUBLIC_LIMITS.scores)
    for member in members_of(model):
        if (entry := entry_of(member)) and hasattr(member, "rows_"):
            shape = DataShape(
                n_rows=len(member.rows_),
                n_features=member.n_features_in_,
                n_classes=n_classes,
                n_sources=1,
                target_sizes=(),
                most_held_out=n_domains,
            )
            _check_size("seconds of adapting to do", round(entry.seconds(shape)), _MOST_SECONDS)


def _sizes(shared: dict[str, Any], state: dict[str, Any]) -> Iterator[tuple[str, int, int]]:
    """Each size, with its limit."""
    classes, domains = shared.get("classes_", []), shared["source_domains_"]
    longest = max(len(str(name)) for name in (*classes, *domains))
    yield "classes", len(classes), PUBLIC_LIMITS.classes
    yield "domains", len(domains), PUBLIC_LIMITS.domains
    yield "features", int(shared["n_features_in_"]), PUBLIC_LIMITS.features
    yield "characters in one name", longest, PUBLIC_LIMITS.name_length
    n_rows = len(state.get("rows", [])) + sum(map(len, state.get("class_rows", [])))
    yield "training rows", n_rows, PUBLIC_LIMITS.rows
    if "tested" in state:
        yield "trees", len(state["tested"]) * len(state["tested"][0]), _MOST_TREES
    if network := state.get("architecture"):
        widths = [int(width) for width in (*network["hidden"], *network["encoder"])]
        yield "convolutional layers", len(network["channels"]), 0
        yield "layers", len(widths), _MOST_LAYERS
        yield "units in one layer", max(widths, default=0), MOST_UNITS
        yield "numbers in a domain vector", int(network.get("n_latent", 0)), _MOST_LATENT
        yield "epochs", max(map(len, state["history"].values())) - 1, _MOST_EPOCHS


def _check_encoder(stored: object) -> None:
    try:
        encoder = Encoder.from_json(stored)
    except TypeError as error:
        raise ValueError("The model file is damaged: its encoder holds arrays.") from error
    if encoder.pretrained:
        raise ValueError(
            "This model needs a pretrained network for its images or sentences, and this shared "
            "server runs none. Run zsda on your own machine to use it."
        )


def _check_size(what: str, found: int, most: int) -> None:
    if found > most:
        raise ValueError(
            f"This model has {found:,} {what}, and this shared server's limit is {most:,}. Run "
            "zsda on your own machine to open it."
        )
