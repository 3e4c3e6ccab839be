"""The choice of a flat picture of many dimensions, and the words on what it hides."""

from dataclasses import dataclass, field
from functools import cache
from typing import Self

from zsda_core.experiments.split import Split
from zsda_core.figures.parts import Text
from zsda_core.files import ASSETS
from zsda_core.inspection import tsne
from zsda_core.inspection.layouts import Cloud, Drawn, Layout, aligned_layout, pair_layout
from zsda_core.views.link import Link
from zsda_core.views.settings import UNLINKED, Group
from zsda_core.words import counted, sampled

TSNE, PCA, PAIR = "t-SNE", "PCA", "eigenvector pair"
READY_LAYOUTS = ASSETS / "layouts.npz"

# A plane that shows the right nearest mean for a smaller share of the rows crowds the classes.
_CROWDED_BELOW = 0.35


@cache
def ready_layouts() -> tsne.StoredLayouts:
    """The t-SNE of the first views and the lessons, for which nobody should wait."""
    return tsne.StoredLayouts.load(READY_LAYOUTS)


@dataclass(frozen=True)
class Flattening(Group):
    """``across`` and ``up`` are a pair of eigenvectors, counted from 1. ``seed`` is t-SNE's."""

    flat: str
    across: int | None = None
    up: int | None = None
    seed: int = field(default=0, metadata=UNLINKED)

    @classmethod
    def read(cls, link: Link, n_eigenvectors: int = 0, seed: int = 0) -> Self:
        flat = link.choice("flat", [TSNE, PCA, PAIR] if n_eigenvectors > 1 else [TSNE, PCA])
        if flat != PAIR:
            return cls(flat, seed=seed if flat == TSNE else 0)
        # SLPP's first eigenvector is nearly the same for all rows, so begin with the second.
        numbers, first = range(1, n_eigenvectors + 1), min(2, n_eigenvectors - 1)
        across = link.choice("across", numbers, first)
        return cls(flat, across, link.choice("up", numbers, first + 1))

    def lay_out(
        self,
        cloud: Cloud,
        previous: Layout | None = None,
        schedule: tsne.Schedule = tsne.NEXT_STEP,
    ) -> Layout:
        """As near as it can be to a ``previous`` layout of the same rows."""
        if self.across and self.up:
            return pair_layout(cloud, (self.across - 1, self.up - 1))
        if self.flat == PCA:
            return aligned_layout(cloud, previous)
        ready = ready_layouts().find(cloud, previous) if self.seed == 0 else None
        return ready or tsne.tsne_layout(cloud, previous, self.seed, schedule)

    @property
    def axis_titles(self) -> list[str]:
        return [f"eigenvector {self.across}", f"eigenvector {self.up}"] if self.flat == PAIR else []


def what_is_hidden(layout: Layout, drawn: Drawn, n_dimensions: int) -> str:
    share = layout.nearest_kept(drawn)
    rows = "the target rows" if len(drawn.target) else "the rows"
    kept = f"It shows the right nearest class mean for {share:.0%} of {rows}."
    if (variance := layout.variance_shown) is None:
        return f"t-SNE keeps neighbours together; its gaps and cluster sizes mean nothing. {kept}"
    advice = " t-SNE may part the classes better." if share < _CROWDED_BELOW else ""
    shown = f"{variance:.0%} of the variance in {counted(n_dimensions, 'dimension')}"
    return f"The picture holds {shown}. {kept}{advice}"


def sampling_note(split: Split, drawn: Drawn) -> Text:
    n_rows = len(split.source_rows) + len(split.target_rows)
    return Text(sampled(len(drawn.rows), n_rows), small=True)
