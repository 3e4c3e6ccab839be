import numpy as np
import pandas as pd
import pytest
from sklearn.svm import LinearSVC

from zsda_core import DomainDataset, advise, fit_method, load_dataset, register_method
from zsda_core.experiments.advice import contest
from zsda_core.experiments.advice.average import average
from zsda_core.experiments.advice.contest import Contest
from zsda_core.experiments.advice.findings import findings
from zsda_core.experiments.advice.novelty import unlike_targets
from zsda_core.experiments.advice.ranking import Ranking
from zsda_core.experiments.scripts import script_for
from zsda_core.experiments.split import Split, default_targets
from zsda_core.metrics import ACCURACY


@pytest.fixture
def cheap(monkeypatch):
    monkeypatch.setattr(contest, "listed_in", lambda _: ["constant", "linear", "centred", "coral"])


def sites(offsets, n_rows=60):
    rng = np.random.default_rng(0)
    site = np.repeat(range(len(offsets)), n_rows)
    y = rng.permutation(len(site)) % 2
    X = rng.normal(0, 0.5, (len(site), 2))
    X[:, 0] += 2 * y + np.array(offsets)[site]
    return DomainDataset(X, y, site)


def relabelled(data, y=None, labelled=None):
    return DomainDataset(data.X, data.y if y is None else y, data.domain, labelled)


def test_it_adapts_where_that_helps_and_predicts_an_unlabelled_site(cheap):
    data = sites([0, 4, -4, 8, -8, 2, 5])
    advice = advise(relabelled(data, labelled=data.domain != "6"))
    assert advice.method == "centred"
    assert "Adapting helps" in advice.findings[1] and advice.warnings == []
    assert advice.ranking["score"].is_monotonic_decreasing
    accuracy = np.mean(advice.predictions["predicted"] == data.y[data.rows("6")])
    assert advice.expected.low <= accuracy <= advice.expected.high


def test_with_no_shift_the_simplest_of_the_tied_is_chosen(cheap):
    advice = advise(sites([0] * 6), "5")
    assert advice.method == "linear" and advice.chosen == ["linear"]
    assert "does not help" in advice.findings[1] and "simplest" in advice.findings[2]


def test_target_labels_choose_nothing(cheap):
    data = sites([0, 1, 2, 3])
    spoilt = relabelled(data, np.where(data.domain == "3", 7 - data.y, data.y))
    first, second = advise(data, "3"), advise(spoilt, "3")
    pd.testing.assert_frame_equal(first.ranking, second.ranking)
    assert first.predictions["predicted"].equals(second.predictions["predicted"])
    assert "3 sources are too few" in first.warnings[0]


def test_one_source_gives_no_range(cheap):
    advice = advise(sites([0, 1]), "1")
    assert advice.expected is None and "One source is too few" in advice.warnings[0]
    assert set(advice.aside) == {"centred", "coral"} and len(advice.predictions) == 60


def test_with_no_target_it_still_ranks_and_refits(cheap):
    advice = advise(sites([0, 1, 2]))
    assert advice.predictions is None and "none is chosen" in advice.aside["coral"]
    assert advice.model.source_domains_ == ["0", "1", "2"]


def test_a_method_that_fails_on_a_fold_stands_aside(cheap):
    data = sites([0, 1, 2, 3])
    lonely = DomainDataset(data.X, data.y, np.where(np.arange(240) == 0, "x", data.domain))
    assert "at least two" in advise(lonely, "3").aside["coral"]


def test_each_source_is_held_out_once_and_no_target_is_seen():
    folds = Contest(Split.of(sites([0] * 11, 4), "10")).folds
    assert len(folds) <= 5
    assert sorted(name for fold in folds for name in fold.targets) == list("0123456789")
    assert all(len({*fold.targets, *fold.sources} - {"10"}) == 10 for fold in folds)
    assert all(len(fold.targets) + len(fold.sources) == 10 for fold in folds)


def test_only_a_far_target_is_unlike_the_sources():
    assert unlike_targets(Split.of(sites([0, 1, 2, 1.5, 12]), ["3", "4"])) == ["4"]
    assert unlike_targets(Split.of(sites([0, 0], 15), "1")) == []


@pytest.mark.parametrize("n_sources", [3, 20])
def test_the_range_holds_four_new_domains_in_five(n_sources):
    rng, held = np.random.default_rng(0), []
    for _ in range(300):
        new, *errors = rng.beta(4, 16, n_sources + 1)
        low, high = Ranking(pd.DataFrame({"a": errors}), ACCURACY).expected
        held.append(low <= 1 - new <= high)
    assert np.mean(held) == pytest.approx(0.8, abs=0.06)


def test_a_simple_method_is_not_tied_if_it_loses_everywhere_or_by_much():
    best = np.array([0.1, 0.2, 0.3, 0.2])
    gaps = {"much": [0.3, -0.1, 0, 0], "always": [0.01] * 4, "noisy": [0.06, -0.04, 0.02, 0]}
    losses = pd.DataFrame({name: best + gap for name, gap in gaps.items()} | {"best": best})
    assert Ranking(losses, ACCURACY).tied == ["noisy", "best"]


@pytest.mark.parametrize(
    ("gaps", "chosen"),
    [([0.01, -0.01, 0.005, 0], ["simple"]), ([0.06, -0.04, 0.02, 0], ["simple", "best"])],
)
def test_a_tie_that_could_hide_a_large_gap_chooses_all_the_tied(gaps, chosen):
    best = np.array([0.1, 0.2, 0.3, 0.2])
    ranking = Ranking(pd.DataFrame({"simple": best + gaps, "best": best}), ACCURACY)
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
    best = np.array([0.1, 0.2, 0.3, 0.2])
    ranking = Ranking(pd.DataFrame({"best": best, "rival": best + gaps}), ACCURACY)
    assert ranking.tied == ["best"] and ranking.chosen == chosen
    assert ranking.expected == Ranking(ranking.losses[["best"]], ACCURACY).expected


def test_an_average_with_no_tie_names_the_one_model_to_prefer():
    best = np.array([0.1, 0.2, 0.3, 0.2])
    losses = pd.DataFrame({"linear": best, "boosting": best + np.array([0.15, -0.08, 0.09, 0])})
    said = findings(Contest(Split.of(sites([0] * 5), "4")), Ranking(losses, ACCURACY))
    assert "the average of 2 methods" in said[0]
    assert said[-1].startswith("Linear model leads") and "within 5 points" in said[-1]


def test_tied_methods_are_averaged_and_the_script_repeats_that(cheap, monkeypatch, tmp_path):
    monkeypatch.setattr(Ranking, "is_clearly_close", lambda *_: False)
    made = sites([0] * 6)
    table = pd.DataFrame(made.X, columns=["a", "b"]).assign(label=made.y, domain=made.domain)
    table.to_csv(tmp_path / "t.csv", index=False)
    data = load_dataset(tmp_path / "t.csv")
    advice, X = advise(data, "5"), table.loc[data.rows("5"), ["a", "b"]]
    assert advice.method == "linear" and len(advice.chosen) > 1
    assert "the average of" in advice.findings[0] and "simplest" in advice.findings[2]
    each = [fit_method(name, data, "5").predict_proba(X) for name in advice.chosen]
    confidence = np.mean(each, axis=0).max(axis=1)
    np.testing.assert_allclose(advice.predictions["confidence"], confidence, atol=1e-5)
    exec(script_for(*advice.trials), names := {})
    np.testing.assert_allclose(names["model"].predict_proba(X).max(axis=1), confidence, atol=1e-5)


def test_an_average_takes_numbers_and_classifiers_with_no_probabilities():
    data = sites([0, 0, 0])
    register_method("svc", LinearSVC())
    svc, constant = (fit_method(name, data, "2") for name in ("svc", "constant"))
    np.testing.assert_array_equal(average([constant, svc]).predict(data.X), svc.predict(data.X))
    numbers = relabelled(data, data.X[:, 0] + 0.5)
    first, second = (fit_method(name, numbers, "2") for name in ("linear", "constant"))
    halfway = (first.predict(data.X) + second.predict(data.X)) / 2
    np.testing.assert_allclose(average([first, second]).predict(data.X), halfway)


def test_a_mostly_unlabelled_site_is_the_default_target():
    data, row = sites([0, 0, 0]), np.arange(180)
    assert default_targets(relabelled(data, labelled=row < 125)) == ["2"]
    assert default_targets(relabelled(data, labelled=row < 125), sources=["2"]) == []
    assert default_targets(relabelled(data, labelled=row < 175)) == []
    assert default_targets(relabelled(data, labelled=row < 65)) == ["2"]
