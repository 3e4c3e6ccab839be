"""A model on a split, seen on one plane: what every figure of the page starts from."""

from dataclasses import dataclass, field, replace

import joblib
import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.advice.novelty import unlike_domains
from zsda_core.experiments.split import Split
from zsda_core.figures.domain_map import FEW, DomainMap, map_domains
from zsda_core.inspection import latent_space
from zsda_core.inspection.map_reading import Attributes, MapReading, merged
from zsda_core.metrics import Metric, default_metric
from zsda_core.views.cache import key_of, shared
from zsda_core.views.vectors.training import Models

MAP_HEIGHT = 420
MAP_LABEL = "Each domain's posterior in the latent plane"
# The widths of the map and of what stands beside it.
WIDTHS = (11, 9)


@dataclass(frozen=True, eq=False)
class Scene:
    """The plane is that of two ``coordinates`` of z, and the colours show an ``attribute``.

    ``added`` are the attributes that the visitor has uploaded.
    """

    split: Split
    models: Models
    coordinates: tuple[int, int] | None = None
    attribute: str | None = None
    close: bool = False
    added: Attributes = field(default_factory=dict)

    @property
    def fingerprint(self) -> object:
        looks = [self.coordinates, self.attribute, self.close, self.added]
        return key_of([self.split, self.models, *looks])

    @property
    def data(self) -> DomainDataset:
        return self.split.data

    @property
    def metric(self) -> Metric:
        return default_metric(self.data.task)

    @property
    def atlas(self) -> DomainMap:
        return place_domains(self)

    @property
    def reading(self) -> MapReading:
        atlas, attributes = self.atlas, merged(self.data.attributes, self.added)
        model = self.models.latent
        return MapReading(
            model, atlas.names, atlas.held_out, atlas.posterior, self.data, attributes
        )

    @property
    def zoom(self) -> str:
        """A name for the map's axes. A chart keeps the visitor's zoom until this name changes.

        Python's own ``hash`` differs between processes, so two builds of a site would differ.
        """
        return str(joblib.hash(key_of([self.models, self.coordinates, self.close])))

    def vector_of(self, domain: str) -> np.ndarray:
        return np.asarray(self.atlas.posterior.mean[self.atlas.names.index(domain)])

    def place_of(self, domain: str) -> tuple[float, float]:
        across, up = self.atlas.plane.project(self.vector_of(domain)).tolist()
        return across, up

    def described(self, domain: str) -> str:
        """The domain's name, with what its colour stands for if that is a word."""
        values = self.atlas.values
        if values is not None and isinstance(values[domain], str):
            return f"{domain} ({values[domain]})"
        return domain


@shared
def place_domains(scene: Scene) -> DomainMap:
    atlas = replace(_uncoloured(scene.split, scene.models, scene.coordinates), close=scene.close)
    if scene.attribute is None:
        return atlas
    return atlas.coloured_by(scene.attribute, colourings(scene.data, scene.added)[scene.attribute])


@shared
def _uncoloured(split: Split, models: Models, coordinates: tuple[int, int] | None) -> DomainMap:
    model, data = models.latent, split.data
    atlas = map_domains(model, data, split.targets, split.sources, coordinates)
    return replace(atlas, unlike=unlike_domains(model, data, split.targets) or {})


@shared
def colourings(data: DomainDataset, added: Attributes) -> dict[str, pd.Series]:
    """All that can colour the map, each as values by domain."""
    known = {name: pd.Series(values) for name, values in merged(data.attributes, added).items()}
    return known | {k: v for k, v in latent_space.attributes(data).items() if k not in known}


def domains_of(split: Split) -> list[str]:
    """The domains on the map, in the data set's order."""
    in_split = {*split.targets, *split.sources}
    return [name for name in split.data.domain_names if name in in_split]


def first_domain(split: Split) -> str:
    """The one to look at first: a held-out domain, if there is one."""
    return (split.targets or split.sources)[0]


def usual_attribute(data: DomainDataset) -> str | None:
    """Many domains cannot each have a colour, so they show what is known of them."""
    return next(iter(data.attributes), None) if len(data.domain_names) > FEW else None
