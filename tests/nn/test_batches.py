from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zsda_core.nn.batches import Sampler
from zsda_core.nn.rows import TrainingRows, validation_mask

domain_sizes = st.lists(st.integers(1, 300), min_size=1, max_size=40)


def sources_of(sizes):
    domain = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    row_numbers = np.arange(len(domain), dtype=np.float32)[:, None]
    return TrainingRows(row_numbers, domain, domain, np.zeros(len(domain), dtype=bool))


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


def epoch_of(rows, min_updates=8, in_sets=True, seed=0):
    return list(Sampler(rows, 512, min_updates, in_sets).epoch(np.random.default_rng(seed)))


@given(domain_sizes)
def test_each_set_is_from_one_domain_and_domains_get_their_share(sizes):
    batches = epoch_of(sources_of(sizes))
    assert len(batches) >= 8
    shares = np.zeros(len(sizes))
    for batch in batches:
        n_sets, set_size = batch.y.shape
        assert n_sets * set_size <= 512
        assert set_size >= min(32, max(sizes))
        assert (batch.y == batch.domain[:, None]).all()
        assert batch.domain_size.tolist() == [sizes[d] for d in batch.domain]
        np.add.at(shares, batch.domain.numpy(), batch.share.numpy() / len(batches))
    assert (np.abs(shares - np.array(sizes) / sum(sizes)) < 1 / (n_sets * len(batches))).all()


def test_few_sources_of_unequal_size_are_all_in_every_update():
    for batch in epoch_of(sources_of([800, 400, 800, 30])):
        assert batch.domain.tolist() == [0, 1, 2, 3]
        assert batch.x.shape == (4, 128, 1)


@pytest.mark.parametrize("sizes", [[1, 7, 60, 900], [3, 20, 60, 200] * 6], ids=["few", "many"])
def test_each_kl_term_counts_once_against_all_rows(sizes):
    rows, weights = sources_of(sizes), np.zeros(len(sizes))
    batches = [batch for seed in range(600) for batch in epoch_of(rows, seed=seed)]
    for batch in batches:
        np.add.at(weights, batch.domain.numpy(), (batch.share / batch.domain_size).numpy())
    np.testing.assert_allclose(weights / len(batches), 1 / sum(sizes), rtol=0.25)


@pytest.mark.parametrize("in_sets", [True, False])
def test_an_epoch_covers_the_training_rows_and_no_others(in_sets):
    whole = sources_of([1000] * 5)
    rows = replace(whole, held_back=split(whole.domain))
    batches = epoch_of(rows, 1, in_sets)
    assert len(batches) == 8
    seen = {int(row) for batch in batches for row in batch.x.flatten()}
    assert seen == set(np.flatnonzero(~rows.held_back))
    assert all(len(batch.domain.unique()) == 5 and batch.x_target is None for batch in batches)
