"""A latent model's map, read: where each domain lies, what explains that, and what to doubt."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.advice.average import Average
from zsda_core.experiments.advice.novelty import Rows, unlike_domains, unlike_warning
from zsda_core.experiments.evaluation import domain_posterior, features_for
from zsda_core.experiments.latent_baseline import source_names
from zsda_core.inspection import explanations, latent_space
from zsda_core.inspection.explanations import Explanation
from zsda_core.latent.collapse import collapse_warning
from zsda_core.latent.posterior import Posterior
from zsda_core.methods.protocols import Model, VectorModel, has_vectors
from zsda_core.raw_frames import copy_recipe

Attributes = Mapping[str, Mapping[str, Any]]

_NEAREST = 3


@dataclass(frozen=True, eq=False)
class MapReading:
    """Named domains with their posteriors. Those without rows in ``data`` come from the model.

    ``is_new`` marks those that are no sources, and ``attributes`` is as in a data set.
    """

    model: VectorModel
    names: list[str]
    is_new: np.ndarray
    posterior: Posterior
    data: DomainDataset | None = None
    attributes: Attributes = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        model: VectorModel,
        data: DomainDataset | None = None,
        targets: Sequence[str] = (),
    ) -> Self:
        """The model's sources and the domains of ``data``. A source stays one, unless a target."""
        sources, stored = source_names(model, data), model.source_posterior_
        found = dict(zip(sources, map(Posterior, stored.mean, stored.std), strict=True))
        given = data.domain_names if data else []
        names = [*(name for name in sources if name not in given), *given]
        if data:
            found |= {name: domain_posterior(model, data, name) for name in given}
        is_new = ~np.isin(names, sources) | np.isin(names, targets)
        posterior = latent_space.stack([found[name] for name in names])
        return cls(model, names, is_new, posterior, data, data.attributes if data else {})

    def with_attributes(self, more: Attributes) -> Self:
        return replace(self, attributes=merged(self.attributes, more))

    @property
    def new(self) -> list[str]:
        return [name for name, is_new in zip(self.names, self.is_new, strict=True) if is_new]

    @cached_property
    def values(self) -> dict[str, pd.Series]:
        """Each attribute, by domain."""
        return {name: pd.Series(dict(values)) for name, values in self.attributes.items()}

    @cached_property
    def column_means(self) -> pd.DataFrame | None:
        """By domain, in each column's standard deviations. None if some domains' are unknown."""
        rows, stored = {}, getattr(self.model, "source_summaries_", None)
        if stored is not None:
            lines = map(Rows, stored.counts, stored.mean, stored.std)
            rows = dict(zip(stored.names, lines, strict=True))
        if self.data:
            for name in set(self.names).intersection(self.data.domain_names):
                X = features_for(self.model, self.data, self.data.rows(name))
                rows[name] = Rows.of(np.asarray(X))
        if not rows.keys() >= set(self.names):
            return None
        _, means, stds = map(np.array, zip(*(rows[name] for name in self.names), strict=True))
        spread = np.sqrt(np.mean(stds**2, axis=0) + means.var(axis=0))
        columns = latent_space.feature_names(self.model, self.data)
        return pd.DataFrame(means / np.where(spread > 0, spread, 1), self.names, columns)

    @cached_property
    def ranking(self) -> list[Explanation]:
        if not self.values:
            return []
        vectors = pd.DataFrame(self.posterior.mean, self.names)
        return explanations.rank(vectors, self.values, self.column_means)

    @property
    def best_attribute(self) -> str | None:
        """The one that explains the map best, if any does."""
        explaining = (each for each in self.ranking if each.verdict == explanations.EXPLAINS)
        return next((each.name for each in explaining), None)

    @cached_property
    def unlike(self) -> dict[str, str] | None:
        """Why each unusual new domain is so. None if the model has no summaries of its sources."""
        return unlike_domains(self.model, self.data, self.new)

    @cached_property
    def nearest(self) -> dict[str, list[str]]:
        """For each new domain, the sources that are nearest in z."""
        sources, means = np.array(self.names)[~self.is_new], self.posterior.mean
        if not (self.new and len(sources)):
            return {}
        search = NearestNeighbors(n_neighbors=min(_NEAREST, len(sources))).fit(means[~self.is_new])
        found = search.kneighbors(means[self.is_new], return_distance=False)
        return dict(zip(self.new, sources[found].tolist(), strict=True))

    @property
    def warnings(self) -> list[str]:
        collapse = collapse_warning(self.model.source_posterior_)
        unusual = [unlike_warning(*each) for each in (self.unlike or {}).items()]
        return [collapse, *unusual] if collapse else unusual

    def new_domains(self) -> pd.DataFrame:
        """A line of text for each."""
        table = pd.DataFrame({"new domain": self.new})
        table["nearest sources"] = [", ".join(self.nearest.get(name, [])) for name in self.new]
        if self.unlike is not None:
            table["unlike every source"] = np.where(np.isin(self.new, [*self.unlike]), "yes", "no")
        return table

    def _domains(self) -> dict[str, dict[str, Any]]:
        posteriors = zip(self.posterior.mean.tolist(), self.posterior.std.tolist(), strict=True)
        return {
            name: {
                "mean": mean,
                "std": std,
                "role": "unseen" if is_new else "source",
                "unlike": None if self.unlike is None else name in self.unlike,
                "nearest": self.nearest.get(name, []),
            }
            for name, is_new, (mean, std) in zip(self.names, self.is_new, posteriors, strict=True)
        }

    def as_dict(self) -> dict[str, Any]:
        """What ``zsda map --json`` prints."""
        ranked = {
            each.name: asdict(each)
            | {"share": each.share, "rival_does_as_well": each.rival_does_as_well}
            for each in self.ranking
        }
        too_few = [each for each in self.ranking if each.verdict == explanations.TOO_FEW]
        warnings = [*self.warnings, *explanations.sentences(too_few)]
        return {"domains": self._domains(), "attributes": ranked, "warnings": warnings}


def model_with_map(model: Model) -> VectorModel | None:
    """The model itself or, in an average such as the advice's, the first with domain vectors."""
    if not isinstance(model, Average):
        return model if has_vectors(model) else None
    member = copy.copy(next(filter(has_vectors, model.models), None))
    if member is not None:
        copy_recipe(model, member)  # a file holds it once, for the whole average
    return member


def merged(*tables: Attributes) -> dict[str, dict[str, Any]]:
    """Where two give a domain's value, the later one counts."""
    found: dict[str, dict[str, Any]] = {}
    for table in tables:
        for name, values in table.items():
            found.setdefault(name, {}).update(values)
    return found
