"""What a direction does: two domains' rows, and the rule along the line between their vectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import directions, map_overlays, samples, style
from zsda_core.figures.parts import Chart, Columns, Part, Player, Text
from zsda_core.inspection import latent_space
from zsda_core.inspection.directions import SHARES, Direction
from zsda_core.views.cache import shared
from zsda_core.views.link import Link
from zsda_core.views.phrases import plain
from zsda_core.views.settings import Group
from zsda_core.views.vectors.scene import MAP_LABEL, Scene, domains_of
from zsda_core.words import in_digits

_MOST_ROWS, _HEIGHT = 1000, 250


@dataclass(frozen=True)
class Line(Group):
    """From the vector of the domain ``start`` to that of ``end``."""

    start: str
    end: str

    @classmethod
    def read(cls, link: Link, scene: Scene) -> Self:
        """By default, two sources at opposite ends of the map."""
        names, model = domains_of(scene.split), scene.models.latent
        means = model.source_posterior_.mean
        first = np.linalg.norm(means - means.mean(axis=0), axis=1).argmax()
        last = np.linalg.norm(means - means[first], axis=1).argmax()
        ends = {model.source_domains_[first], model.source_domains_[last]}
        usual = [name for name in names if name in ends]
        if len(usual) < 2:
            usual = [names[0], names[-1]]
        start = link.choice("start", names, usual[0], under=scene.split)
        return cls(start, link.choice("end", names, usual[1], under=scene.split))


@shared
def along(scene: Scene, line: Line) -> Direction:
    rows = style.sample_rows(scene.data.rows(line.start), _MOST_ROWS)
    vectors = [scene.vector_of(line.start), scene.vector_of(line.end)]
    return Direction.of(scene.models.latent, scene.data, rows, vectors)


@shared
def parts(scene: Scene, line: Line) -> list[Part]:
    if line.start == line.end:
        return [Text("Choose two different domains.")]
    data, start, end = scene.data, plain(line.start), plain(line.end)
    found = along(scene, line)
    ways = [f"{share:.0%} of the way" for share in SHARES]
    path = map_overlays.path_figure(scene.atlas, found.points, ways, "the model shown")
    path.update_layout(showlegend=False, margin={"t": 4})
    changes, picture = _predictions(data, found)
    captions = [f"{way}: {change}" for way, change in zip(ways, changes, strict=True)]

    def titled(title: str, key: str, label: str, figure: go.Figure) -> list[Part]:
        player = "way" if figure.frames else None
        chart = Chart(figure.to_json(), key, label, _HEIGHT, f"{scene.zoom} {line}", player)
        return [Text(title), chart]

    upper = [
        titled(f"**The line** from {start} to {end}", "line-map", MAP_LABEL, path),
        titled(f"**The rule:** predictions for {start}", "line-rule", "Predictions", picture),
    ]
    lower = [
        titled(f"**The rows** of {start} and {end}", "line-rows", "Rows", _rows(data, line)),
        titled("**The rule:** what gains weight", "line-weights", "Weights", _gains(data, found)),
    ]
    note = (
        "A feature's weight is its share in moving the model's answer, when each feature moves by "
        f"one standard deviation. It is measured on {found.predicted.shape[1]:,} rows of {start}."
    )
    player = Player("way", captions, start=len(SHARES) - 1, interval=350)
    return [player, Columns(upper), Columns(lower), Text(note, small=True)]


def _predictions(data: DomainDataset, found: Direction) -> tuple[list[str], go.Figure]:
    if data.task == "classification":
        changes = [f"{share:.0%} of the predictions flip" for share in found.flipped]
        return changes, directions.largest(found.flips, "rows whose class flips")
    moves = np.mean(found.predicted - found.predicted[0], axis=1)
    changes = [f"the mean prediction moves by {in_digits(move, '+.3g')}" for move in moves]
    return changes, directions.moved_predictions(found.predicted)


def _rows(data: DomainDataset, line: Line) -> go.Figure:
    if data.image_shape:
        return directions.mean_images(data, [line.start, line.end])
    gaps = latent_space.differing_features(data, line.end, [line.start])
    return directions.largest(gaps.to_frame().T, "the second's mean minus the first's, in σ")


def _gains(data: DomainDataset, found: Direction) -> go.Figure:
    if not data.image_shape:
        return directions.largest(found.gains, "weight gained", "+.1%")
    stages = found.gains.to_numpy(np.float32).reshape(-1, *data.image_shape)
    picture, reach = samples.pixel_values(stages[-1]), float(abs(stages).max())
    picture.update_traces(zmin=-reach, zmax=reach, colorbar_tickformat="+.1%")
    picture.frames = [{"data": [{"type": "heatmap", "z": stage}]} for stage in stages]
    return picture
