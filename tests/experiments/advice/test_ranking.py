import numpy as np
import pandas as pd
import pytest

from zsda_core.experiments.advice.ranking import Ranking, expected_range, interval
from zsda_core.metrics import ACCURACY, RMSE

BEST = np.array([0.1, 0.2, 0.3, 0.2])


def ranked(gaps, gain=0.05):
    """An average's loss is its members' mean, less ``gain``."""
    losses = pd.DataFrame({name: BEST + gap for name, gap in gaps.items()})
    return Ranking(losses, ACCURACY, lambda names: losses[names].mean(axis=1) - gain)


@pytest.mark.parametrize("n_sources", [3, 20])
def test_the_range_holds_four_new_domains_in_five(n_sources):
    rng, held = np.random.default_rng(0), []
    for _ in range(300):
        new, *errors = rng.beta(4, 16, n_sources + 1)
        low, high = expected_range(ACCURACY, pd.Series(errors))
        held.append(low <= 1 - new <= high)
    assert np.mean(held) == pytest.approx(0.8, abs=0.06)


def test_one_exact_domain_does_not_blow_the_range_up():
    assert expected_range(RMSE, pd.Series([0, 1, 1, 1, 1, 1])).high < 5


def test_a_period_that_is_held_out_twice_counts_once():
    losses = pd.Series(BEST)
    assert interval(ACCURACY, pd.concat([losses] * 3)) == pytest.approx(interval(ACCURACY, losses))


def test_a_simple_method_is_not_tied_if_it_loses_everywhere_or_by_much():
    gaps = {"much": [0.3, -0.1, 0, 0], "always": 0.01, "noisy": [0.06, -0.04, 0.02, 0], "best": 0}
    assert ranked(gaps).tied == ["noisy", "best"]


@pytest.mark.parametrize(
    ("gaps", "chosen"),
    [([0.01, -0.01, 0.005, 0], ["simple"]), ([0.06, -0.04, 0.02, 0], ["simple", "best"])],
)
def test_a_tie_that_could_hide_a_large_gap_chooses_all_the_tied(gaps, chosen):
    ranking = ranked({"simple": gaps, "best": 0})
    assert ranking.simplest == "simple" and ranking.chosen == chosen


@pytest.mark.parametrize(
    ("gaps", "chosen"),
    [
        ([0.04, 0.04, 0.03, 0.05], ["best"]),
        ([0.15, -0.08, 0.09, 0], ["best", "rival"]),
        ([0.3, -0.1, 0.1, 0], ["best"]),
    ],
)
def test_the_leader_stands_alone_unless_a_near_rival_could_be_better(gaps, chosen):
    ranking = ranked({"best": 0, "rival": gaps})
    assert ranking.tied == ["best"] and ranking.chosen == chosen


def test_an_average_sheds_the_members_that_hold_it_back():
    gaps = {"best": 0, "near": [0.1, -0.1, 0.02, 0], "far": [0.15, -0.08, 0.09, 0]}
    assert ranked(gaps).chosen == ["best", "near", "far"]
    assert ranked(gaps, gain=0).chosen == ["best", "near"]


@pytest.mark.parametrize("control", ["constant", "labels-mean"])
def test_a_control_is_averaged_only_if_nothing_beats_it(control):
    noisy = [0.1, -0.1, 0.02, 0]
    assert ranked({control: noisy, "best": 0, "other": noisy}).chosen == ["best", "other"]
    assert ranked({control: 0, "other": noisy}).chosen == [control, "other"]
