"""When a method stands aside from the advice: on data where it is too slow, or out of place.

Each cost is the seconds of one fit on one core, from the method's arithmetic and a few timings. It
can be off by a factor of three, which is close enough to tell seconds from minutes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

# The budget for one fit. It grows with the rows, so that a long table alone rules nothing out.
BUDGET_SECONDS, BUDGET_SECONDS_A_ROW = 20, 0.005
_FEWEST_EMBEDDED_FEATURES = 64


@dataclass(frozen=True, kw_only=True)
class DataShape:
    """The sizes that a method's cost follows from.

    ``n_rows`` counts the sources' rows, and ``n_classes`` their classes, or is 0 for regression.
    ``target_sizes`` has each target's number of rows, and ``most_held_out`` is the most domains
    that any one fit holds out.
    """

    n_rows: int
    n_features: int
    n_classes: int
    n_sources: int
    target_sizes: tuple[int, ...]
    most_held_out: int

    @property
    def n_outputs(self) -> int:
        return self.n_classes if self.n_classes > 2 else 1

    @property
    def budget(self) -> float:
        return BUDGET_SECONDS + BUDGET_SECONDS_A_ROW * self.n_rows


Cost = Callable[[DataShape], float]


def linear(shape: DataShape) -> float:
    passes = 30 if shape.n_classes else 3
    per_row = shape.n_features * (1e-9 + 1e-10 * shape.n_outputs) + 2e-8 * shape.n_outputs
    return 0.005 + passes * shape.n_rows * per_row


def boosting(shape: DataShape) -> float:
    per_tree = 1e-3 + shape.n_features * (6e-5 + 1e-8 * shape.n_rows)
    return 50 * shape.n_outputs * per_tree


def network(shape: DataShape, epochs: int = 100) -> float:
    return epochs * (0.015 + shape.n_rows * (2e-6 + 5e-8 * shape.n_features))


small_network = partial(network, epochs=50)


def subspace(shape: DataShape) -> float:
    """Twenty refits, by a solver that goes through the rows some tens of times."""
    return 0.02 + 3e-7 * shape.n_rows * shape.n_features


def for_each_target(shape: DataShape, mapping: float = 0.0) -> float:
    """A linear model of the sources, and for each target a ``mapping`` and another."""
    return linear(shape) + shape.most_held_out * (mapping + linear(shape))


def coral(shape: DataShape) -> float:
    """Two covariances, and their eigenvectors."""
    rows, columns = shape.n_rows, shape.n_features
    return for_each_target(shape, 2e-10 * rows * columns**2 + 8e-10 * columns**3)


def alignment(shape: DataShape) -> float:
    return for_each_target(shape, 1e-7 * shape.n_rows * shape.n_features)


def transport(shape: DataShape) -> float:
    sample = min(shape.n_rows, 1000)
    target = min(sample, shape.n_rows / shape.n_sources)
    return for_each_target(shape, sample * target * (2e-7 + 2e-10 * shape.n_features))


def needs_embeddings(shape: DataShape) -> str | None:
    if shape.n_features < _FEWEST_EMBEDDED_FEATURES:
        return f"It is meant for embeddings, of {_FEWEST_EMBEDDED_FEATURES} features or more."
    return None
