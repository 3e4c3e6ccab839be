"""The map with one domain in focus, and what the model at any point of it does."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.figures import domain_map, latent_curves, map_overlays, style
from zsda_core.figures.parts import Chart, Fold, Part, Text
from zsda_core.inspection import latent_space
from zsda_core.views.cache import figure, shared
from zsda_core.views.link import Link
from zsda_core.views.settings import Group
from zsda_core.views.vectors.clickable_map import ClickableMap, Place, Z
from zsda_core.views.vectors.scene import MAP_HEIGHT, MAP_LABEL, Scene, domains_of, first_domain
from zsda_core.views.vectors.training import Models
from zsda_core.words import counted, sampled

ALL_ROWS = "all"
SUBSET_LABEL = "Infer its vector from this many rows"
_LANDSCAPE_CELLS = 24


@dataclass(frozen=True)
class Looking(Group):
    """What a visitor looks at on the map.

    Attributes
    ----------
    focus : the domain whose rows are shown.
    subset : how many of its rows its vector is inferred from.
    landscape : whether the map is shaded by its score. None if it has no labels.
    z : the handle's place, at which the model is tried in place of the domain's own vector.
    """

    focus: str
    subset: str = ALL_ROWS
    landscape: bool | None = None
    z: Place | None = None

    @classmethod
    def read(cls, link: Link, scene: Scene) -> Self:
        split = scene.split
        z = link.numbers(Z.name, Z.limits, under=[scene.models, scene.coordinates])
        focus = link.choice("focus", domains_of(split), first_domain(split), under=split)
        subsets = subset_names(split.data, focus)
        subset = link.choice("subset", subsets, ALL_ROWS) if len(subsets) > 1 else ALL_ROWS
        landscape = link.switch("landscape") if focus in split.data.labelled_domains else None
        return cls(focus, subset, landscape, z)

    def n_rows(self, data: DomainDataset) -> int:
        return len(data.rows(self.focus)) if self.subset == ALL_ROWS else int(self.subset)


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
    if looking.landscape:
        over += _landscape(scene, domain, window)
    return domain_map.map_figure(atlas, over, window)


def map_chart(
    scene: Scene, looking: Looking, label: str = MAP_LABEL, height: int = MAP_HEIGHT
) -> Chart:
    picture = figure(map_figure, scene, replace(looking, z=None))
    return Chart(picture, "map", label, height, scene.zoom)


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


@shared
def clickable(scene: Scene, domain: str, with_bars: bool = True) -> ClickableMap:
    """Filled before it is shared, so that the cache can weigh it."""
    found = ClickableMap(scene.models.latent, scene.data, scene.atlas, domain, with_bars)
    found.there(has_server=True)
    return found


def map_with_handle(scene: Scene, looking: Looking, height: int = MAP_HEIGHT) -> Chart:
    chart = map_chart(scene, looking, height=height)
    return clickable(scene, looking.focus).with_handle(chart, looking.z)


def model_there(scene: Scene, looking: Looking) -> list[Part]:
    """The predictions in the domain, and the score on each domain, of the model at the handle."""
    found = clickable(scene, looking.focus)
    parts: list[Part] = [found.there(looking.z, has_server=True), found.notes(has_server=True)]
    if looking.focus in scene.data.labelled_domains:
        is_open = looking.subset != ALL_ROWS
        parts.append(Fold("How many rows does z need?", [sizes_chart(scene, looking)], is_open))
    return parts


def to_drag(scene: Scene, looking: Looking, with_bars: bool = False) -> list[Part]:
    """The map beside the model at its handle, for a page that may have no server."""
    found = clickable(scene, looking.focus, with_bars)
    return found.parts(map_figure(scene, looking), looking.z)
