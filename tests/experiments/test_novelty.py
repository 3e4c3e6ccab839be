"""Which new domains are called unlike every source."""

from dataclasses import replace

import numpy as np
import pytest

from zsda_core import DomainDataset, fit_method
from zsda_core.experiments.advice.novelty import unlike_domains
from zsda_core.experiments.split import Split


def sites(n_sites=9, seed=0):
    """Heights, weights, a centred score and a rare yes-or-no, each a little different by site."""
    rng = np.random.default_rng(seed)
    site = np.repeat(range(n_sites), 80)
    shifted = rng.normal(size=(len(site), 3)) + rng.normal(0, 0.4, (n_sites, 3))[site]
    X = np.column_stack([shifted * [9, 12, 1] + [170, 75, 0], rng.random(len(site)) < 0.02])
    return DomainDataset(X, rng.integers(2, size=len(site)), site)


def unlike_targets(split):
    """As judged from the rows alone, by a model that has no z."""
    model = fit_method("constant", split.data, split.targets, split.sources)
    return list(unlike_domains(model, split.data, split.targets))


def changed(data, domain, column, change):
    X, rows = data.X.copy(), data.rows(domain)
    X[rows, column] = change(X[rows, column])
    return DomainDataset(X, data.y, data.domain)


@pytest.mark.parametrize("n_sites", [2, 3, 5, 20])
def test_one_more_site_of_the_same_kind_is_seldom_marked(n_sites):
    marked = [unlike_targets(Split.of(sites(n_sites, seed), "0")) for seed in range(30)]
    assert sum(map(len, marked)) <= 2


@pytest.mark.parametrize(
    ("column", "change"),
    [
        (0, lambda cm: cm / 2.54),
        (1, lambda kg: kg * 2.2),
        (1, lambda kg: kg * 0),
        (2, lambda score: score / 10),
        (2, lambda score: score * 1000),
        (3, lambda yes: yes * 100 + 1),
    ],
)
def test_a_column_in_other_units_marks_its_site_alone(column, change):
    assert unlike_targets(Split.of(changed(sites(), "0", column, change), ["0", "1"])) == ["0"]


def test_a_source_with_a_dead_column_does_not_hide_another_sites_units():
    data = changed(changed(sites(4), "3", 1, lambda kg: kg * 0), "0", 0, lambda cm: cm / 100)
    assert unlike_targets(Split.of(data, "0")) == ["0"]


def test_real_domains_pass_and_other_units_do_not(test_data):
    real, rescaled = [], []
    for name in ("heart", "gas", "smartwatch", "parkinsons"):
        with np.load(test_data / "real-tables" / f"{name}.npz") as stored:
            data = DomainDataset(stored["X"], stored["y"], stored["domain"])
        for fold in Split.of(data).folds(4):
            marked = unlike_targets(fold)
            real += [target in marked for target in fold.targets]
            broken = changed(data, fold.targets[0], 0, lambda values: values * 1000)
            found = unlike_targets(Split(broken, fold.targets[:1], fold.sources))
            rescaled.append(bool(found))
    assert np.mean(real) <= 0.1 and np.mean(rescaled) >= 0.9


def test_a_vector_far_from_the_sources_marks_a_domain_unless_theirs_came_from_labels():
    data = sites(5)
    for method, marked in (("latent", ["0"]), ("latent-mixed", [])):
        model = fit_method(method, data, "0", max_epochs=2)
        assert unlike_domains(model, data, ["0", "1"]) == {}
        sources = model.source_posterior_
        model.source_posterior_ = replace(sources, mean=sources.mean + 100)
        assert list(unlike_domains(model, data, ["0", "1"])) == marked
