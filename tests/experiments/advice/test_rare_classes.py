import numpy as np
import pytest

from tests.experiments.advice.tables import quick, said, sites
from zsda_core import DomainDataset
from zsda_core.metrics import rare_classes

RARE = sites([0] * 8, n_rows=300, share=0.05, gap=0.7)


def test_a_rare_class_is_found_by_default_and_the_advice_says_why():
    advice = quick(RARE, ["6", "7"])
    assert advice.metric.name == "balanced_accuracy"
    assert "1 is rare (5.0% of source rows), so methods are ranked by balanced" in said(advice)
    assert (advice.recall_table > 0.65).all(axis=None)
    rows, threshold = advice.predictions, advice.model.thresholds_[0, 1]
    assert f"predicts 1 above a probability of {threshold:.2g}" in said(advice)
    assert ((rows["probability_1"] > threshold) == (rows["predicted"] == 1)).all()
    assert rows["probability_1"].mean() == pytest.approx(0.05, abs=0.01)


def test_accuracy_can_be_asked_for_and_is_warned_of():
    advice = quick(RARE, "7", metric="accuracy")
    assert advice.recalls["1"] < 0.2 and "miss all of it" in said(advice)
    assert "balanced" not in said(advice)


def test_even_classes_are_not_called_rare():
    advice = quick(sites([0] * 4, share=0.1))
    assert advice.metric.name == "accuracy" and "rare" not in said(advice)


def test_one_of_many_classes_is_rare_in_proportion():
    assert rare_classes(np.repeat(range(10), [3] + [10] * 9)).empty
    assert rare_classes(np.repeat(range(10), [1] + [10] * 9)).index.tolist() == [0]


def test_a_rare_one_of_three_classes_is_found():
    y = np.where(RARE.y == 1, "rare", np.where(RARE.X[:, 1] > 0, "up", "down"))
    data = DomainDataset(RARE.X, y, RARE.domain)
    assert quick(data).recalls["rare"] > 2 * quick(data, metric="accuracy").recalls["rare"]


def test_a_threshold_does_not_flatter_noise():
    scores = [
        quick(sites([0] * 8, share=0.05, gap=0, seed=seed), methods=["linear"]).score
        for seed in range(10)
    ]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("metric", ["balanced_accuracy", "auroc", "average_precision"])
def test_a_source_with_no_rare_row_does_not_reward_missing_them(metric):
    data = DomainDataset(RARE.X, np.where(RARE.domain < "3", 0, RARE.y), RARE.domain)
    advice = quick(data, metric=metric)
    assert "The scores leave out 0, 1, 2" in said(advice) and advice.method != "constant"
    assert "leave out" not in said(quick(data, metric="log_loss"))


def test_sources_of_one_class_each_are_scored_together():
    rng, person = np.random.default_rng(0), np.repeat(range(48), 5)
    y = np.isin(person, [10, 11, 12, 13]).astype(int)
    advice = quick(DomainDataset(rng.normal(y, 0.3)[:, None], y, person))
    assert advice.method == "linear" and advice.score > 0.85
    assert advice.expected is None and "scored as one" in said(advice)
