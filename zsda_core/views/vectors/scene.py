"""A model on a split, seen on one plane: what every figure of the page starts from."""

from dataclasses import dataclass, replace

import joblib
import numpy as np

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.figures.domain_map import FEW, DomainMap, map_domains
from zsda_core.metrics import Metric, default_metric
from zsda_core.views.cache import key_of, shared
from zsda_core.views.vectors.training import Models

MAP_HEIGHT = 420
MAP_LABEL = "Each domain's posterior in the latent plane"
# The widths of the map and of what stands beside it.
WIDTHS = (11, 9)


@dataclass(frozen=True, eq=False)
class Scene:
    """The plane is that of two ``coordinates`` of z, and the colours show an ``attribute``."""

    split: Split
    models: Models
    coordinates: tuple[int, int] | None = None
    attribute: str | None = None
    close: bool = False

    @property
    def fingerprint(self) -> object:
        return key_of([self.split, self.models, self.coordinates, self.attribute, self.close])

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
    split, model = scene.split, scene.models.latent
    atlas = map_domains(
        model, split.data, split.targets, split.sources, scene.coordinates, scene.attribute
    )
    return replace(atlas, close=scene.close)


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
