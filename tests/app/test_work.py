"""Nothing that a visitor chose or made is lost, and a link means one thing."""

import pytest

from pages.parts.common import split_picker
from pages.parts.common.state_files import StateFile
from pages.parts.runtime import visitors
from pages.parts.runtime.server import page_path
from pages.parts.runtime.work import Work
from tests.app.odd_data import blobs
from zsda_core import DomainDataset

EDITED = "Branch after step 2, with 2 corrected"


def three_domains():
    data = blobs()
    return DomainDataset(data.X, data.y, ["lab"] * 18 + ["barn"] * 18 + ["field"] * 36)


@pytest.fixture
def corrected(page):
    settings = {"steps": "4", "step": "2", "rows": "40.41", "capls-tab": "Rows", "flat": "PCA"}
    return page("capls", three_domains(), **settings).press("Correct")


def reloaded(page, shown, name):
    return page(name, visitor=shown.token, **shown.link)


def test_edits_outlast_a_reload_another_page_and_another_split(page, corrected):
    again = reloaded(page, corrected, "capls")
    assert EDITED in again.text and not again.test.warning
    assert EDITED in again.go("subspace").go("capls").text
    again.test.multiselect("set-source").set_value(["lab"])
    assert "Branch after" not in again.run().text
    again.test.multiselect("set-source").set_value([])
    assert EDITED in again.run().text
    assert again.settings["step"] == ["2"]


def test_each_change_to_the_edits_can_be_undone(corrected):
    corrected.change(rows="50", **{"capls-tab": "Rows"}).press("Ban")
    assert "Branch after" not in corrected.press("Undo all edits").text
    assert f"{EDITED} and 1 banned" in corrected.press("Undo last change").text
    assert f"{EDITED}]" in corrected.press("Undo last change").text
    corrected.test.slider("set-branch").set_value(1)
    assert "Branch after step 1, with 2 corrected" in corrected.run().text


def test_a_state_file_from_another_page_holds_the_edits(page, corrected, monkeypatch):
    saved, to_json = [], StateFile.to_json
    monkeypatch.setattr(StateFile, "to_json", lambda file: saved.append(to_json(file)) or "")
    corrected.go("subspace").test.session_state["share"] = True
    assert "also holds your edits" in corrected.run().text
    other = page("data", three_domains()).open_state_file(saved[-1])
    assert "Branch after step 2, with 2 corrected" in other.go("capls").change(steps="4").text


def test_settings_for_one_upload_are_not_applied_to_another(page):
    name = split_picker.upload_name(three_domains())
    shown = page("capls", blobs()).go("capls", data=name, steps="4")
    assert "this server does not have" in shown.text and shown.settings["steps"] == ["20"]


def test_a_drawing_stays_and_clear_can_be_undone(page):
    def n_dabs(shown):
        return len(shown.component("work")["work"]["value"])

    drawn = page("playground", held="drawn", toy="CAPLS").draw([0, 0, 0], [1, 1, 1])
    drawn.go("data").test.selectbox("set-data").set_value("vowels")
    assert n_dabs(drawn.run().go("playground")) == 2
    again = reloaded(page, drawn, "playground")
    assert n_dabs(again) == 2
    assert n_dabs(again.press("Clear")) == 0
    assert n_dabs(again.press("Undo")) == 2


def test_the_oldest_undos_give_way_to_a_bound_on_memory(monkeypatch):
    visitor = visitors.Visitor()
    monkeypatch.setattr(visitors, "current", lambda: visitor)
    for digit in "0123456789":
        Work("drawing").write([digit * 900_000])
    assert Work("drawing").texts[0][0] == "9" and Work("drawing").can_undo
    assert visitor.work.currsize < visitors.WORK_CHARACTERS


@pytest.mark.parametrize("name", ["start", "lessons", "playground", "compare"])
def test_the_chosen_data_outlast_a_reload_on_a_page_without_them(page, name):
    shown = page("data")
    shown.test.selectbox("set-data").set_value("drifting-curves")
    again = reloaded(page, shown.run().go(name), name)
    assert again.go("data").settings["data"] == ["drifting-curves"]


def test_an_answer_outlasts_a_reload(page):
    shown = page("lessons", lesson="2-vector", screen="2")
    shown.test.main.radio[0].set_value("It lands all over the map")
    assert "map" in reloaded(page, shown.run(), "lessons").charts


def test_a_comparison_outlasts_a_reload(page):
    settings = {"view": "Run your own", "methods": ["capls", "slpp"]}
    again = reloaded(page, page("compare", blobs(), **settings).press("Run"), "compare")
    assert "Done: 2 of 2 fits" in again.text and "kept d" in again.text
    assert "No target labels" not in again.text and "the paper's" not in again.text


def test_holding_out_a_source_keeps_the_others_and_says_so(page):
    shown = page("data", data="rotated-digits", target="30", source=["0", "15", "45"])
    shown.test.multiselect("set-target").set_value(["30", "45"])
    assert shown.run().settings["source"] == ["0", "15"]
    assert "45 is now held out" in shown.text


def test_a_link_means_the_same_whatever_was_opened_before(page):
    link = {"shape": "moons", "toy": "CAPLS"}
    before = page("playground", shape="blobs", noise="0.3", domains="15", toy="CAPLS")
    assert before.go("playground", **link).settings == page("playground", **link).settings
    stepped = page("capls", step="1", d="16").go("lessons", lesson="6-failure")
    assert stepped.settings.get("step") == page("lessons", lesson="6-failure").settings.get("step")


def test_the_navigation_bar_returns_to_where_a_page_was(page):
    shown = page("lessons", lesson="5-capls", screen="2").go("capls", step="3").go("lessons")
    assert (shown.settings["lesson"], shown.settings["screen"]) == (["5-capls"], ["2"])


def test_the_address_keeps_what_a_page_has_yet_to_read(page):
    shown = page("data")
    shown.test.switch_page(str(page_path("vectors")))
    link = {"data": "turning-moons", "epochs": "1999", "z": ["1", "2"], "vectors-tab": "Probe"}
    shown.test.query_params = link
    shown.test.run()
    assert "z" not in shown.settings
    assert (shown.link["z"], shown.link["vectors-tab"]) == (["1", "2"], ["Probe"])
    shown.visitor.jobs.clear()


def test_a_default_that_the_address_spelled_out_is_still_a_default(page):
    again = reloaded(page, page("vectors"), "vectors")
    again.test.multiselect("set-target").set_value(["30", "45"])
    again.test.run()
    assert again.settings["model"] == ["Train"]
    again.visitor.jobs.clear()


def test_no_reply_takes_back_a_newer_choice(page):
    shown = page("playground", held="drawn", toy="CAPLS")
    assert shown.test.button_group("set-toy").value == "CAPLS"
    shown.test.button_group("set-toy").set_value("Other methods")
    assert shown.run().link["toy"] == ["Other methods"]
    assert not shown.run().test.button_group("set-toy").proto.set_value
