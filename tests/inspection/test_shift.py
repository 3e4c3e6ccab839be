import numpy as np
import pytest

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
