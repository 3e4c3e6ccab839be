"""Named numbers about a map, which a lesson's text can quote and make claims about."""

import numpy as np

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.run import evaluate
from zsda_core.inspection import latent_space
from zsda_core.inspection.probes import Path
from zsda_core.methods.protocols import VectorModel
from zsda_core.views.cache import shared
from zsda_core.views.lessons.exhibit import Facts
from zsda_core.views.vectors.scene import Scene


@shared
def of_map(scene: Scene) -> Facts:
    split, data, targets = scene.split, scene.data, scene.split.targets
    model, baseline = scene.models.latent, scene.models.baseline
    names, means = scene.atlas.names, scene.atlas.posterior.mean
    return {
        **_of_groups(data, names, means),
        "adapted": evaluate(model, data, targets).score or 0.0,
        "baseline": evaluate(baseline, data, targets).score or 0.0,
        "baseline_at_home": baseline.validation_score_,
        "order": latent_space.order_along_axis(means, range(len(means))),
        "target": targets[0],
        "sources": len(split.sources),
        "k": means.shape[1],
        "domains": len(names),
        "targets": len(targets),
    }


def _of_groups(data: DomainDataset, names: list[str], means: np.ndarray) -> Facts:
    """For each attribute: the share of domains whose nearest neighbour in z has the same value."""
    nearest = [latent_space.nearest_domains(names, means, name).index[0] for name in names]
    pairs = list(zip(names, nearest, strict=True))
    return {
        f"same_{attribute}": float(np.mean([values.get(a) == values.get(b) for a, b in pairs]))
        for attribute, values in data.attributes.items()
    }


def of_swap(scene: Scene, domain: str, other: str) -> Facts:
    """The score on ``domain`` at its own vector and at that of ``other``, and what each one is."""
    data, vectors = scene.data, np.array([scene.vector_of(domain), scene.vector_of(other)])
    own, swapped = latent_space.scores_at(scene.models.latent, data, data.rows(domain), vectors)
    facts: Facts = {"own": own, "swapped": swapped, "focus": domain, "other": other}
    for name, values in data.attributes.items():
        facts |= {f"focus_{name}": values[domain], f"other_{name}": values[other]}
    return facts


def of_set_sizes(study: latent_space.SetSizes) -> Facts:
    """For each size: the subsets' mean and least score, and how far their vectors scatter."""
    facts: Facts = {}
    for size, means, scores in zip(study.sizes, study.means, study.scores, strict=True):
        facts[f"score_{size}"] = scores.mean()
        facts[f"least_{size}"] = scores.min()
        facts[f"scatter_{size}"] = np.sqrt(means.var(axis=0).sum())
    return facts


def of_rotation(model: VectorModel, path: Path) -> Facts:
    """For each angle: the score, and the distance from its vector to the nearest source's."""
    facts: Facts = {}
    for angle, mean, score in zip(path.amounts, path.posterior.mean, path.scores, strict=True):
        name = f"{angle:g}".replace("-", "minus_").replace(".", "_")
        facts[f"score_{name}"] = score
        facts[f"gap_{name}"] = np.linalg.norm(model.source_posterior_.mean - mean, axis=1).min()
    return facts
