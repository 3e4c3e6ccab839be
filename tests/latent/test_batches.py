import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zsda_core.latent.batches import Sampler, Sources, validation_mask

domain_sizes = st.lists(st.integers(1, 300), min_size=1, max_size=40)


def sources_of(sizes):
    domain = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    return Sources(np.empty((len(domain), 1)), domain, domain, np.zeros(len(domain), dtype=bool))


def split(domain, labels=None, groups=None, fraction=0.2):
    return validation_mask(domain, labels, groups, fraction, np.random.default_rng(0))


@given(domain_sizes)
def test_the_split_takes_a_fifth_of_each_domain_and_empties_none(sizes):
    domain = sources_of(sizes).domain
    held = np.bincount(domain, weights=split(domain))
    assert (np.abs(held - 0.2 * np.array(sizes)) < 1).all()
    assert (held < sizes).all()


def test_a_class_of_one_row_stays_in_training():
    labels = np.r_[np.arange(50), np.full(50, 50)]
    held = split(np.zeros(100, dtype=int), labels)
    assert not held[:50].any()
    assert held[50:].any()


def test_groups_stay_whole_across_domains():
    rng = np.random.default_rng(0)
    domain, groups = rng.integers(3, size=600), rng.integers(50, size=600).astype(str)
    held = split(domain, groups=groups)
    assert not set(groups[held]) & set(groups[~held])
    assert len(set(groups[held])) == 10


def test_rows_without_a_group_are_split_singly():
    assert split(np.zeros(100, dtype=int), groups=np.full(100, None)).sum() == 20


def test_a_domain_that_is_one_group_is_not_held_back():
    domain = np.repeat(np.arange(10), 5)
    assert not split(domain, groups=domain).any()


@given(domain_sizes)
def test_each_set_is_from_one_domain_and_domains_get_their_share(sizes):
    sources = sources_of(sizes)
    sampler = Sampler(sources, 512, 8, in_sets=True)
    rows, domains = sampler.epoch(np.random.default_rng(0))
    assert len(rows) >= 8
    assert rows.shape[1] <= 512
    assert sampler.set_size >= min(32, max(sizes))
    assert (sources.domain[rows].reshape(*domains.shape, -1) == domains[..., None]).all()
    share = domains.size * np.array(sizes) / sum(sizes)
    assert (np.abs(np.bincount(domains.ravel(), minlength=len(sizes)) - share) < 1).all()


def test_each_kl_term_counts_once_against_all_rows():
    sizes = np.array([1, 7, 60, 900])
    sampler, rng = Sampler(sources_of(sizes), 512, 8, in_sets=True), np.random.default_rng(0)
    domains = np.concatenate([sampler.epoch(rng)[1] for _ in range(3000)])
    weights = np.bincount(domains.ravel()) / domains.size / sizes
    np.testing.assert_allclose(weights, 1 / sizes.sum(), rtol=0.25)


@pytest.mark.parametrize("in_sets", [True, False])
def test_an_epoch_covers_the_training_rows_and_no_others(in_sets):
    whole = sources_of([1000] * 5)
    sources = Sources(whole.X, whole.y, whole.domain, split(whole.domain))
    rows, domains = Sampler(sources, 512, 1, in_sets).epoch(np.random.default_rng(0))
    assert len(rows) == 8
    assert set(rows.ravel()) == set(np.flatnonzero(~sources.held_back))
    assert all(len(set(batch)) == 5 for batch in domains)
