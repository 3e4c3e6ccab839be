import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from zsda_core.metrics import ACCURACY, METRICS, RMSE, default_metric, metric_for

TRUTH = np.array(["a", "a", "a", "b", "b"])
CHANCES = pd.DataFrame({"a": [0.9, 0.4, 0.7, 0.2, 0.6], "b": [0.1, 0.6, 0.3, 0.8, 0.4]})
PREDICTED = CHANCES.idxmax(axis="columns").to_numpy(str)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("accuracy", 3 / 5),
        ("balanced_accuracy", (2 / 3 + 1 / 2) / 2),
        ("auroc", 5 / 6),
        ("average_precision", (1 + 2 / 3) / 2),
        ("log_loss", -np.log([0.9, 0.4, 0.7, 0.8, 0.4]).mean()),
    ],
)
def test_scores_of_classes(name, expected):
    assert METRICS[name].score(TRUTH, PREDICTED, CHANCES) == pytest.approx(expected)


def test_scores_of_numbers():
    truth, predicted = np.array([1, 2]), np.array([4.0, 1.0])
    assert RMSE.score(truth, predicted) == pytest.approx(5**0.5)
    assert METRICS["mae"].score(truth, predicted) == 2
    assert np.isnan(RMSE.score(truth, np.array([np.nan, 1])))


def test_many_classes_are_each_set_against_the_rest():
    rng = np.random.default_rng(0)
    truth, chances = rng.integers(3, size=40), rng.dirichlet([1, 1, 1], 40)
    found = METRICS["auroc"].score(truth, chances.argmax(axis=1), pd.DataFrame(chances))
    assert found == pytest.approx(sk.roc_auc_score(truth, chances, multi_class="ovr"))


def test_there_is_no_score_without_what_it_needs():
    auroc = METRICS["auroc"]
    assert auroc.score(TRUTH, PREDICTED) is None
    assert auroc.score(TRUTH[:3], PREDICTED[:3], CHANCES[:3]) is None
    assert ACCURACY.text(ACCURACY.score(TRUTH[:0], PREDICTED[:0])) == "no labels"


def test_a_class_that_no_row_has_or_that_the_model_lacks_leaves_a_score():
    assert METRICS["log_loss"].score(TRUTH[:1], PREDICTED[:1], CHANCES[:1]) == -np.log(0.9)
    assert METRICS["auroc"].score(TRUTH, PREDICTED, CHANCES.assign(c=0)) == pytest.approx(5 / 6)
    assert METRICS["log_loss"].score(np.array(["a", "c"]), PREDICTED[:2], CHANCES[:2]) > 10


def test_classes_may_be_fractions():
    assert ACCURACY.score(np.array([0.5, 1.5]), np.array([0.5, 0.5])) == 0.5


@pytest.mark.parametrize("name", ["accuracy", "balanced_accuracy", "rmse", "mae"])
def test_a_stack_scores_as_its_rows_do(name):
    metric, rng = METRICS[name], np.random.default_rng(0)
    truth, stack = rng.integers(3, size=30), rng.integers(3, size=(4, 30))
    assert metric.score_each(truth, stack) == pytest.approx([metric.score(truth, y) for y in stack])


def test_a_stacks_accuracies_are_exact():
    stack = np.tri(200, dtype=int)
    assert ACCURACY.score_each(np.ones(200), stack).tolist() == [n / 200 for n in range(1, 201)]


def test_a_metric_must_suit_the_task():
    assert metric_for("regression") is default_metric("regression") is RMSE
    assert metric_for("regression", "mae").label == "MAE"
    with pytest.raises(ValueError, match="Choose from rmse, mae"):
        metric_for("regression", "auroc")


@pytest.mark.parametrize(
    ("score", "text"),
    [(11.014, "11"), (999.6, "1,000"), (33_770.4, "33,800"), (0.00002, "2e-05"), (3e20, "3e+20")],
)
def test_an_error_in_dollars_is_written_without_an_exponent(score, text):
    assert RMSE.text(score) == text
