"""How often intervals cover the truth, and shift is found, in seeded simulations. No timing."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.measure import Row
from zsda_core import DomainDataset
from zsda_core.experiments.evaluation import Evaluation
from zsda_core.inspection.shift import shift_report

N_SIMULATIONS = 200
Maker = Callable[[int], DomainDataset]


def patients(
    seed: int,
    each: int = 8,
    n_domains: int = 2,
    shift: float = 0,
    crossed: bool = False,
    classes: bool = False,
) -> DomainDataset:
    """Patients of 5 to 30 rows, with five features that vary mostly between patients.

    The last domain's first feature is moved by ``shift`` of its standard deviations.
    """
    rng, n_units = np.random.default_rng(seed), each * n_domains
    unit = np.repeat(range(n_units), rng.integers(5, 31, n_units))
    domain, patient = unit // each, unit % each if crossed else unit
    values = 0.8 * rng.normal(size=(n_units, 6))[patient] + 0.6 * rng.normal(size=(len(unit), 6))
    X, y = values[:, :5], values[:, 1] + values[:, 5]
    X[domain == n_domains - 1, 0] += shift
    return DomainDataset(X, y > 0 if classes else y, domain, groups=patient)


def events(seed: int, sizes: tuple[int, ...], shares: tuple[float, ...]) -> DomainDataset:
    """A rare class, with two features that show it, a skewed one and five rare categories."""
    rng, domain = np.random.default_rng(seed), np.repeat(range(len(sizes)), sizes)
    y = rng.random(len(domain)) < np.resize(shares, len(sizes))[domain]
    signs = rng.normal(size=(len(y), 2)) + y[:, None]
    X = np.column_stack([signs, rng.lognormal(size=len(y)), rng.random((len(y), 5)) < 0.02])
    return DomainDataset(X, y, domain)


NO_SHIFT: dict[str, Maker] = {
    "2 domains of 8 groups": patients,
    "6 domains of 4 groups, classes": partial(patients, each=4, n_domains=6, classes=True),
    "15 groups that cross 3 domains": partial(patients, each=15, n_domains=3, crossed=True),
    "a class of 2%, in 30 to 600 rows": partial(events, sizes=(30, 60, 300, 600), shares=(0.02,)),
    "8 domains of 12 to 40 rows": partial(events, sizes=(12, 15, 20, 40) * 2, shares=(0.2,)),
}


def found(make: Maker, n_simulations: int, kind: str | None = None) -> float:
    """The share of reports that find this kind of shift, or any."""
    reports = (shift_report(make(seed)).kinds for seed in range(n_simulations))
    return float(np.mean([bool(kinds[kind]) if kind else any(kinds.values()) for kinds in reports]))


def answers(seed: int, task: str, n_patients: int = 15) -> Evaluation:
    """A model whose errors lie mostly between patients, on 20 rows of each."""
    rng, patient = np.random.default_rng(seed), np.repeat(range(n_patients), 20)
    error = rng.normal(size=n_patients)[patient] + 0.3 * rng.normal(size=len(patient))
    y = rng.integers(2, size=len(patient))
    predicted = y + error if task == "regression" else np.where(error > 0.8, 1 - y, y)
    data = DomainDataset(error[:, None], y, np.zeros_like(y), task=task, groups=patient)
    return Evaluation(None, data, np.arange(len(y)), predicted)


def coverage(task: str, metric: str, n_simulations: int) -> float:
    """How often the interval from 15 patients holds the score on 20,000."""
    truth = answers(n_simulations, task, 20_000).score_by(metric)
    intervals = (answers(seed, task).interval_by(metric) for seed in range(n_simulations))
    return float(np.mean([low <= truth <= high for low, high in intervals]))


def at_least(work: str, share: float, least: float) -> Row:
    return Row(work, f"{share:.1%}", "", "", f"at least {least:.0%}", share >= least)


def rows() -> Iterator[Row]:
    for task, metrics in {
        "regression": ("rmse", "mae"),
        "classification": ("accuracy", "balanced_accuracy"),
    }.items():
        for metric in metrics:
            share = coverage(task, metric, N_SIMULATIONS)
            yield at_least(f"95% intervals for {metric} that cover, with 15 groups", share, 0.88)
    false = {case: found(make, N_SIMULATIONS) for case, make in NO_SHIFT.items()}
    cases = "; ".join(f"{case}: {share:.1%}" for case, share in false.items())
    share = np.mean(list(false.values()))
    yield Row("Findings with no shift", f"{share:.1%}", cases, "", "at most 1%", share <= 0.01)
    share = found(partial(patients, shift=3), N_SIMULATIONS, "covariate")
    yield at_least("Three standard deviations found, with 8 groups a domain", share, 0.8)
    share = found(partial(events, sizes=(3000, 3000), shares=(0.008, 0.025)), 50, "label")
    yield at_least("A class from 0.8% to 2.5% found, in 6,000 rows", share, 0.8)
