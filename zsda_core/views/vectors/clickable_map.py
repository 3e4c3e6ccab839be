"""A map that can be clicked with no Python behind it, since its clicks are computed beforehand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import behaviour, domain_map, latent_curves, map_overlays, samples, style
from zsda_core.figures.domain_map import DomainMap
from zsda_core.figures.parts import Caption, Chart, Columns, Part, PickingChart, Text
from zsda_core.inspection import latent_space
from zsda_core.methods.protocols import VectorModel
from zsda_core.metrics import default_metric
from zsda_core.views.vectors.explorer import CLICKABLE_LABEL, SCORES_LABEL, Place
from zsda_core.views.vectors.scene import MAP_HEIGHT, WIDTHS
from zsda_core.words import sampled

PLAYER = "z"
_GRID = (21, 14)
# Every spot is scored on every domain, so a larger data set is sampled down to about this.
_MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class ClickableMap:
    """The model at a few hundred spots of the map, each a frame of these charts.

    The spots are a grid, then the domains' own vectors if they are few, and last the vector of
    ``domain``, the one that is looked at.
    """

    model: VectorModel
    data: DomainDataset
    atlas: DomainMap
    domain: str

    @cached_property
    def _named(self) -> list[str]:
        few = len(self.atlas.names) <= domain_map.CROWD
        return [*(name for name in self.atlas.names if few and name != self.domain), self.domain]

    @cached_property
    def points(self) -> np.ndarray:
        """Each spot's z, of shape (n_spots, K)."""
        atlas = self.atlas
        across, up = (np.linspace(*side, n) for side, n in zip(atlas.window(), _GRID, strict=True))
        grid = np.stack(np.meshgrid(across, [0] if atlas.plane.is_line else up), axis=-1)
        own = atlas.posterior.mean[[atlas.names.index(name) for name in self._named]]
        return np.vstack([atlas.plane.lift(grid.reshape(-1, 2)), own])

    @cached_property
    def _with_bars(self) -> DomainMap:
        return self.atlas.thinned(domain_map.MOST_CONTOURS)

    def _rows(self, domain: str) -> np.ndarray:
        rows, total = self.data.rows(domain), len(self.data.X)
        return style.sample_rows(rows, max(200, len(rows) * _MOST_ROWS // total))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each spot, and a column for the domain looked at and for each with a bar."""
        model, data = self.model, self.data
        names = dict.fromkeys([*self._with_bars.names, self.domain])
        return pd.DataFrame(
            {d: latent_space.scores_at(model, data, self._rows(d), self.points) for d in names}
        )

    def map_chart(
        self, height: int, picture: go.Figure | None = None, click: Place | None = None
    ) -> PickingChart:
        """``picture``, by default the plain map, with a cross that goes to the chosen spot."""
        picture = picture or domain_map.map_figure(self.atlas)
        places = self.atlas.plane.project(self.points).tolist()
        picture.add_trace(map_overlays.cross(places[-1], "the model shown") | {"zorder": 2})
        cross = [len(picture.data) - 1]
        picture.frames = [{"data": [{"x": [x], "y": [y]}], "traces": cross} for x, y in places]
        drawing = picture.to_json()
        return PickingChart(
            drawing, "map", CLICKABLE_LABEL, height, player=PLAYER, places=places, click=click
        )

    def caption(self) -> Caption:
        metric = default_metric(self.data.task)
        spots = ["the cross"] * (len(self.points) - len(self._named))
        spots += [f"the vector of {name}" for name in self._named]
        texts = []
        for spot, score in zip(spots, self.scores[self.domain], strict=True):
            result = "" if np.isnan(score) else f": {metric.label} {metric.text(score)}"
            texts.append(f"The model at {spot}, on domain {self.domain}{result}")
        return Caption(PLAYER, texts)

    def parts(self, picture: go.Figure | None = None, click: Place | None = None) -> list[Part]:
        """The map, beside what the model at the chosen spot does."""
        data, atlas, is_flat = self.data, self._with_bars, samples.is_flat(self.data)
        doing = behaviour.figure(self.model, data, self._rows(self.domain), self.points)
        scores = self.scores[atlas.names]
        bars = latent_curves.domain_scores(
            default_metric(data.task), scores.iloc[-1], atlas.held_out, atlas.colours
        )
        bars.frames = [{"data": [{"type": "bar", "y": row}]} for row in scores.to_numpy(np.float32)]
        upper, lower = (300, 135) if is_flat else (200, 185)
        beside: list[Part] = [
            self.caption(),
            Chart(doing.to_json(), "behaviour", behaviour.LABEL, upper, player=PLAYER),
            Chart(bars.to_json(), "scores", SCORES_LABEL, lower, player=PLAYER),
            Text(sampled(len(atlas.names), len(self.atlas.names), "domains"), small=True),
        ]
        note = (
            "**Click the map** to try the model at another point. The cross goes to the nearest of "
            f"{len(self.points)} points that were computed beforehand. A domain's rings show how "
            "unsure the model is of its vector. Held-out domains have diamonds and hatched bars."
        )
        if len(data.X) > _MOST_ROWS:
            note += " The data are large, so the charts use a random sample of each domain."
        mapped: list[Part] = [self.map_chart(MAP_HEIGHT, picture, click), Text(note, small=True)]
        return [Columns([mapped, beside], WIDTHS)]
