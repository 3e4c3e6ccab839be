"""The choice of a flat picture of many dimensions, and the words on what it hides."""

from typing import NamedTuple

from pages.parts.common import controls
from pages.parts.common.text import counted
from pages.parts.runtime import lanes
from zsda_core.inspection.views import Cloud, View, pair_view, principal_view, tsne_view

PCA, PAIR, TSNE = "PCA", "eigenvector pair", "t-SNE"

_CROWDED_BELOW = 0.35


class Flattening(NamedTuple):
    """``pair`` counts eigenvectors from 1."""

    kind: str = PCA
    pair: tuple[int, int] = (2, 3)
    seed: int = 0

    def view(self, cloud: Cloud) -> View:
        if self.kind == PAIR:
            return pair_view(cloud, (self.pair[0] - 1, self.pair[1] - 1))
        return tsne_view(cloud, self.seed) if self.kind == TSNE else principal_view(cloud)

    @property
    def without_eigenvectors(self) -> "Flattening":
        """For a space that has none."""
        return Flattening() if self.kind == PAIR else self

    @property
    def titles(self) -> list[str]:
        return [f"eigenvector {number}" for number in self.pair if self.kind == PAIR]

    @property
    def lane(self) -> lanes.Lane:
        """t-SNE takes seconds, for which nobody's quick work should wait."""
        return lanes.TRAINING if self.kind == TSNE else lanes.QUICK


def choose(n_eigenvectors: int, seed: int) -> Flattening:
    """The controls, for a horizontal container."""
    kind = controls.segments(
        "Flatten by",
        "flat",
        [PCA, PAIR, TSNE] if n_eigenvectors > 1 else [PCA, TSNE],
        help="PCA shows the plane in which the rows vary most. The eigenvectors are the "
        "subspace's own axes, in order of merit; SLPP's first is nearly the same for all rows. "
        "t-SNE keeps each row's neighbours close, which helps where many classes overlap.",
    )
    if kind != PAIR:
        return Flattening(kind, seed=seed if kind == TSNE else 0)
    first = min(2, n_eigenvectors - 1)
    across, up = (
        controls.choice(label, name, range(1, n_eigenvectors + 1), default, width=85)
        for label, name, default in (("Across", "across", first), ("Up", "up", first + 1))
    )
    return Flattening(kind, (across, up))


def hides(view: View, width: int) -> str:
    """What this view of ``width`` dimensions hides, as a caption."""
    kept = f"It shows the right nearest class mean for {view.nearest_kept:.0%} of the rows."
    if view.variance_shown is None:
        return f"In t-SNE, the sizes of clusters and the gaps between them mean nothing. {kept}"
    shown = f"{view.variance_shown:.0%} of the variance in {counted(width, 'dimension')}"
    return f"The picture holds {shown}. {kept}"


def advice(view: View) -> str:
    crowded = view.variance_shown is not None and view.nearest_kept < _CROWDED_BELOW
    return " t-SNE may part the classes better." if crowded else ""
