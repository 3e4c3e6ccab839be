"""The map with one domain in focus, and what the model at a click on it does."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.figures import behaviour, domain_map, latent_curves, map_overlays, samples, style
from zsda_core.figures.parts import Chart, Fold, Part, Text
from zsda_core.inspection import latent_space
from zsda_core.views.cache import figure, shared
from zsda_core.views.link import Link, optional, within
from zsda_core.views.phrases import plain
from zsda_core.views.settings import Group
from zsda_core.views.vectors.scene import MAP_HEIGHT, MAP_LABEL, Scene, domains_of, first_domain
from zsda_core.views.vectors.training import Models
from zsda_core.words import counted, sampled

Place = tuple[float, float]

ALL_ROWS = "all"
SUBSET_LABEL = "Infer its vector from this many rows"
CLICKABLE_LABEL = f"{MAP_LABEL}. Click, or press the arrow keys, to try the model at any point."
SCORES_LABEL = "Its score on each domain"
_LANDSCAPE_CELLS = 24
_MOST_BARS = 500


@dataclass(frozen=True)
class Looking(Group):
    """What a visitor looks at on the map.

    Attributes
    ----------
    focus : the domain whose rows are shown.
    subset : how many of its rows its vector is inferred from.
    landscape : whether the map is shaded by its score. None if it has no labels.
    z : the click, at which the model is tried in place of the domain's own vector.
    """

    focus: str
    subset: str = ALL_ROWS
    landscape: bool | None = None
    z: Place | None = None

    @classmethod
    def read(cls, link: Link, scene: Scene) -> Self:
        split = scene.split
        z = link.read("z", None, optional(parse_place), under=[scene.models, scene.coordinates])
        focus = link.choice("focus", domains_of(split), first_domain(split), under=split)
        subsets = subset_names(split.data, focus)
        subset = link.choice("subset", subsets, ALL_ROWS) if len(subsets) > 1 else ALL_ROWS
        landscape = link.switch("landscape") if focus in split.data.labelled_domains else None
        return cls(focus, subset, landscape, z)

    def n_rows(self, data: DomainDataset) -> int:
        return len(data.rows(self.focus)) if self.subset == ALL_ROWS else int(self.subset)


def parse_place(texts: list[str]) -> Place:
    across, up = (within(-1e6, 1e6)([text]) for text in texts)
    return across, up


def rounded(place: Place) -> Place:
    """To as many digits as a link needs."""
    return float(f"{place[0]:.4g}"), float(f"{place[1]:.4g}")


def subset_names(data: DomainDataset, domain: str) -> list[str]:
    return [*map(str, latent_space.subset_sizes(len(data.rows(domain)))), ALL_ROWS]


@shared
def set_sizes(split: Split, models: Models, domain: str) -> latent_space.SetSizes:
    return latent_space.set_sizes(models.latent, split.data, domain)


@shared
def _landscape(scene: Scene, domain: str, window: domain_map.Window) -> list[style.Trace]:
    sides = [np.linspace(*side, _LANDSCAPE_CELLS) for side in window]
    points = scene.atlas.plane.lift(np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 2))
    rows = latent_space.scored_rows(scene.models.latent, scene.data, domain)
    scores = latent_space.scores_at(scene.models.latent, scene.data, rows, points)
    grid = scores.reshape(_LANDSCAPE_CELLS, _LANDSCAPE_CELLS)
    return map_overlays.landscape(window, grid, scene.metric, scene.place_of(domain))


def map_figure(scene: Scene, looking: Looking) -> go.Figure:
    """The map under a cloud of dots, each the vector from one random subset of the domain."""
    atlas, domain, n_rows = scene.atlas, looking.focus, looking.n_rows(scene.data)
    study = set_sizes(scene.split, scene.models, domain)
    name, window = "", atlas.window()
    if looking.subset != ALL_ROWS:
        # One window for all sizes, with room for most single rows, so that clouds can be compared.
        singles = np.quantile(atlas.plane.project(study.means[0]), [0.1, 0.9], axis=0)
        name, window = f"from {counted(n_rows, 'row')}", atlas.window(singles)
    cloud = atlas.plane.project(study.means[study.sizes.index(n_rows)])
    colour, edge = atlas.colours[atlas.names.index(domain)], {"color": style.INK, "width": 0.5}
    over = [map_overlays.marks("cloud", cloud, name, color=colour, size=5, line=edge)]
    if len(atlas.names) > domain_map.FEW:
        ring = {"symbol": "circle-open", "size": 22, "line": {"width": 2}}
        over.append(map_overlays.marks("looked-at", [scene.place_of(domain)], "looked at", **ring))
    if looking.z:
        over.append(map_overlays.cross(looking.z, "your click"))
    if looking.landscape:
        over += _landscape(scene, domain, window)
    return domain_map.map_figure(atlas, over, window)


def map_chart(
    scene: Scene, looking: Looking, label: str = CLICKABLE_LABEL, height: int = MAP_HEIGHT
) -> Chart:
    return Chart(figure(map_figure, scene, looking), "map", label, height, scene.zoom)


def map_notes(scene: Scene, domain: str) -> list[Part]:
    """Where the map of large data shows only a sample."""
    notes = [sampled(domain_map.MOST_CONTOURS, len(scene.atlas.names), "domains' contours")]
    n_scored = len(latent_space.scored_rows(scene.models.latent, scene.data, domain))
    if n_scored < (n_labelled := len(scene.data.labelled_rows(domain))):
        notes.append(
            f"The shading and the scores of subsets use {n_scored:,} of this domain's "
            f"{n_labelled:,} labelled rows."
        )
    return [Text(note, small=True) for note in notes]


def _sizes_figure(scene: Scene, domain: str, n_rows: int) -> go.Figure:
    study = set_sizes(scene.split, scene.models, domain)
    return latent_curves.set_size_scores(scene.metric, study, n_rows)


def sizes_chart(scene: Scene, looking: Looking) -> Chart:
    curve = figure(_sizes_figure, scene, looking.focus, looking.n_rows(scene.data))
    return Chart(curve, "sizes", "Score against set size", 180)


def behaviour_figure(scene: Scene, domain: str, z: np.ndarray) -> go.Figure:
    return behaviour.figure(scene.models.latent, scene.data, scene.data.rows(domain), z[None])


def _scores_figure(scene: Scene, z: np.ndarray) -> go.Figure:
    atlas = scene.atlas.thinned(_MOST_BARS)
    scores = latent_space.domain_scores_at(scene.models.latent, scene.data, atlas.names, z)
    return latent_curves.domain_scores(scene.metric, scores, atlas.held_out, atlas.colours)


def heading(scene: Scene, looking: Looking) -> str:
    """Markdown that says which model is tried. A link may put the click on a domain's vector."""
    if looking.z is None:
        return f"**The model at the vector of {plain(looking.focus)}** · click the map"
    atlas = scene.atlas
    is_there = np.isclose(atlas.places, looking.z, rtol=1e-3).all(axis=1)
    if is_there.sum() == 1 and len(atlas.plane.axes) <= 2:
        return f"**The model at the vector of {plain(atlas.names[is_there.argmax()])}**"
    return "**The model at your click**"


def model_there(scene: Scene, looking: Looking) -> list[Part]:
    """The predictions in the domain, and the score on each domain, of the model that is tried."""
    data, domain, is_flat = scene.data, looking.focus, samples.is_flat(scene.data)
    z = scene.atlas.plane.lift(np.array(looking.z)) if looking.z else scene.vector_of(domain)
    predictions = figure(behaviour_figure, scene, domain, z)
    parts: list[Part] = [
        Chart(predictions, "behaviour", behaviour.LABEL, 340 if is_flat else 200),
        Text(sampled(style.MAX_POINTS, len(data.rows(domain))) if is_flat else "", small=True),
        Chart(figure(_scores_figure, scene, z), "scores", SCORES_LABEL, 135 if is_flat else 185),
        Text(sampled(_MOST_BARS, len(scene.atlas.names), "domains"), small=True),
    ]
    if domain in data.labelled_domains:
        is_open = looking.subset != ALL_ROWS
        parts.append(Fold("How many rows does z need?", [sizes_chart(scene, looking)], is_open))
    return parts
