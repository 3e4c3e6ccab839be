"""A method that fails in any way stands aside, and the others are still ranked."""

import os

import numpy as np
import pytest
from sklearn.base import BaseEstimator, RegressorMixin

from tests.experiments.advice.tables import levels, quick
from zsda_core import register_method
from zsda_core.experiments.advice.contest import Contest, score_fold
from zsda_core.experiments.advice.standings import Standings
from zsda_core.experiments.split import Split

DATA = levels([0, 0, 0])


class Faulty(RegressorMixin, BaseEstimator):
    """It knows the true rule, and so would win."""

    def __init__(self, fault=""):
        self.fault = fault

    def fit(self, X, y):
        if self.fault == "dies":
            os._exit(1)
        if self.fault == "last" and len(X) == len(DATA.X):
            raise KeyError("too many rows")
        if error := {"raises": ZeroDivisionError, "memory": MemoryError}.get(self.fault):
            raise error("oops")
        return self

    def predict(self, X):
        return np.where((X[:, 0] > 1) & (self.fault == "nan"), np.nan, X[:, 0])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("raises", "ZeroDivisionError: oops"), ("memory", "out of memory"), ("nan", "It gave NaN")],
)
def test_its_cause_is_given(fault, cause):
    register_method("faulty", Faulty(fault))
    standings = Standings(Contest(Split.of(DATA), methods=["faulty", "constant"]))
    for trial in standings.waiting():
        standings.add(trial, score_fold(trial))
    assert standings.ranking().order == ["constant"] and cause in standings.aside["faulty"]


@pytest.mark.slow
def test_a_dead_worker_and_a_failed_refit_leave_the_next_best():
    register_method("dies", Faulty("dies"))
    register_method("last", Faulty("last"))
    advice = quick(levels([0, 0], n_rows=90), methods=["constant", "dies", "last"])
    assert advice.chosen == ["constant"] and "process" in advice.aside["dies"]
    assert "failed on all the sources. It raised KeyError" in advice.aside["last"]


def test_the_time_left_follows_what_the_fits_took():
    standings = Standings(Contest(Split.of(DATA), methods=["linear", "latent"]))
    assert standings.seconds_left() is None
    for trial in standings.waiting(["linear"]):
        standings.add(trial, score_fold(trial) | {"seconds": 1})
    assert standings.seconds_left(["linear"]) == 0 and standings.seconds_left() > 3
