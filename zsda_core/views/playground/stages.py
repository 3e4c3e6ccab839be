"""The two models of the Playground as they form: by epochs, by steps, or label by label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from zsda_core.experiments import few_labels
from zsda_core.experiments.split import Split
from zsda_core.figures import style
from zsda_core.inspection import playground
from zsda_core.metrics import ACCURACY
from zsda_core.views.cache import key_of, shared
from zsda_core.views.phrases import method_label
from zsda_core.views.playground.settings import (
    CAPLS,
    EPOCHS,
    MOST_LABELS,
    STEPS,
    WITH_LABELS,
    PlaygroundSettings,
    Problem,
)
from zsda_core.views.running import Runner
from zsda_core.views.vectors.training import Models, Recipe, spaced_epochs, train
from zsda_core.words import counted


@dataclass(frozen=True)
class Stage:
    """Regions and held-out accuracy, without adaptation and with it, at one epoch or step.

    ``shown`` holds the held-out rows whose labels were used.
    """

    name: str
    regions: tuple[style.Trace, ...]
    accuracies: tuple[float, ...]
    shown: tuple[int, ...] = ()

    @property
    def fingerprint(self) -> str:
        """Within one problem, the name settles the rest."""
        return self.name


def stages_of(settings: PlaygroundSettings, run: Runner) -> list[Stage]:
    problem = settings.problem
    if settings.classic:
        return run("toy", "Fitting", _classic_stages, problem, settings.classic)
    if settings.toy == CAPLS:
        return run("toy", "Running CAPLS", _capls_stages, problem)
    # A drawing never changes the training, so these two train on the family alone.
    split = Split.of(problem.family, [] if problem.is_drawn else [problem.held])
    if settings.toy == WITH_LABELS:
        pair = run("toy", "Training", _train_mixed, split, problem.seed, training=True)
        assert pair is not None
        return _label_stages(problem, pair)
    kept = run("toy", "Training", _snapshots, split, problem.seed, training=True)
    return [_epoch_stage(problem, models) for models in kept]


def _stage(problem: Problem, name: str, *predictors: Any, unscored: Sequence[int] = ()) -> Stage:
    data, canvas = problem.data, problem.canvas
    rows = np.setdiff1d(data.rows(problem.held), unscored)
    X, y = data.X[rows], data.y[rows]
    accuracies = [ACCURACY.score(y, each.predict(X)) or 0.0 for each in predictors]
    return Stage(name, tuple(map(canvas.paint, predictors)), tuple(accuracies))


def _snapshots(split: Split, seed: int) -> Iterator[tuple[Models, ...]]:
    """The newest weights, at more epochs early on."""
    kept: tuple[Models, ...] = ()
    for models in train(split, Recipe(seed=seed, epochs=EPOCHS)):
        if models.epochs in spaced_epochs(EPOCHS):
            newest = models.latent.latest(), models.baseline.latest()
            kept = (*kept, Models(*newest, key_of(["newest", models])))
            yield kept


@shared
def _epoch_stage(problem: Problem, models: Models) -> Stage:
    data = problem.data
    adapted = models.latent.adapt(data.X[data.rows(problem.held)])
    return _stage(problem, f"Epoch {models.epochs}", models.baseline, adapted)


def _capls_stages(problem: Problem) -> Iterator[list[Stage]]:
    steps = playground.lifted_capls(problem.data, problem.held, STEPS, problem.seed)
    alone = [_stage(problem, f"Step {i}", step) for i, step in enumerate(steps)]
    source_only = alone[0]  # painted once, to stand beside every step
    yield [
        Stage(one.name, source_only.regions + one.regions, source_only.accuracies + one.accuracies)
        for one in alone
    ]


def _classic_stages(problem: Problem, method: str) -> Iterator[list[Stage]]:
    predictors = playground.beside_baseline(method, problem.data, problem.held, problem.seed)
    yield [_stage(problem, method_label(method), *predictors)]


def _train_mixed(split: Split, seed: int) -> Iterator[Models | None]:
    """None after each epoch, since only the finished pair is shown."""
    for models in train(split, Recipe.usual("latent-mixed", split, seed)):  # noqa: B007
        yield None
    yield models


@shared
def _label_stages(problem: Problem, models: Models) -> list[Stage]:
    """Both sides get the same labels, and are scored on the points whose labels neither gets."""
    data, found = problem.data, []
    aside = few_labels.set_aside(data, problem.held, MOST_LABELS, problem.seed)
    for count in range(len(aside) + 1):
        predictors = (
            few_labels.predictor_with_labels(model, data, problem.held, aside[:count])
            for model in (models.baseline, models.latent)
        )
        name = counted(count, "held-out label")
        stage = _stage(problem, name, *predictors, unscored=aside.tolist())
        found.append(replace(stage, shown=tuple(aside[:count].tolist())))
    return found
