"""What the page's last tab offers beside its downloads: a script, and the score for each class."""

from dataclasses import replace

import pandas as pd

from zsda_core.experiments.run import evaluate
from zsda_core.experiments.scripts import script_for
from zsda_core.views.vectors.scene import Scene
from zsda_core.visible import visible


def script(scene: Scene) -> str | None:
    """It trains this model again. None for an upload, or a model that saw a held-out domain."""
    recipe, trained_on = scene.models.recipe, tuple(scene.models.latent.source_domains_)
    if recipe is None or set(trained_on) & set(scene.split.targets):
        return None
    return script_for(recipe.trial(replace(scene.split, sources=trained_on)))


def class_scores(scene: Scene) -> pd.DataFrame:
    found = evaluate(scene.models.latent, scene.data, scene.split.targets)
    return found.per_class.rename(index=visible)
