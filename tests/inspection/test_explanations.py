"""The ranking of attributes by how well z predicts them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from zsda_core.inspection.explanations import rank, sentences


def ranked(z, rival=None, **attributes):
    names = [f"d{i:03}" for i in range(len(z))]
    values = {name: pd.Series(list(each), names) for name, each in attributes.items()}
    means = None if rival is None else pd.DataFrame(rival, names)
    return {each.name: each for each in rank(pd.DataFrame(z, names), values, means)}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_scores_are_those_of_leaving_each_domain_out(rng):
    z = rng.normal(size=(40, 2))
    number, side = z @ [1, 2] + rng.normal(size=40), z[:, 0] + rng.normal(0, 0.3, 40) > 0
    found = ranked(z, number=number, side=side)
    guesses = cross_val_predict(LinearRegression(), z, number, cv=LeaveOneOut())
    votes = cross_val_score(KNeighborsClassifier(5), z, side, cv=LeaveOneOut())
    assert found["number"].score == pytest.approx(r2_score(number, guesses))
    assert found["side"].score == pytest.approx(votes.mean())
    assert found["side"].chance == pytest.approx(0.5, abs=0.06)
    assert {each.verdict for each in found.values()} == {"explains"}


def test_the_order_is_by_the_way_from_chance_and_not_by_the_score(rng):
    z = rng.normal(size=(60, 2))
    found = ranked(z, rare=np.arange(60) < 3, weak=z[:, 0] + rng.normal(size=60))
    assert list(found) == ["weak", "rare"] and found["rare"].score > found["weak"].score


@pytest.mark.slow
@pytest.mark.parametrize(("n_domains", "n_attributes"), [(6, 1), (29, 1), (12, 8)])
def test_shuffled_attributes_seldom_explain_even_when_many_are_tried(rng, n_domains, n_attributes):
    alarms = 0
    for trial in range(80):
        z = rng.normal(size=(n_domains, 2))
        kinds = z[:, 0], np.where(z[:, 0] > 0, "yes", "no")
        decoys = {f"a{i}": rng.permutation(kinds[(trial + i) % 2]) for i in range(n_attributes)}
        alarms += any(each.verdict == "explains" for each in ranked(z, **decoys).values())
    assert alarms <= 4


def test_a_true_attribute_stands_out_among_many(rng):
    z = rng.normal(size=(30, 2))
    decoys = {f"a{i}": rng.normal(size=30) for i in range(60)}
    first, second, *_ = ranked(z, **decoys, true=z[:, 1]).values()
    assert (first.name, first.verdict, second.verdict) == ("true", "explains", "chance")


def test_the_words_say_whether_the_rival_does_as_well(rng):
    z = rng.normal(size=(30, 2))
    for means, does_as_well in ((z @ rng.normal(size=(2, 5)), True), (rng.random((30, 5)), False)):
        (said,) = sentences(list(ranked(z, means, height=z[:, 0]).values()))
        assert ("as well" in said) == does_as_well


def test_few_domains_and_attributes_with_no_pattern_are_named_as_such(rng):
    z = np.array([[0.0], [1], [2], [7], [8], [9]])
    gaps = [1, None, np.inf, np.nan, 2, 3]
    found = ranked(z, side="aaabbb", gaps=gaps, same="aaaaaa", name="abcdef")
    assert (found["side"].score, found["gaps"].score, found["gaps"].domains) == (1, None, 3)
    assert sentences(list(found.values())) == [
        "Too few domains to tell: side, gaps.",
        "The same for all domains, or a name for each: same, name.",
    ]


def test_a_map_that_is_one_point_explains_nothing():
    found = ranked(np.ones((20, 2)), np.ones((20, 3)), order=range(20), half=np.arange(20) < 10)
    assert {each.verdict for each in found.values()} == {"chance"}
