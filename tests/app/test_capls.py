import threading

import numpy as np
import pytest

from tests.app.odd_data import (
    ODD,
    assert_drawn_safely,
    blobs,
    new_target_class,
    trace,
    unlabelled_target,
    values,
)
from zsda_core import load_dataset
from zsda_core.experiments.run import evaluate, fit_method
from zsda_core.figures.style import MAX_POINTS
from zsda_core.views.capls import settings as capls_settings

TABS = ["Accuracy", "Phases", "Confidence", "Flips", "Confusion", "Rows", "What if", "Take away"]


def open_tab(capls, tab, **settings):
    return capls.change(**{"capls-tab": tab}, **settings)


@pytest.mark.parametrize("method", ["capls", "capls-lda", "capls-sp"])
def test_the_score_is_the_librarys_on_every_row(page, method):
    capls, data = page("capls", variant=method, steps="3", flat="PCA"), load_dataset("digit-edges")
    model = fit_method(method, data, "mnist", n_components=16, n_iter=3)
    baseline = fit_method("slpp", data, "mnist", n_components=16)
    assert f"to **{evaluate(model, data, 'mnist').score:.1%}** at step 3" in capls.text
    assert f"**{evaluate(baseline, data, 'mnist').score:.1%}** for source-only SLPP" in capls.text
    figure = capls.charts["projection"]
    drawn = sum(len(values(trace(figure, uid)["x"])) for uid in ("source", "target"))
    assert drawn <= MAX_POINTS
    assert f"Drawing {drawn:,} of 3,597 rows" in capls.text
    assert len(figure["frames"]) == len(capls.charts["accuracy"]["frames"]) == 4


@pytest.mark.parametrize("make", [*ODD.values(), unlabelled_target], ids=[*ODD, "no labels"])
def test_every_tab_copes_with_odd_data(page, make):
    capls = page("capls", make(), steps="2")
    for tab, shade in zip(
        TABS, ["domain", "true class", "right or wrong", *[None] * 5], strict=True
    ):
        assert_drawn_safely(open_tab(capls, tab, shade=shade or "pseudo-label"))
        assert capls.settings["capls-tab"] == [tab]
    assert_drawn_safely(open_tab(capls, "Rows").press("Correct"))
    assert "corrected]" in capls.text


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"data": "drifting-curves"}, "these labels are numbers"),
        ({"data": "digit-sources", "target": ""}, "Choose a held-out domain"),
    ],
)
def test_unsuitable_choices_are_explained(page, settings, words):
    capls = page("capls", **settings)
    assert words in capls.text
    assert not capls.charts


def test_steps_appear_as_they_are_computed(page, monkeypatch):
    capls, record = page("capls", blobs(), steps="4"), capls_settings.record
    held, go_on = threading.Event(), threading.Event()

    def halting(*args, **params):
        for run in record(*args, **params):
            yield run
            if len(run.history) == 2:
                held.set()
                go_on.wait(60)

    monkeypatch.setattr(capls_settings, "record", halting)
    capls.test.slider(key="set-d").set_value(3).run()
    assert held.wait(60)
    capls.test.run()
    so_far = capls.charts
    go_on.set()
    assert [len(so_far[key]["frames"]) for key in ("projection", "accuracy")] == [2, 2]
    assert len(capls.run().charts["projection"]["frames"]) == 5


def test_a_row_can_be_picked_by_its_number_and_let_go(page):
    capls = open_tab(page("capls", blobs(), steps="2"), "Rows")
    capls.test.text_input(key="row-name").set_value("44")
    assert capls.run().settings["rows"] == ["44"]
    assert capls.test.dataframe[0].value["target row"].tolist() == ["row 44: c"]
    assert capls.press("Let go").settings["rows"] == [""]


def test_no_labels_means_no_score(page):
    capls = page("capls", unlabelled_target(), steps="2")
    assert "No target labels to score against" in capls.text
    names = [curve.get("name") for curve in capls.charts["accuracy"]["data"][1:]]
    assert names == ["selected", "changed since step 0"]


def test_a_class_that_the_source_lacks_is_named_and_scored(page):
    capls = open_tab(page("capls", new_target_class(), steps="2"), "Confusion")
    assert "The sources lack the held-out classes b" in capls.text
    assert capls.test.dataframe[0].value.loc["b"].tolist() == [12, 0, 0]


def test_two_features_get_a_word(page):
    assert "With 2 features, SLPP has little to work with" in page("capls", blobs(width=2)).text


def test_the_warning_comes_only_with_restless_labels(page):
    assert (
        "had changed their pseudo-label"
        in open_tab(page("capls", data="digit-sources", flat="PCA"), "Flips").text
    )
    calm = open_tab(page("capls", blobs(width=60)), "Flips")
    assert "had changed their pseudo-label" not in calm.text


def test_preprocessing_reaches_the_fit(page):
    capls = page("capls", blobs(), steps="2")
    assert "columns are standardised" in capls.text
    assert "not rescaled" in capls.change(preprocessing="none").text


def test_edits_branch_at_the_current_step_and_stay_out_of_the_link(page):
    capls = open_tab(page("capls", blobs(), steps="4"), "Rows", step="2", rows="40.41")
    capls.press("Correct")
    open_tab(capls, "Rows", rows="41.50").press("Ban")
    assert "Branch after step 2, with 1 corrected and 2 banned" in capls.text
    listed = capls.test.dataframe[0].value
    assert listed["row"].tolist() == ["row 40", "row 41", "row 50"]
    assert listed["edit"].tolist() == ["corrected to b", "banned", "banned"]
    assert not {"corrections", "banned"} & set(capls.link)
    assert "Branch after step 2" not in capls.press("Undo all edits").text


@pytest.mark.parametrize("steps", [1, 2])
def test_a_correction_at_the_last_step_redoes_that_step(page, steps):
    capls = open_tab(page("capls", blobs(), steps=str(steps)), "Rows", step=str(steps), rows="40")
    assert f"Branch after step {steps - 1}, with 1 corrected" in capls.press("Correct").text
    assert len(capls.charts["projection"]["frames"]) == steps + 1


def test_each_rule_gets_a_curve_from_the_branch_on(page):
    capls = open_tab(
        page("capls", steps="3", flat="PCA"),
        "What if",
        branch="1",
        rules=["all", "global", "none", "lda"],
    )
    trunk, *curves = (values(curve["y"]) for curve in capls.charts["comparison"]["data"][1:])
    assert [curve[0] for curve in curves] == [trunk[1]] * 4
    assert len({curve[1] for curve in [trunk[1:], *curves]}) == 5
    np.testing.assert_allclose(curves[2][1:], trunk[0])


@pytest.mark.parametrize(
    "bad",
    [
        {"rows": "3"},
        {"rows": "x"},
        {"step": "9"},
        {"rules": "x"},
    ],
    ids=str,
)
def test_a_bad_value_falls_back_and_says_so(page, bad):
    capls = page("capls", blobs(), steps="2", **bad)
    assert f"is not a value for **{next(iter(bad))}**" in capls.text
    assert "projection" in capls.charts
