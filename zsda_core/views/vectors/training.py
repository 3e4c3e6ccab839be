"""A latent model beside its baseline, and the recipe from which the two are trained."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from zsda_core.encoding.scaling import PREPROCESSING
from zsda_core.experiments import latent_baseline
from zsda_core.experiments.scripts import script_for
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.methods.protocols import EpochModel, VectorModel
from zsda_core.registry import METHODS
from zsda_core.reproduce.comparison import suited_methods
from zsda_core.views.cache import key_of
from zsda_core.views.link import Link
from zsda_core.views.settings import Group


def most_epochs(is_public: bool) -> int:
    return 300 if is_public else 2000


@dataclass(frozen=True)
class Recipe(Group):
    """A latent method and its settings: with a split, all that a trained model depends on."""

    method: str = "latent"
    seed: int = 0
    k: int = 2
    epochs: int = 300
    preprocessing: str = "auto"

    @classmethod
    def usual(cls, method: str, split: Split, seed: int = 0) -> Self:
        """With the method's own defaults."""
        own = METHODS[method].settings(split.data.task)
        return cls(method, seed, own["n_latent"], own["max_epochs"], own["preprocessing"])

    @classmethod
    def read(cls, link: Link, split: Split) -> Self:
        suited = suited_methods(split.data, convolutions=not link.is_public)
        latent = [name for name in suited if "domain vectors" in METHODS[name].offers]
        method = link.choice("method", latent)
        usual, most = cls.usual(method, split), most_epochs(link.is_public)
        return cls(
            method,
            k=link.number("k", 1, max(10, usual.k), usual.k, under=method),
            epochs=link.number("epochs", 1, most, min(usual.epochs, most), under=method),
            preprocessing=link.choice("preprocessing", PREPROCESSING, usual.preprocessing),
            seed=link.seed(),
        )

    def trial(self, split: Split) -> Trial:
        params = {
            "n_latent": self.k,
            "max_epochs": self.epochs,
            "preprocessing": self.preprocessing,
        }
        return Trial.of(self.method, split, self.seed, params)


@dataclass(frozen=True, eq=False)
class Models:
    """A latent model beside its baseline.

    Attributes
    ----------
    origin : what they were made from, which tells them from all other models in the cache.
    recipe : what trains them again, or None for an upload.
    remark : Markdown that names a stopped or an uploaded model as such.
    """

    latent: VectorModel
    baseline: EpochModel
    origin: Hashable
    recipe: Recipe | None = None
    remark: str = ""

    @property
    def fingerprint(self) -> Hashable:
        return self.origin, self.remark

    @property
    def epochs(self) -> int:
        return len(self.latent.history_) - 1

    def script(self, split: Split) -> str | None:
        """It trains the model again. None for an upload, or if the model saw a held-out domain."""
        trained_on = tuple(self.latent.source_domains_)
        if self.recipe is None or set(trained_on) & set(split.targets):
            return None
        return script_for(self.recipe.trial(replace(split, sources=trained_on)))


def train(split: Split, recipe: Recipe, until: int | None = None) -> Iterator[Models]:
    """Both models after each epoch, up to the epoch ``until`` if there is one."""
    for epoch, (latent, baseline) in enumerate(latent_baseline.train_in_step(recipe.trial(split))):
        so_far = replace(recipe, epochs=epoch)
        yield Models(latent, baseline, key_of([split, so_far]), so_far)
        if epoch == until:
            return


def spaced_epochs(last: int) -> list[int]:
    """Epochs from 0 to ``last``, closest together early on, when most happens."""
    return sorted({0, *np.round(last * np.linspace(0, 1, 41) ** 2).astype(int).tolist()})
