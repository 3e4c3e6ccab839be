"""Reading a map: its time for many domains, its explanations, and its marks of unusual domains."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.measure import DATA, Row, best_time
from zsda_core import DomainDataset, fit_method, load_dataset
from zsda_core.experiments.advice.novelty import unlike_domains
from zsda_core.experiments.split import Split
from zsda_core.figures.domain_map import map_figure, map_of
from zsda_core.inspection.explanations import EXPLAINS
from zsda_core.inspection.map_reading import MapReading

ROWS, MOST_RATIO = 50, 12
TABLES = ("heart", "gas", "smartwatch", "vowels", "parkinsons", "school")
FACTORS = (1000, 0.001, 10, 0.1, 2.54)
TRIES = 100


def seconds(n_domains: int) -> float:
    """A quarter of the domains are new. Two attributes are true, and ten are noise."""
    rng = np.random.default_rng(0)
    centres, domain = rng.normal(size=(n_domains, 10)), np.repeat(range(n_domains), ROWS)
    X = centres[domain] + rng.normal(size=(len(domain), 10))
    data = DomainDataset(X, X[:, 0] > centres[domain, 0], domain)
    facts = [centres[:, 0], np.where(centres[:, 0] > 0, "east", "west")]
    facts += [rng.permutation(facts[i % 2]) for i in range(10)]
    data.attributes = {
        f"attribute {i}": dict(zip(data.domain_names, values, strict=True))
        for i, values in enumerate(facts)
    }
    model = fit_method("latent", data, data.domain_names[::4], max_epochs=20)

    def read_the_map() -> None:
        reading = MapReading.of(model, data)
        reading.as_dict()
        map_figure(map_of(reading)).to_json()

    return best_time(read_the_map)


def explanations(data: DomainDataset, attribute: str) -> Iterator[Row]:
    reading = MapReading.of(fit_method("latent", data), data)
    rng, true = np.random.default_rng(0), data.attributes[attribute]

    def decoys(count: int) -> dict[str, dict[str, object]]:
        shuffles = (rng.permutation(list(true.values())).tolist() for _ in range(count))
        return {f"decoy {i}": dict(zip(true, v, strict=True)) for i, v in enumerate(shuffles)}

    first, second, *_ = replace(reading, attributes=decoys(10) | {attribute: true}).ranking
    yield Row(
        f"First of {attribute} and ten shuffles of it",
        f"{first.name}, {first.score:.1%} (chance {first.chance:.1%}, rival {first.rival:.1%})",
        f"{second.name}, {second.score:.1%}",
        "",
        f"{attribute} first",
        first.name == attribute and first.verdict == EXPLAINS,
    )
    for count in (1, 10):
        tries = (replace(reading, attributes=decoys(count)) for _ in range(TRIES))
        alarms = sum(each.best_attribute is not None for each in tries)
        work = f"Any of {count} shuffles of {attribute} is called an explanation"
        yield Row(work, f"{alarms} of {TRIES}", "", "", "at most 5%", alarms <= 0.05 * TRIES)


def marks(data: DomainDataset) -> np.ndarray:
    """For each held-out domain: whether it is marked as it is, and with each of ``FACTORS``."""
    rng, found = np.random.default_rng(0), []
    is_measured = np.array([len(np.unique(column)) > 2 for column in data.X.T])
    for fold in Split.of(data).folds(4):
        model = fit_method("latent", data, fold.targets, max_epochs=60)
        for target in fold.targets:
            rows, line = data.rows(target), []
            column = rng.choice(np.flatnonzero(is_measured & data.X[rows].any(axis=0)))
            for factor in (1, *FACTORS):
                X = data.X[rows].astype(float)
                X[:, column] *= factor
                changed = DomainDataset(X, data.y[rows], data.domain[rows])
                line.append(bool(unlike_domains(model, changed, [target])))
            found.append(line)
    return np.array(found)


def unlike_rows(landmine: DomainDataset) -> Iterator[Row]:
    found = {name: marks(real_table(name)) for name in TABLES} | {"landmine": marks(landmine)}
    for i, factor in enumerate((1, *FACTORS)):
        share = np.vstack(list(found.values()))[:, i].mean()
        each = ", ".join(f"{name} {m[:, i].sum()} of {len(m)}" for name, m in found.items())
        work = f"Held-out domains marked unlike, one column times {factor}"
        bound, met = ("at most 10%", share <= 0.1) if factor == 1 else ("90%", share >= 0.9)
        if factor == FACTORS[-1]:  # no more than real domains differ by, in many columns
            bound, met = "reported only", True
        yield Row(work, f"{share:.1%}", each, "", bound, met)


def real_table(name: str) -> DomainDataset:
    with np.load(DATA / "real-tables" / f"{name}.npz") as stored:
        task = "regression" if name in ("parkinsons", "school") else "classification"
        return DomainDataset(stored["X"], stored["y"], stored["domain"], task=task)


def rows() -> Iterator[Row]:
    few, many = seconds(50), seconds(500)
    yield Row(
        "The map and its ranking of 12 attributes, 500 domains",
        f"{many:.3g} s",
        f"50 domains, {few:.3g} s",
        f"{many / few:.3g} ×",
        f"at most {MOST_RATIO} ×",
        many / few <= MOST_RATIO,
    )
    landmine = load_dataset(
        DATA / "new-sites" / "landmine", label_column="mine", domain_column="field"
    )
    yield from explanations(landmine, "terrain")
    yield from explanations(load_dataset("vowels"), "voice")
    yield from unlike_rows(landmine)
