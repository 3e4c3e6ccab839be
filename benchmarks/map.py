"""The map and its ranking for 500 domains, beside the same for 50."""

from collections.abc import Iterator

import numpy as np

from benchmarks.measure import Row, best_time
from zsda_core import DomainDataset, fit_method
from zsda_core.figures.domain_map import map_figure, map_of
from zsda_core.inspection.map_reading import MapReading

ROWS, MOST_RATIO = 50, 12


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
