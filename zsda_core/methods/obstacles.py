"""When a method stands aside from the advice: on data where it is too slow, or out of place."""

from dataclasses import dataclass

_MOST_SEPARATE_FITS = 40
_MOST_BOOSTED_COLUMNS = 20_000  # features × classes
_FEWEST_EMBEDDED_FEATURES = 64


@dataclass(frozen=True, kw_only=True)
class DataShape:
    """The sizes that a method's cost follows from.

    ``n_classes`` counts the sources' classes, and is 0 for regression. ``target_sizes`` has each
    target's number of rows, and ``most_held_out`` is the most domains that any one fit holds out.
    """

    n_features: int
    n_classes: int
    n_sources: int
    target_sizes: tuple[int, ...]
    most_held_out: int


def fits_each_target(shape: DataShape) -> str | None:
    if shape.most_held_out > _MOST_SEPARATE_FITS:
        return "It fits a model for each held-out domain, and there are too many."
    return None


def needs_embeddings(shape: DataShape) -> str | None:
    if shape.n_features < _FEWEST_EMBEDDED_FEATURES:
        return f"It is meant for embeddings, of {_FEWEST_EMBEDDED_FEATURES} features or more."
    return None


def grows_trees_for_each_class(shape: DataShape) -> str | None:
    if shape.n_features * shape.n_classes > _MOST_BOOSTED_COLUMNS:
        return "It would be very slow with so many features and classes."
    return None
