"""The choice of a flat picture of many dimensions, and the words on what it hides."""

from functools import cache
from typing import Any, NamedTuple

from pages.parts.common import controls
from zsda_core.files import ASSETS
from zsda_core.inspection import neighbours
from zsda_core.inspection.flat_views import Cloud, View, aligned_view, pair_view

TSNE, PCA, PAIR = "t-SNE", "PCA", "eigenvector pair"
READY_VIEWS = ASSETS / "layouts.npz"


@cache
def ready_views() -> neighbours.StoredViews:
    """The neighbour layouts of the first views and the lessons, for which nobody should wait."""
    return neighbours.StoredViews.load(READY_VIEWS)


class Flattening(NamedTuple):
    """``pair`` counts eigenvectors from 1."""

    kind: str = TSNE
    pair: tuple[int, int] = (2, 3)
    seed: int = 0

    def view(
        self,
        cloud: Cloud,
        previous: View | None = None,
        schedule: neighbours.Schedule = neighbours.NEXT_STEP,
    ) -> View:
        """As near as it can be to a ``previous`` view of the same rows."""
        if self.kind == PAIR:
            return pair_view(cloud, (self.pair[0] - 1, self.pair[1] - 1))
        if self.kind == PCA:
            return aligned_view(cloud, previous)
        ready = ready_views().find(cloud, previous) if self.seed == 0 else None
        return ready or neighbours.neighbour_view(cloud, previous, self.seed, schedule)

    @property
    def without_eigenvectors(self) -> "Flattening":
        """For a space that has none."""
        return Flattening(PCA) if self.kind == PAIR else self

    @property
    def titles(self) -> list[str]:
        return [f"eigenvector {number}" for number in self.pair if self.kind == PAIR]


def choose(n_eigenvectors: int = 0, seed: int = 0, **arguments: Any) -> Flattening:
    """The controls, for a horizontal container. With two eigenvectors, a pair is a choice too."""
    kind = controls.segments(
        "Flatten by",
        "flat",
        [TSNE, PCA, PAIR] if n_eigenvectors > 1 else [TSNE, PCA],
        help="t-SNE keeps each row beside its neighbours. PCA shows the plane in which the rows "
        "vary most. Eigenvectors are the subspace's own axes, in order of merit; SLPP's first is "
        "nearly the same for all rows.",
        **arguments,
    )
    if kind != PAIR:
        return Flattening(kind, seed=seed if kind == TSNE else 0)
    first = min(2, n_eigenvectors - 1)
    across, up = (
        controls.choice(label, name, range(1, n_eigenvectors + 1), default, width=85)
        for label, name, default in (("Across", "across", first), ("Up", "up", first + 1))
    )
    return Flattening(kind, (across, up))
