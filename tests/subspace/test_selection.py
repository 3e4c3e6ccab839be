import numpy as np
import pytest

from zsda_core.subspace.selection import select

LABELS = np.array([0, 2, 0, 0, 2, 0])
CONFIDENCE = np.array([0.5, 0.1, 0.9, 0.7, 0.2, 0.7])


@pytest.mark.parametrize(
    ("rule", "rows"),
    [("class", [2, 3, 4]), ("global", [2, 3, 5]), ("all", [0, 1, 2, 3, 4, 5]), ("none", [])],
)
def test_each_rule_halfway(rule, rows):
    assert np.flatnonzero(select(rule, LABELS, CONFIDENCE, 1, 2)).tolist() == rows


def test_the_share_is_rounded_up_in_integers():
    # In floating point, 25 * (7 / 25) is a little over 7.
    assert select("class", np.zeros(25, int), np.ones(25), 7, 25).sum() == 7
    assert select("class", LABELS, CONFIDENCE, 1, 100).sum() == 2
