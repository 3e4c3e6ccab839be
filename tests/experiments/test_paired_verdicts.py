import numpy as np
import pytest
from scipy import stats

from zsda_core.experiments.paired_verdicts import gap, verdicts
from zsda_core.metrics import ACCURACY, RMSE


def wrong(count):
    return (np.arange(120) < count).astype(float)


def test_two_rows_in_120_are_too_close_to_call_and_twenty_are_not():
    lead, close, behind, _ = verdicts({"B": wrong(12), "A": wrong(10), "C": wrong(30)}, ACCURACY)
    assert lead.startswith("A does best")
    assert close.startswith("Too close to call: B, by 1.7 points")
    assert behind.startswith("Behind: C, by 16.7 points")


def test_the_interval_is_that_of_a_paired_t_test():
    expected = stats.ttest_rel(wrong(30), wrong(10)).confidence_interval()
    assert gap(wrong(30), wrong(10), ACCURACY)[1:] == pytest.approx(100 * np.array(expected))


def test_a_regression_gap_is_in_rmse():
    assert gap(np.full(9, 16.0), np.full(9, 9.0), RMSE) == pytest.approx((1, 1, 1))


def test_a_gap_from_two_patients_in_twelve_is_too_close_to_call_and_one_in_all_is_not():
    patient = np.repeat(range(12), 10)
    _, close, over = verdicts({"A": wrong(10), "C": wrong(30)}, ACCURACY, patient)
    assert close.startswith("Too close to call: C, by 16.7 points") and "their 12 groups" in over
    in_each = (np.arange(120) % 10 < 2 + patient % 2).astype(float)
    assert verdicts({"A": wrong(0), "C": in_each}, ACCURACY, patient)[1].startswith("Behind: C")


def test_one_patient_decides_nothing():
    _, doubt = verdicts({"A": wrong(10), "C": wrong(90)}, ACCURACY, np.zeros(120))
    assert "cannot be known" in doubt
