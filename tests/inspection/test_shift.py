import json
from functools import partial

import numpy as np
import pytest

from benchmarks.verdicts import NO_SHIFT, events, found, patients
from zsda_core import DomainDataset, load_dataset
from zsda_core.datasets.synthetic import shifted_family
from zsda_core.inspection.shift import shift_report


def sites(n_domains=4, n_rows=150, n_features=4, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_domains * n_rows, n_features))
    return X, np.repeat(range(n_domains), n_rows), rng


@pytest.mark.parametrize("size", [(2, 40, 3), (3, 300, 2), (5, 80, 60), (30, 20, 4)])
@pytest.mark.parametrize("numbers", [False, True])
def test_one_distribution_shows_nothing(size, numbers):
    X, site, rng = sites(*size)
    signal = X[:, 0] + rng.normal(0, 0.5, len(X))
    report = shift_report(DomainDataset(X, signal if numbers else signal > 0, site))
    assert report.kinds == {"covariate": False, "label": False, "concept": False}
    assert report.features.empty and report.notes == []


def test_moved_rows_under_one_curved_rule_are_covariate_shift_alone():
    X, site, _ = sites()
    X[:, 2] += 1.5 * site
    report = shift_report(DomainDataset(X, np.sin(2 * X[:, 0]) + X[:, 1] > 0, site))
    assert report.kinds == {"covariate": True, "label": False, "concept": False}
    assert report.features["feature"].tolist() == ["feature 3"]
    auc = report.covariate.auc
    assert auc.loc["0", "3"] > 0.98 > auc.loc["0", "1"] > 0.75
    assert list(auc.index) in (["0", "1", "2", "3"], ["3", "2", "1", "0"])


def test_a_changed_spread_is_found():
    X, site, _ = sites(2)
    X[site == 1, 0] *= 3
    report = shift_report(DomainDataset(X, X[:, 1] > 0, site))
    assert report.covariate.found and report.features["column"].tolist() == [0]


def test_class_shares_and_the_rule_are_told_apart():
    shares = shift_report(shifted_family("blobs", "class balance", 1, 0.4, 4)).kinds
    assert shares["label"] and not shares["concept"]
    rule = shift_report(shifted_family("blobs", "label rule", 1, 0.1, 4)).kinds
    assert rule == {"covariate": False, "label": False, "concept": True}


def test_a_dead_column_is_named_but_not_a_rare_category_or_a_fact_about_sites():
    X, site, _ = sites()
    X[site == 2, 0] = 0
    X[:, 1] = np.arange(len(X)) % 200 == 0
    X[:, 2] = site
    data = DomainDataset(X, X[:, 3] > 0, site, feature_names=["chol", "rare", "beds", "age"])
    report = shift_report(data)
    assert report.dead == [("chol", "2", 0, 150)]
    assert "chol is 0 in all 150 rows of 2" in report.notes[0]


def test_what_needs_labels_is_unknown_without_them():
    X, site, _ = sites(2)
    report = shift_report(DomainDataset(X, X[:, 0] > 0, site, labelled=site == 0))
    assert report.kinds == {"covariate": False, "label": None, "concept": None}
    assert "differs in 1 cannot be known" in report.notes[0]


def test_patients_with_many_rows_do_not_pass_for_shift():
    X, site, rng = sites(2, 30)
    X, site, patient = (np.repeat(each, 10, axis=0) for each in (X, site, np.arange(60)))
    data = DomainDataset(X + rng.normal(0, 0.05, X.shape), X[:, 0] > 0, site, groups=patient)
    assert not any(shift_report(data).kinds.values())


def test_one_domain_is_refused():
    X, site, _ = sites(1)
    with pytest.raises(ValueError, match="two domains"):
        shift_report(DomainDataset(X, X[:, 0] > 0, site))


def test_small_domains_show_a_rule_that_moves_with_their_rows():
    assert shift_report(load_dataset("vowels")).kinds["concept"]


@pytest.mark.slow
@pytest.mark.parametrize("case", NO_SHIFT)
def test_groups_rare_classes_and_small_domains_raise_no_alarm(case):
    assert found(NO_SHIFT[case], 8) == 0


@pytest.mark.slow
@pytest.mark.parametrize("crossed", [False, True])
def test_three_deviations_are_found_with_eight_groups(crossed):
    assert found(partial(patients, shift=3, crossed=crossed), 15, "covariate") >= 0.8


def test_few_groups_are_said_to_show_little_and_many_are_not():
    few = shift_report(patients(0, each=8))
    assert few.kinds == {"covariate": False, "label": False, "concept": False}
    assert "Little could be seen" in few.notes[0] and "0 has 8, 1 has 8" in few.notes[0]
    assert shift_report(patients(0, each=10)).notes == []


@pytest.mark.parametrize("each, crossed", [(1, False), (1, True), (2, False), (4, False)])
@pytest.mark.parametrize("classes", [False, True])
def test_no_shift_is_not_said_of_groups_too_few_to_test(each, crossed, classes):
    report = shift_report(patients(1, each, shift=3, crossed=crossed, classes=classes))
    assert set(report.kinds.values()) == {None}
    assert all("cannot be known" in sentence for sentence in report.findings.values())


def test_a_trait_that_eight_patients_share_by_chance_is_no_dead_column():
    data = patients(0)
    data.X[:, 2] = data.groups > 12
    assert shift_report(data).dead == []


def test_long_records_at_one_site_and_short_ones_at_another_are_no_shift():
    patient = np.repeat(range(80), [1] * 20 + [30] * 60)
    X = np.random.default_rng(0).normal(size=(len(patient), 6))
    data = DomainDataset(X[:, 1:], X[:, 0], patient // 20, groups=patient)
    assert not any(shift_report(data).kinds.values())


def test_pigs_dealt_to_sites_at_random_show_no_shift(test_data):
    roles = {"label_column": "Weight", "domain_column": "site", "group_column": "Pig"}
    report = shift_report(load_dataset(test_data / "new-sites" / "pigs.csv", **roles))
    assert report.kinds == {"covariate": False, "label": False, "concept": False}


def test_a_rare_class_that_triples_is_a_label_shift():
    X, site, _ = sites(2, 3000, 2)
    y = np.where(np.arange(6000) % 3000 < np.array([24, 75])[site], "ill", "well")
    report = shift_report(DomainDataset(X, y, site))
    assert report.kinds == {"covariate": False, "label": True, "concept": False}
    assert "the share of ill runs from 0.8% in 0 to 2.5% in 1" in report.findings["label"]


def test_a_class_too_rare_to_test_is_named():
    X, site, _ = sites(2)
    y = np.where(np.arange(300) < 4, "rare", "usual")
    report = shift_report(DomainDataset(X, y, site))
    assert report.kinds == {"covariate": False, "label": None, "concept": None}
    report = shift_report(DomainDataset(X, np.where(X[:, 0] > 1, "high", y), site))
    assert report.findings["label"].endswith("Too rare to be tested: rare.")


def test_a_label_that_only_spreads_is_not_said_to_move():
    X, site, rng = sites(2)
    noise = rng.normal(size=len(X))
    spread = shift_report(DomainDataset(X, noise * (1 + 2 * site), site))
    assert "standard deviation runs" in spread.findings["label"]
    assert "mean label runs" in shift_report(DomainDataset(X, noise + site, site)).findings["label"]


@pytest.mark.slow
def test_a_rare_outcome_with_another_cause_is_concept_shift_and_one_more_common_is_not():
    X, site, rng = sites(2, 2000)
    y = np.where(site == 0, X[:, 0], X[:, 1]) + rng.normal(0, 0.5, len(X)) > 2.2
    kinds = shift_report(DomainDataset(X, y, site)).kinds
    assert kinds == {"covariate": False, "label": False, "concept": True}
    kinds = shift_report(events(0, (2000, 2000), (0.01, 0.08))).kinds
    assert kinds["label"] and kinds["concept"] is False


def test_a_class_that_a_domain_lacks_is_no_other_rule():
    X, site, rng = sites(3)
    y = (rng.random(len(X)) < 0.5) & (site > 0)
    report = shift_report(DomainDataset(X + y[:, None], y, site))
    assert report.kinds["label"] and report.kinds["concept"] is False
    assert report.findings["concept"].endswith("of some class: 0.")


def test_a_rule_cannot_be_compared_between_domains_with_no_like_rows():
    X, site, _ = sites(2)
    X[:, 0] += 20 * site
    report = shift_report(DomainDataset(X, (X[:, 1] > 0) ^ (site == 1), site))
    assert report.kinds["concept"] is None and "no like rows" in report.findings["concept"]


def test_a_few_labels_in_a_large_domain_are_all_used():
    X, site, _ = sites(2, 3000, 2)
    labelled = (site == 0) | (np.arange(6000) % 100 == 0)
    report = shift_report(DomainDataset(X, X[:, 0] + 3 * site, site, labelled=labelled))
    assert report.kinds == {"covariate": False, "label": True, "concept": True}


@pytest.mark.parametrize("labels", [[None], ["a"], [0.5], ["a", "b", None], range(90)])
def test_constant_rows_and_odd_labels_find_nothing(labels):
    site = np.repeat(range(3), 30)
    y = np.resize(np.array(labels, dtype=object), 90)
    report = shift_report(DomainDataset(np.full((90, 2), 0.1), y, site, labelled=site < 2))
    assert not any(report.kinds.values()) and "cannot be known" in report.notes[0]
    assert json.loads(json.dumps(report.as_dict(), allow_nan=False))["kinds"] == report.kinds
