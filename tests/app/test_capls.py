import threading

import pytest

from pages.parts.common import takeaway
from tests.app.odd_data import (
    ODD,
    assert_drawn_safely,
    blobs,
    unlabelled_target,
)
from zsda_core import DomainDataset
from zsda_core.views.capls import settings as capls_settings

TABS = ["Accuracy", "Phases", "Confidence", "Flips", "Confusion", "Rows", "What if", "Take away"]


def open_tab(capls, tab, **settings):
    return capls.change(**{"capls-tab": tab}, **settings)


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


def test_an_unsuitable_choice_is_explained_in_place_of_the_charts(page):
    capls = page("capls", data="digit-sources", target="")
    assert "Choose a held-out domain" in capls.text
    assert not capls.charts


def test_the_flips_come_with_the_sign_of_trouble_and_the_sidebar_says_what_was_fitted(page):
    capls = page("capls", data="digit-sources", flat="PCA", **{"capls-tab": "Flips"})
    assert "had changed their pseudo-label" in capls.text
    assert "the columns are not rescaled, and d = 16" in capls.text


def test_a_row_has_one_name_in_the_box_the_files_and_the_script(page, monkeypatch):
    offered = {}
    monkeypatch.setattr(takeaway, "panel", lambda *given: offered.update(given=given))
    data = blobs()
    data = DomainDataset(data.X, data.y, data.domain, row_ids=[str(100 - i) for i in range(72)])
    shown = page("capls", data, steps="2", **{"capls-tab": "Rows"})
    shown.test.text_input(key="row-name").set_value("40")
    shown.run().press("Ban").change(**{"capls-tab": "Take away"})
    prefix, tables, _, script = offered["given"]
    assert prefix == "capls-edited-after-step-0" and "banned=[place[('field', '40')]]" in script
    for table in tables.values():
        assert set(table().query("banned")["id"]) == {"40"}
