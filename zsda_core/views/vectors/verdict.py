"""The held-out score beside the baseline's, and whatever should make one doubt it."""

import pandas as pd

from zsda_core.experiments.advice.novelty import unlike_warning
from zsda_core.experiments.evaluation import Evaluation, features_for, validation_warning
from zsda_core.experiments.latent_baseline import has_sources_of, source_names
from zsda_core.experiments.run import evaluate
from zsda_core.experiments.split import Split
from zsda_core.figures.domain_map import DomainMap
from zsda_core.figures.parts import Finding, Notice, Part
from zsda_core.latent.collapse import collapse_warning
from zsda_core.metrics import ACCURACY
from zsda_core.views.cache import shared
from zsda_core.views.phrases import accuracy_text, interval_remark, listed, plain
from zsda_core.views.vectors.training import Models
from zsda_core.visible import visible

_EXPLANATION = (
    "The baseline is the same network without a domain vector, trained on all sources pooled. "
    "Balanced accuracy is the mean over classes. RMSE is the typical error. The interval is the "
    "first score's, over these rows: another domain may fall outside it."
)


def _score_text(found: Evaluation) -> str:
    if found.metric is ACCURACY:  # which hides rare classes, so the balanced one may be added
        return accuracy_text(found.scores)
    return f"**{found.metric.text(found.score)}**"


def _has_fair_baseline(split: Split, models: Models) -> bool:
    return has_sources_of(models.latent, split.data)


@shared
def summary(split: Split, models: Models) -> str:
    badge = f" :orange-badge[{models.remark}]" if models.remark else ""
    if not split.targets:
        return f"No domain is held out, so the map shows the sources alone.{badge}"
    if not split.scored:
        return f"The held-out rows have no labels to score. *Take it away* has predictions.{badge}"
    ours = evaluate(models.latent, split.data, split.targets)
    if not _has_fair_baseline(split, models):
        return f"Held-out {ours.metric.label}: {_score_text(ours)}.{interval_remark(ours)}{badge}"
    theirs = evaluate(models.baseline, split.data, split.targets)
    return (
        f"Held-out {ours.metric.label}: {_score_text(ours)} with domain vectors, "
        f"{_score_text(theirs)} for the baseline.{interval_remark(ours)}{badge}"
    )


def warnings(split: Split, models: Models) -> list[str]:
    model = models.latent
    found = [collapse_warning(model.source_posterior_), validation_warning(model)]
    if seen := [name for name in split.targets if name in source_names(model, split.data)]:
        found.insert(0, f"This model was trained on {listed(seen)}, so that domain is not unseen.")
    return [warning for warning in found if warning]


def _remarks(split: Split, models: Models) -> list[str]:
    model, data, found = models.latent, split.data, []
    if split.targets:
        predictor = model.adapt(features_for(model, data, data.rows(split.targets[0])))
        if predictor.pooled_share == 1:
            found.append(
                "These sources' rows do not show where a domain's vector lies, so the score is "
                "that of the model's pooled network. A few labels can find the vector: see *Add "
                "labels*, under *What does it do?*"
            )
    trained_on = source_names(model, data)
    if not _has_fair_baseline(split, models):
        found.append(
            f"This model was trained on {listed(trained_on)}. These data lack some of those, so no "
            "fair baseline can be trained. Any that is drawn below learned from the chosen sources."
        )
    elif set(trained_on) != set(split.sources) and not set(trained_on) & set(split.targets):
        found.append(
            f"This model and its baseline were trained on other sources: {listed(trained_on)}."
        )
    if len(trained_on) == 1:
        found.append("With one source, z has no differences between domains to learn. Add sources.")
    return found


@shared
def parts(split: Split, models: Models) -> list[Part]:
    return [
        Finding(summary(split, models), _EXPLANATION if split.scored else None),
        *(Notice(remark) for remark in _remarks(split, models)),
        *(Notice(warning, warns=True) for warning in warnings(split, models)),
    ]


def unlike_notices(atlas: DomainMap) -> list[Part]:
    """The first unusual domain with its reason, and the names of any others."""
    if not atlas.unlike:
        return []
    first, *others = atlas.unlike
    more = f" Also unusual: {listed(others)}." if others else ""
    return [Notice(plain(unlike_warning(first, atlas.unlike[first])) + more, warns=True)]


def class_scores(split: Split, models: Models) -> pd.DataFrame:
    return evaluate(models.latent, split.data, split.targets).per_class.rename(index=visible)
