"""A latent model's map as a view: its clicks computed beforehand, and its training replayed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import (
    behaviour,
    domain_map,
    images,
    latent_curves,
    map_overlays,
    samples,
    style,
)
from zsda_core.figures.domain_map import DomainMap
from zsda_core.figures.parts import Caption, Chart, Columns, Part, PickingChart, Player, Text
from zsda_core.inspection import latent_space
from zsda_core.metrics import default_metric, score_text
from zsda_core.nn.history import Epoch
from zsda_core.words import sampled, score_name

MAP_HEIGHT = 420
MAP_LABEL = "Each domain's posterior in the latent plane"
CLICKABLE_LABEL = f"{MAP_LABEL}. Click, or press the arrow keys, to try the model at any point."
SCORES_LABEL = "Its score on each domain"
CURVES_LABEL = "Validation score, log-likelihood and KL by epoch"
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

    model: Any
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
    def _barred(self) -> DomainMap:
        return self.atlas.thinned(domain_map.MOST_CONTOURS)

    def _rows(self, domain: str) -> np.ndarray:
        rows, total = self.data.rows(domain), len(self.data.X)
        return style.sample_rows(rows, max(200, len(rows) * _MOST_ROWS // total))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each spot, and a column for the domain looked at and for each with a bar."""
        model, data, names = (
            self.model,
            self.data,
            dict.fromkeys([*self._barred.names, self.domain]),
        )
        return pd.DataFrame(
            {d: latent_space.scores_at(model, data, self._rows(d), self.points) for d in names}
        )

    def map_chart(
        self,
        height: int = MAP_HEIGHT,
        picture: go.Figure | None = None,
        click: tuple[float, float] | None = None,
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
        task = self.data.task
        spots = ["the cross"] * (len(self.points) - len(self._named))
        spots += [f"the vector of {name}" for name in self._named]
        texts = []
        for spot, score in zip(spots, self.scores[self.domain], strict=True):
            result = f": {score_name(task)} {score_text(task, score)}"
            result = "" if np.isnan(score) else result
            texts.append(f"The model at {spot}, on domain {self.domain}{result}")
        return Caption(PLAYER, texts)

    def parts(
        self, picture: go.Figure | None = None, click: tuple[float, float] | None = None
    ) -> list[Part]:
        """The map, beside what the model at the chosen spot does."""
        data, atlas, is_flat = self.data, self._barred, samples.is_flat(self.data)
        doing = behaviour.figure(self.model, data, self._rows(self.domain), self.points)
        scores = self.scores[atlas.names]
        bars = latent_curves.domain_scores(
            default_metric(data.task), scores.iloc[-1], atlas.held_out, atlas.colours
        )
        heights = scores.to_numpy(np.float32)
        bars.frames = [{"data": [{"type": "bar", "y": row}]} for row in heights]
        sizes = (300, 135) if is_flat else (200, 185)
        beside: list[Part] = [
            self.caption(),
            Chart(doing.to_json(), "behaviour", behaviour.LABEL, sizes[0], player=PLAYER),
            Chart(bars.to_json(), "scores", SCORES_LABEL, sizes[1], player=PLAYER),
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
        return [Columns([mapped, beside], (11, 9))]


def contents(data: DomainDataset) -> str:
    """What a page of the map holds of the data."""
    if samples.is_flat(data):
        rows = f"the values and labels of up to {style.MAX_POINTS:,} rows of the domain looked at"
    elif images.has_images(data):
        rows = "20 or fewer images of the domain looked at, with their labels"
    else:
        rows = "the spread of the labels in the domain looked at"
    pictures = ", an image from each domain" if images.has_images(data) else ""
    return (
        "This file holds the names of the data set, its domains and its classes, each domain's "
        f"vector, scores and colouring attribute{pictures}, and {rows}. It holds no other row, "
        "and no model."
    )


def spaced_epochs(last: int) -> list[int]:
    """Epochs from 0 to ``last``, closest together early on, when most happens."""
    return sorted({0, *np.round(last * np.linspace(0, 1, 41) ** 2).astype(int).tolist()})


def replay(
    model: Any,
    data: DomainDataset,
    atlas: DomainMap,
    baseline: Sequence[Epoch] = (),
    zoom: str = "",
) -> list[Part]:
    """The sources' posteriors and the training curves, under a player that moves by epochs."""
    history, kept = model.history_, model.best_epoch_
    epochs = sorted({*spaced_epochs(len(history) - 1), kept})

    def caption(epoch: Epoch) -> str:
        task = data.task
        score = f"sources' validation {score_name(task)} {score_text(task, epoch.validation_score)}"
        remark = " (kept, and on the map above)" if epoch.number == kept else ""
        return f"Epoch {epoch.number}: {score}, KL {epoch.kl:.2f}{remark}"

    captions = [caption(history[number]) for number in epochs]
    stages = map_overlays.replay_figure(atlas, model, epochs, data).to_json()
    curves = latent_curves.training(
        default_metric(data.task), history, baseline, cursor=epochs
    ).to_json()
    left = Chart(stages, "replay-map", MAP_LABEL, view=zoom, player="replay")
    right = Chart(curves, "replay-curves", CURVES_LABEL, player="replay")
    note = (
        "Every posterior starts near the prior, the guess before any data. Training raises the "
        "log-likelihood (how well the labels are predicted) and pays for each departure from the "
        "prior, which KL measures. Validation, on a fifth of each source kept back, chose "
        f"epoch {kept}. That score is on domains that the model knows, and is no estimate for a "
        f"new one. Preprocessing: {model.preprocessor_.kind}."
    )
    return [
        Player("replay", captions, start=epochs.index(kept), interval=350),
        Columns([[left], [right]], (11, 9)),
        Text(sampled(domain_map.MOST_CONTOURS, len(model.source_domains_), "sources"), small=True),
        Text(note, small=True),
    ]
