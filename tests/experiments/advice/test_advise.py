"""The choice of a method, its range, and the model that is handed over."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import LinearSVC

from tests.experiments.advice.tables import levels, quick, said, sites, with_labels
from zsda_core import (
    DomainDataset,
    fit_method,
    load_dataset,
    load_model,
    register_method,
    save_model,
)
from zsda_core.experiments.advice.average import average
from zsda_core.experiments.advice.contest import Contest
from zsda_core.experiments.advice.ranking import Ranking
from zsda_core.experiments.scripts import advice_script
from zsda_core.experiments.split import Split, default_targets


def test_it_adapts_where_that_helps_and_predicts_an_unlabelled_site():
    data = sites([0, 4, -4, 8, -8, 2, 5])
    advice = quick(with_labels(data, {"6": 0}))
    assert advice.method == "centred"
    assert "Adapting helps" in advice.findings[1] and advice.warnings == []
    assert "No method is clearly better" not in said(advice)
    assert advice.ranking["score"].is_monotonic_decreasing
    accuracy = np.mean(advice.predictions["predicted"] == data.y[data.rows("6")])
    assert advice.expected.low <= accuracy <= advice.expected.high


def test_with_no_shift_the_simplest_of_the_tied_is_chosen():
    advice = quick(sites([0] * 6), "5")
    assert advice.method == "linear" and advice.chosen == ["linear"]
    assert "does not help" in advice.findings[1] and "simplest" in advice.findings[2]


def test_a_gain_at_one_site_alone_could_be_chance():
    assert "Adapting may help" in quick(sites([0, 0, 0, 0, 1])).findings[1]


def test_one_site_of_confident_errors_does_not_drag_the_border_away():
    assert quick(sites([0, 0, 0, 3, 0]), "4", methods=["linear"]).evaluation.score > 0.75


def test_the_leader_is_said_to_be_chosen_over_a_simpler_tie(monkeypatch):
    assert "the leader is chosen" not in said(quick(sites([0] * 6)))
    monkeypatch.setattr(Ranking, "chosen", ["centred"])
    assert "the leader is chosen" in said(quick(sites([0] * 6)))


def test_each_classs_recall_is_told_or_else_the_lowest():
    assert re.search(r"finds \d+% of class 0, \d+% of class 1", said(quick(sites([0] * 4))))
    data = levels([0] * 4, n_rows=100)
    advice = quick(DomainDataset(data.X, data.y.round().clip(-2, 2).astype(int), data.domain))
    lowest, hardest = advice.recalls.min(), advice.recalls.idxmin()
    assert f"finds {lowest:.0%} of class {hardest}, and no less of any other" in said(advice)


def test_features_that_say_nothing_do_not_beat_a_constant():
    advice = quick(levels([0] * 8, slope=0))
    assert advice.findings[0].startswith("No method is clearly better than a constant")
    assert "No method" not in said(quick(levels([0] * 8), methods=["constant"]))


def test_the_labels_of_a_labelled_target_play_no_part():
    data = sites([0, 1, 2, 3])
    spoilt = DomainDataset(data.X, np.where(data.domain == "3", 7 - data.y, data.y), data.domain)
    first, second = quick(data, "3"), quick(spoilt, "3")
    pd.testing.assert_frame_equal(first.ranking, second.ranking)
    assert first.predictions["predicted"].equals(second.predictions["predicted"])
    assert "3 held-out sources are too few" in first.warnings[0]


def test_one_source_gives_no_range():
    advice = quick(sites([0, 1]), "1")
    assert advice.expected is None and "One source is too few" in advice.warnings[0]
    assert set(advice.aside) == {"centred"} and len(advice.predictions) == 60


def test_one_sources_groups_stay_whole():
    data = sites([0, 1])
    grouped = DomainDataset(data.X, data.y, data.domain, groups=np.arange(120) % 10)
    for fold in Contest(Split.of(grouped, "1")).folds.splits:
        held, learned = (set(fold.data.groups[r]) for r in (fold.target_rows, fold.source_rows))
        assert held and not held & learned


def test_each_source_is_held_out_once_whatever_groups_cross_them():
    data = sites([0] * 11, 4)
    crossed = DomainDataset(data.X, data.y, data.domain, groups=np.arange(44) % 4)
    folds = Contest(Split.of(crossed, "10")).folds.splits
    assert sorted(name for fold in folds for name in fold.targets) == list("0123456789")
    assert all(sorted([*fold.targets, *fold.sources]) == list("0123456789") for fold in folds)


def test_an_average_is_cross_validated_as_itself(monkeypatch):
    monkeypatch.setattr(Ranking, "chosen", ["linear", "centred"])
    data, errors = levels([0, 1, -1, 0.5], n_rows=12), []
    for name in data.domain_names:
        both = average([fit_method(method, data, name) for method in ("linear", "centred")])
        errors.append(
            np.mean((both.predict(data.X[data.rows(name)]) - data.y[data.rows(name)]) ** 2)
        )
    advice = quick(data)
    assert advice.score == pytest.approx(np.sqrt(np.mean(errors)))
    assert f"an average, which scores {advice.score:.3g}" in said(advice)
    assert advice.expected.low < advice.score < advice.expected.high


@pytest.mark.slow
@pytest.mark.parametrize("n_sources", [4, 20])
def test_row_ranges_hold_four_rows_in_five_at_new_sites(n_sources):
    covered = []
    for seed in range(160 // n_sources):
        offsets = np.random.default_rng(seed).normal(0, 0.7, n_sources + 10)
        data = levels(offsets, n_rows=20, seed=seed)
        rows = quick(data, data.domain_names[n_sources:], methods=["linear"]).predictions
        assert (rows["low"] <= rows["predicted"]).all() and "confidence" not in rows
        covered.append(rows["label"].astype(float).between(rows["low"], rows["high"]).mean())
    assert np.mean(covered) == pytest.approx(0.8, abs=0.05)


def overconfidence(seed):
    """Each site moves the border, which a model that has seen only a few does not allow for."""
    rng, site = np.random.default_rng(seed), np.repeat(range(40), 25)
    X = rng.normal(size=(40, 30))[site] + rng.normal(0, 0.05, (1000, 30))
    X[:, 0] = rng.normal(size=1000)
    data = DomainDataset(X, (X[:, 0] + rng.normal(size=40)[site] > 0).astype(int), site)
    advice = quick(data, data.domain_names[20:], methods=["linear"])
    rows, raw = advice.predictions, advice.model.models[0].predict_proba(X[500:]).max(axis=1)
    np.testing.assert_allclose(rows["probability_0"] + rows["probability_1"], 1)
    return np.array([rows["confidence"].mean(), raw.mean()]) - advice.evaluation.score


def test_probabilities_are_calibrated_out_of_domain():
    calibrated, raw = np.mean([overconfidence(seed) for seed in range(8)], axis=0)
    assert abs(calibrated) < 0.06 < raw


@pytest.mark.parametrize("data", [sites([0, 1, 2, 3]), levels([0, 1, 2, 3])])
def test_with_no_target_it_refits_on_all_and_the_file_keeps_everything(data, tmp_path):
    table = pd.DataFrame(data.X, columns=["a", "b"]).assign(label=data.y, domain=data.domain)
    table.to_csv(tmp_path / "t.csv", index=False)
    advice = quick(load_dataset(tmp_path / "t.csv"), methods=["linear", "boosting", "coral"])
    assert advice.predictions is None and advice.aside == {}
    save_model(advice.model, tmp_path / "model")
    kept, later = load_model(tmp_path / "model"), table[:60].assign(domain="new")
    assert kept.source_domains_ == list("0123")
    assert kept.card_["metric"] == advice.metric.name
    assert kept.card_["expected"] == advice.expected._asdict()
    np.testing.assert_array_equal(kept.predict(later), advice.model.predict(later))
    np.testing.assert_equal(kept.row_uncertainty(later), advice.model.row_uncertainty(later))

    exec(advice_script(advice), names := {})
    np.testing.assert_equal(names["model"].row_uncertainty(later), kept.row_uncertainty(later))


def test_an_average_takes_numbers_and_classifiers_with_no_probabilities():
    data = sites([0, 0, 0])
    register_method("svc", LinearSVC())
    svc, constant = (fit_method(name, data, "2") for name in ("svc", "constant"))
    np.testing.assert_array_equal(average([constant, svc]).predict(data.X), svc.predict(data.X))
    numbers = levels([0, 0, 0])
    first, second = (fit_method(name, numbers, "2") for name in ("linear", "constant"))
    halfway = (first.predict(data.X) + second.predict(data.X)) / 2
    np.testing.assert_allclose(average([first, second]).predict(data.X), halfway)


def test_a_mostly_unlabelled_site_is_the_default_target():
    data = sites([0, 0, 0])
    assert default_targets(with_labels(data, {"2": 5})) == ["2"]
    assert default_targets(with_labels(data, {"2": 5}), sources=["2"]) == []
    assert default_targets(with_labels(data, {"2": 55})) == []
    assert default_targets(with_labels(data, {"1": 5, "2": 0})) == ["2"]
