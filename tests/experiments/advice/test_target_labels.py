import numpy as np
import pandas as pd
import pytest

from tests.experiments.advice.tables import levels, quick, said, sites, with_labels
from zsda_core import DomainDataset, evaluate, load_model, save_model
from zsda_core.experiments.advice.ranking import Ranking
from zsda_core.experiments.later_rows import prediction_warnings

OFFSETS = [0, 4, -4, 8, -8, 2, -2, 6]
DATA = levels(OFFSETS)


def error_at(advice, domain, data=DATA):
    rows = advice.predictions[advice.predictions["domain"] == domain]
    return np.sqrt(np.mean((rows["predicted"] - data.y[data.rows(domain)]) ** 2))


def test_five_labels_find_the_offset_and_are_not_scored():
    few = with_labels(DATA, {"7": 5})
    advice, without = quick(few), quick(few, use_labels=False)
    assert error_at(advice, "7") < 0.7 and error_at(without, "7") > 5
    assert advice.expected.high < 1 and advice.evaluation.score is None
    assert "uses 5 labels of 7" in said(advice) and "does not clearly beat" not in said(advice)
    assert "labels-mean" in advice.ranking["method"].tolist()
    assert "label" not in said(without) and without.evaluation.score > 5


def test_the_labels_values_choose_nothing():
    spoilt = DomainDataset(DATA.X, np.where(DATA.domain == "7", -DATA.y, DATA.y), DATA.domain)
    first, second = (quick(with_labels(data, {"7": 5})) for data in (DATA, spoilt))
    pd.testing.assert_frame_equal(first.ranking, second.ranking)
    assert (first.chosen, first.expected) == (second.chosen, second.expected)


def test_where_features_say_nothing_the_labels_mean_is_not_beaten():
    data = levels(OFFSETS, slope=0)
    advice = quick(with_labels(data, {"7": 5}))
    assert advice.chosen == ["labels-mean"] and "better than the labels alone" in said(advice)
    np.testing.assert_allclose(advice.predictions["predicted"], data.y[data.rows("7")][:5].mean())


def test_a_choice_that_does_not_beat_the_labels_mean_says_so(monkeypatch):
    monkeypatch.setattr(Ranking, "chosen", ["centred"])
    assert "does not clearly beat" in said(quick(levels(OFFSETS, slope=0), "7", use_labels=5))


def test_an_offset_is_shrunk_away_where_sites_are_alike_unless_it_is_plain_to_see():
    for offset, most in [(0, 0.56), (9, 0.7)]:
        data = levels([0] * 7 + [offset])
        assert error_at(quick(with_labels(data, {"7": 5})), "7", data) < most


def test_labels_find_a_slope_only_where_sources_differ_in_it(tmp_path):
    own_slopes = np.repeat([2, -2, 1, -1, 3, -3, 0, 2], 60)
    data = DomainDataset(DATA.X + 10, DATA.y + own_slopes * DATA.X[:, 1], DATA.domain)
    advice = quick(data, "7", use_labels=8)
    assert "+ slopes" in said(advice) and advice.evaluation.score < 0.8
    save_model(advice.model, tmp_path / "model")
    assert evaluate(load_model(tmp_path / "model"), data, "7").score == advice.evaluation.score
    assert "slopes" not in quick(DATA, "7", use_labels=8).model.corrections_[0][0]


def test_on_request_some_labels_are_used_and_only_the_others_scored(tmp_path):
    advice = quick(DATA, "7", use_labels=5)
    save_model(advice.model, tmp_path / "model")
    kept = load_model(tmp_path / "model")
    for found in (advice.evaluation, evaluate(kept, DATA, "7")):
        assert len(found.row_losses) == 55 and found.score < 0.7
    assert quick(DATA, "7", use_labels=True).evaluation.score is None
    assert quick(with_labels(DATA, {"7": 31}), "7").evaluation.score > 5


def test_a_domain_with_no_labels_gets_wide_ranges_and_a_warning():
    advice = quick(with_labels(DATA, {"6": 0, "7": 5}), ["6", "7"])
    widths = (advice.predictions["high"] - advice.predictions["low"]).groupby(DATA.domain[360:])
    assert widths.mean()["7"] < 2 and widths.mean()["6"] > 10
    assert "has none of 6" in said(advice)
    assert prediction_warnings(advice.model, DATA, ["7"]) == []


def test_labels_correct_the_shares_of_classes():
    rng, site = np.random.default_rng(0), np.repeat(range(10), 100)
    y = (rng.random(1000) < np.where(site % 2, 0.9, 0.1)).astype(int)
    data = DomainDataset(rng.normal(y, 2)[:, None], y, site)
    given, without = (quick(data, "9", use_labels=n, methods=["linear"]) for n in (10, 0))
    assert given.evaluation.score > 0.8 > without.evaluation.score


def test_labels_that_harm_held_out_sources_go_unused():
    """A site's share of a class must not move the border, where each class counts alike."""
    rng, site = np.random.default_rng(0), np.repeat(range(12), 300)
    y = (rng.random(3600) < np.where(site % 2, 0.9, 0.1)).astype(int)
    data = DomainDataset(rng.normal(y, 0.7)[:, None], y, site)
    advice = quick(data, "11", use_labels=20, metric="balanced_accuracy", methods=["linear"])
    assert "20 labels went unused" in said(advice) and len(advice.evaluation.row_losses) == 300


@pytest.mark.slow
@pytest.mark.parametrize("data", [levels(OFFSETS[:6], n_rows=30), sites([0, 1, 2, 0, 1, 2], 30)])
def test_the_mixed_model_infers_its_vector_from_the_labels_and_a_file_keeps_that(data, tmp_path):
    advice = quick(data, "5", use_labels=6, methods=["latent-mixed"])
    assert "points" in advice.model.corrections_[0][0]
    save_model(advice.model, tmp_path / "model")
    found = evaluate(load_model(tmp_path / "model"), data, "5")
    assert found.score == pytest.approx(advice.evaluation.score)
