"""Named numbers about a result, which a lesson's text can quote and make claims about."""

from typing import Any

import numpy as np

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.advice.advise import Advice
from zsda_core.experiments.run import evaluate
from zsda_core.experiments.split import Split
from zsda_core.inspection import latent_space
from zsda_core.inspection.history import History
from zsda_core.inspection.probes import Path
from zsda_core.inspection.separability import BeforeAfter
from zsda_core.inspection.shift.report import ShiftReport

Facts = dict[str, float | str]


def of_latent_model(model: Any, baseline: Any, split: Split) -> Facts:
    data, targets = split.data, split.targets
    names = [name for name in data.domain_names if name in targets + split.sources]
    means = latent_space.posteriors(model, data, names).mean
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


def of_swap(model: Any, data: DomainDataset, domain: str, other: str, vectors: np.ndarray) -> Facts:
    """The score on ``domain`` at its own vector and at that of ``other``, and what each one is."""
    own, swapped = latent_space.scores_at(model, data, data.rows(domain), vectors)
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


def of_rotation(model: Any, path: Path) -> Facts:
    """For each angle: the score, and the distance from its vector to the nearest source's."""
    facts: Facts = {}
    for angle, mean, score in zip(path.amounts, path.posterior.mean, path.scores, strict=True):
        name = str(angle).replace("-", "minus_")
        facts[f"score_{name}"] = score
        facts[f"gap_{name}"] = np.linalg.norm(model.source_posterior_.mean - mean, axis=1).min()
    return facts


def of_subspace(fit: BeforeAfter) -> Facts:
    facts: Facts = {"features": fit.model.n_features_in_, "d": fit.model.n_components_}
    for side, scores in fit.scores.iterrows():
        facts[f"source_{side}"] = scores["source_accuracy"]
        facts[f"target_{side}"] = scores["accuracy"]
    return facts


def of_steps(history: History) -> Facts:
    """The first and last accuracy of a CAPLS run, and what step 1 selected."""
    progress = history.progress
    return {
        "first": progress["accuracy"].iloc[0],
        "last": progress["accuracy"].iloc[-1],
        "steps": len(history) - 1,
        "share": progress["selected"][1],
        "selected": progress["selected_accuracy"][1],
        "unselected": progress["unselected_accuracy"][1],
        "classes": len(history.classes),
        "classes_taken": len(np.unique(history.fitted[1, history.selected[1]])),
    }


def of_shift(report: ShiftReport) -> Facts:
    """For each kind of shift, 1 if it was found and else 0; and how far apart the domains are."""
    facts: Facts = {kind: float(bool(found)) for kind, found in report.kinds.items()}
    return facts | {
        "domains": len(report.covariate.auc),
        "typical_auc": report.covariate.pairs.median(),
        "concept_gain": report.concept.gain if report.concept else 0.0,
    }


def of_advice(advice: Advice) -> Facts:
    """Each method's score on held-out sources, and the range to expect of the chosen one."""
    facts: Facts = {"sources": len(advice.split.sources)}
    for row in advice.ranking.itertuples():
        facts[f"score_{row.method.replace('-', '_')}"] = row.score
    return facts | (advice.expected._asdict() if advice.expected else {})
