from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import recall_score

from zsda_core import DomainDataset, load_dataset
from zsda_core.experiments.known_classes import random_known_classes, split_target
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.zero_shot import run_zero_shot


@pytest.fixture(scope="module")
def digits():
    return load_dataset("digit-sources")


def test_each_class_is_halved_and_only_known_ones_are_labelled(digits):
    result = run_zero_shot("slpp-known", digits, "uci", known=[1, "7"])
    sizes = np.bincount(digits.y[digits.rows("uci")])
    assert result.known.tolist() == [1, 7]
    assert_array_equal(np.bincount(digits.y[result.test_rows]), (sizes + 1) // 2)
    assert_array_equal(digits.y[result.labelled_rows].size, (sizes[[1, 7]] // 2).sum())
    assert set(digits.y[result.labelled_rows]) == {1, 7}
    assert not set(result.labelled_rows) & set(result.test_rows)
    assert_array_equal(run_zero_shot("1nn", digits, "uci", seed=3).test_rows, result.test_rows)


def test_scores_are_means_over_classes(digits):
    result = run_zero_shot("lda", digits, "uci", known=[0, 1, 2])
    recall = recall_score(digits.y[result.test_rows], result.predicted, average=None)
    known, unseen = recall[:3].mean(), recall[3:].mean()
    assert (result.known_accuracy, result.unseen_accuracy) == pytest.approx((known, unseen))
    assert result.harmonic_mean == pytest.approx(2 / (1 / known + 1 / unseen))
    assert np.isnan(run_zero_shot("lda", digits, "uci", known=[]).harmonic_mean)


def test_no_other_target_row_shapes_the_model(digits):
    result = run_zero_shot("slpp-known", digits, "uci", preprocessing="standardise")
    X = digits.X.copy()
    X[np.setdiff1d(digits.rows("uci"), result.labelled_rows)] += 5
    other = DomainDataset(pd.DataFrame(X).add_prefix("pixel"), digits.y, digits.domain)
    again = run_zero_shot("slpp-known", other, "uci", preprocessing="standardise")
    assert_array_equal(again.model.class_means_, result.model.class_means_)


def test_unlabelled_rows_and_classes_without_a_source_are_left_out():
    y = ["a", "b", "a", "a", "b", "c", "c", ""]
    data = DomainDataset(np.eye(8), y, ["source"] * 2 + ["target"] * 6)
    assert sorted(np.concatenate(split_target(data, "target"))) == [2, 3, 4]


def two_sites(y, groups):
    X = np.random.default_rng(0).normal(size=(2 * len(y), 3))
    domain = np.repeat(["source", "target"], len(y))
    return DomainDataset(X, np.tile(y, 2), domain, groups=np.char.add(domain, np.tile(groups, 2)))


@pytest.mark.parametrize("y", [np.tile([0, 1, 2], 12), np.repeat([0, 1, 2], 12)])
def test_no_patient_is_both_learned_from_and_scored(y):
    data = two_sites(y, np.repeat(list("abcdefghijkl"), 3))
    result = run_zero_shot("1nn", data, "target", known=[0, 1, 2])
    assert not set(data.groups[result.labelled_rows]) & set(data.groups[result.test_rows])
    assert np.bincount(data.y[result.test_rows]).tolist() == [6, 6, 6]


def test_a_stored_trial_that_split_patients_is_not_reused():
    data = two_sites(np.tile([0, 1], 4), list("aabbccdd"))
    assert "halves" in Trial.of("1nn", Split.of(data, "target")).identity
    assert "halves" not in Trial.of("1nn", Split.of(replace(data, groups=None), "target")).identity


def test_a_target_of_one_patient_is_halved_by_rows():
    data = two_sites(np.tile([0, 1], 4), ["a"] * 8)
    training, test = split_target(data, "target")
    assert sorted(data.y[training]) == sorted(data.y[test]) == [0, 0, 1, 1]


@pytest.mark.parametrize(("n_classes", "n_known"), [(65, 35), (31, 17), (2, 1)])
def test_the_papers_share_of_classes_is_known(n_classes, n_known):
    data = DomainDataset(np.eye(n_classes), np.arange(n_classes), ["one"] * n_classes)
    splits = [tuple(random_known_classes(data, seed=seed)) for seed in (0, 0, 1, 2, 3)]
    assert {len(set(split)) for split in splits} == {n_known}
    assert splits[0] == splits[1] and len(set(splits)) > 1


def test_bad_requests_are_explained(digits):
    with pytest.raises(ValueError, match="capls does not learn from target labels"):
        run_zero_shot("capls", digits, "uci")
    with pytest.raises(ValueError, match="no class 11"):
        run_zero_shot("1nn", digits, "uci", known=[11])
    with pytest.raises(ValueError, match="needs a target domain"):
        run_zero_shot("1nn", digits, None)
    with pytest.raises(ValueError, match="between 0 and 10"):
        random_known_classes(digits, 11)
    curves = load_dataset("drifting-curves")
    with pytest.raises(ValueError, match="needs classes"):
        run_zero_shot("1nn", curves, curves.domain_names[0])


def test_algorithm_1_leads_on_office31(test_data):
    data = load_dataset(test_data / "office-features" / "office31-resnet50.npz")

    def harmonic_mean(method, seed):
        return run_zero_shot(method, data, "webcam", "amazon", seed=seed).harmonic_mean

    ours = [harmonic_mean("slpp-known", seed) for seed in range(5)]
    assert np.mean(ours) >= 0.84
    assert ours[0] > max(harmonic_mean(method, 0) for method in ("1nn", "mr", "bidilel"))


def test_a_class_that_only_the_target_has_is_never_drawn_as_known(digits):
    rows = (digits.domain == "uci") | (digits.y < 4)
    data = DomainDataset(digits.X[rows], digits.y[rows], digits.domain[rows])
    known = run_zero_shot("1nn", data, "uci", seed=2).known
    assert len(known) == 2 and known.max() < 4
