"""The largest model that a public server opens.

A small file can describe a model whose use takes gigabytes, so its sizes are checked before it is
built.
"""

from typing import Any

from zsda_core.datasets.limits import MB, PUBLIC_LIMITS
from zsda_core.methods.built_in import entry_of_class
from zsda_core.methods.model_files import header_length, stored_parts

MOST_UNITS = 256
_MOST_LAYERS, _MOST_LATENT, _MOST_EPOCHS = 8, 100, 5000
_MOST_HEADER_BYTES = 4 * MB


def check(content: bytes) -> None:
    """Raise ValueError unless this file holds a latent model of a modest size."""
    if header_length(content) < len(content):  # or else it is no model file, as is said below
        _check_size("bytes of names and settings", header_length(content), _MOST_HEADER_BYTES)
    stored = stored_parts(content)
    entry = entry_of_class(str(stored.get("estimator")))
    if entry is None or "domain vectors" not in entry.offers:
        raise ValueError("This file holds a model of another method, which has no domain vectors.")
    try:
        sizes = _sizes(stored["shared"], stored["state"])
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise ValueError("The model file is damaged: it does not state its sizes.") from error
    for what, (found, most) in sizes.items():
        _check_size(what, found, most)


def _sizes(shared: dict[str, Any], state: dict[str, Any]) -> dict[str, tuple[int, int]]:
    """Each size, with its limit."""
    network = state["architecture"]
    widths = [int(width) for width in (*network["hidden"], *network["encoder"])]
    classes, domains = shared.get("classes_", []), shared["source_domains_"]
    longest = max(len(str(name)) for name in (*classes, *domains))
    return {
        "classes": (len(classes), PUBLIC_LIMITS.classes),
        "domains": (len(domains), PUBLIC_LIMITS.domains),
        "features": (int(shared["n_features_in_"]), PUBLIC_LIMITS.features),
        "characters in one name": (longest, PUBLIC_LIMITS.name_length),
        "convolutional layers": (len(network["channels"]), 0),
        "layers": (len(widths), _MOST_LAYERS),
        "units in one layer": (max(widths, default=0), MOST_UNITS),
        "numbers in a domain vector": (int(network["n_latent"]), _MOST_LATENT),
        "epochs": (max(map(len, state["history"].values())) - 1, _MOST_EPOCHS),
    }


def _check_size(what: str, found: int, most: int) -> None:
    if found > most:
        raise ValueError(
            f"This model has {found:,} {what}, and this shared server's limit is {most:,}. Run "
            "zsda on your own machine to open it."
        )
