"""The two models of the Playground as they form: by epochs, by steps, or label by label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments import few_labels
from zsda_core.experiments.split import Split
from zsda_core.figures import style
from zsda_core.figures.domain_map import map_sources
from zsda_core.inspection import playground
from zsda_core.metrics import ACCURACY
from zsda_core.views import cloud
from zsda_core.views.cache import key_of, shared
from zsda_core.views.phrases import method_label
from zsda_core.views.playground.settings import (
    CAPLS,
    EPOCHS,
    MOST_LABELS,
    STEPS,
    VECTORS,
    WITH_LABELS,
    PlaygroundSettings,
    Problem,
)
from zsda_core.views.running import Runner
from zsda_core.views.vectors.training import Models, Recipe, spaced_epochs, train
from zsda_core.words import counted


@dataclass(frozen=True, eq=False)
class Fitted:
    """Python's answers, without adaptation and with it, at one step or for some labels."""

    name: str
    accuracies: tuple[float, ...]
    for_browser: dict[str, Any]

    @property
    def caption(self) -> str:
        without, adapted = self.accuracies
        return f"{self.name}: {adapted:.0%} against {without:.0%}"


@dataclass(frozen=True, eq=False)
class Trained:
    """Both networks at one epoch. The browser evaluates them, wherever the held-out points go."""

    problem: Problem
    models: Models

    @property
    def name(self) -> str:
        return f"Epoch {self.models.epochs}"

    @property
    def caption(self) -> str:
        without, adapted = (m.validation_score_ for m in (self.models.baseline, self.models.latent))
        return f"{self.name}: on the sources, {adapted:.0%} with z and {without:.0%} without"

    @property
    def accuracies(self) -> tuple[float, ...]:
        data, models = self.problem.data, self.models
        rows = data.rows(self.problem.held)
        return tuple(
            ACCURACY.score(data.y[rows], model.predict(data.X[rows])) or 0.0
            for model in (models.baseline, models.latent)
        )

    @property
    def for_browser(self) -> dict[str, Any]:
        return _weights(self.problem.family, self.models)


Stage = Fitted | Trained


@shared
def _weights(family: DomainDataset, models: Models) -> dict[str, Any]:
    latent, colours = models.latent, style.domain_colours(family)
    atlas = map_sources(latent.source_domains_, latent.source_posterior_, colours)
    return cloud.weights_stage(models, atlas)


def stages_of(settings: PlaygroundSettings, run: Runner) -> Sequence[Stage]:
    problem = settings.problem
    if problem.is_blank and settings.toy != VECTORS:
        return []
    if settings.classic:
        return run("toy", "Fitting", _classic_stages, problem, settings.classic)
    if settings.toy == CAPLS:
        return run("toy", "Running CAPLS", _capls_stages, problem)
    # The held-out points never change the training, so these two train on the family alone.
    split = Split.of(problem.family, [] if problem.is_drawn else [problem.held])
    if settings.toy == WITH_LABELS:
        pair = run("toy", "Training", _train_mixed, split, problem.seed, training=True)
        assert pair is not None
        return _label_stages(problem, pair)
    kept = run("toy", "Training", _snapshots, split, problem.seed, training=True)
    return [Trained(problem, models) for models in kept]


def _stage(
    problem: Problem,
    name: str,
    *predictors: Any,
    unscored: Sequence[int] = (),
    ringed: Sequence[int] = (),
) -> Fitted:
    """``ringed`` are the rows whose labels were used. They are among the ``unscored``."""
    data, grid = problem.data, problem.canvas.grid()
    rows = data.rows(problem.held)
    answers, is_scored = [p.predict(data.X[rows]) for p in predictors], ~np.isin(rows, unscored)
    truth = data.y[rows][is_scored]
    accuracies = tuple(ACCURACY.score(truth, each[is_scored]) or 0.0 for each in answers)
    for_browser = {
        "chances": [_chances(each, grid) for each in predictors],
        "answers": answers,
        "accuracies": accuracies,
        "ringed": np.searchsorted(rows, ringed).tolist(),
    }
    return Fitted(name, accuracies, for_browser)


def _chances(predictor: Any, grid: np.ndarray) -> np.ndarray:
    return np.asarray(predictor.predict_proba(grid), dtype=np.float32)


def _snapshots(split: Split, seed: int) -> Iterator[tuple[Models, ...]]:
    """The newest weights, at more epochs early on."""
    kept: tuple[Models, ...] = ()
    for models in train(split, Recipe(seed=seed, epochs=EPOCHS)):
        if models.epochs in spaced_epochs(EPOCHS):
            newest = models.latent.latest(), models.baseline.latest()
            kept = (*kept, Models(*newest, key_of(["newest", models])))
            yield kept


def _capls_stages(problem: Problem) -> Iterator[list[Fitted]]:
    steps = playground.lifted_capls(problem.data, problem.held, STEPS, problem.seed)
    yield [_stage(problem, f"Step {i}", steps[0], step) for i, step in enumerate(steps)]


def _classic_stages(problem: Problem, method: str) -> Iterator[list[Fitted]]:
    predictors = playground.beside_baseline(method, problem.data, problem.held, problem.seed)
    yield [_stage(problem, method_label(method), *predictors)]


def _train_mixed(split: Split, seed: int) -> Iterator[Models | None]:
    """None after each epoch, since only the finished pair is shown."""
    for models in train(split, Recipe.usual("latent-mixed", split, seed)):  # noqa: B007
        yield None
    yield models


@shared
def _label_stages(problem: Problem, models: Models) -> list[Fitted]:
    """Both sides get the same labels, and are scored on the points whose labels neither gets."""
    data, found = problem.data, []
    aside = few_labels.set_aside(data, problem.held, MOST_LABELS, problem.seed)
    for count in range(len(aside) + 1):
        predictors = (
            few_labels.predictor_with_labels(model, data, problem.held, aside[:count])
            for model in (models.baseline, models.latent)
        )
        name = counted(count, "held-out label")
        unscored = aside.tolist()
        found.append(_stage(problem, name, *predictors, unscored=unscored, ringed=unscored[:count]))
    return found
