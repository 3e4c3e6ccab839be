"""Whether domain vectors do harm on the ten real tables, over several seeds."""

from collections.abc import Iterator

import numpy as np

from benchmarks.measure import DATA, Row
from zsda_core import DomainDataset
from zsda_core.experiments.outcomes import Outcome
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.workers import run_trials
from zsda_core.metrics import METRICS, Metric, default_metric
from zsda_core.reproduce.benchmark_data import load_source
from zsda_core.reproduce.real_tables import CLASSES, NUMBERS, splits_of

SEEDS = range(3)
MOST_POINTS, MOST_PER_CENT = 2, 5


def metric_of(data: DomainDataset) -> Metric:
    """Mines are so rare that any model has a high accuracy."""
    return METRICS["auroc"] if data.name == "landmine" else default_metric(data.task)


def domain_losses(trial: Trial) -> Outcome:
    found, metric = trial.run(), metric_of(trial.data)
    each = [found.within(name).score_by(metric.name) for name in trial.split.targets]
    return {"losses": [metric.loss(score) for score in each]}


def scores(method: str, data: DomainDataset) -> np.ndarray:
    """One for each seed, from the mean loss of the held-out domains."""
    trials = [Trial.of(method, split, seed) for seed in SEEDS for split in splits_of(data)]
    losses: dict[int, list[float]] = {seed: [] for seed in SEEDS}
    for trial, outcome in run_trials(domain_losses, trials, jobs=-1):
        losses[trial.seed] += outcome["losses"]
    means = np.array([metric_of(data).from_loss(np.mean(each)) for each in losses.values()])
    return 100 * means if data.task == "classification" else means


def rows() -> Iterator[Row]:
    for name in (*CLASSES, "landmine", *NUMBERS):
        data = load_source(f"table-{name}", DATA)
        latent, baseline = scores("latent", data), scores("baseline", data)
        if data.task == "classification":
            gains, unit, most = latent - baseline, " points", MOST_POINTS
        else:
            gains, unit, most = 100 * (baseline - latent) / baseline.mean(), "%", MOST_PER_CENT
        yield Row(
            f"{name}: {metric_of(data).label} of latent, over {len(SEEDS)} seeds",
            f"{latent.mean():,.2f}",
            f"baseline, {baseline.mean():,.2f}",
            f"gains {gains.mean():+.1f}{unit} ({gains.min():+.1f} to {gains.max():+.1f})",
            f"loses less than {most}{unit}",
            gains.mean() > -most,
        )
