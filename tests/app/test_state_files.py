"""State files of every release open whole, and a bad one gets a message."""

import json

import pytest

from pages.parts.common.state_files import StateFile
from pages.parts.runtime.work import Work
from tests.app.odd_data import blobs
from tests.release.stored import FIRST, SECOND, read_json
from zsda_core import fit_method, load_dataset
from zsda_core.methods.model_files import model_to_bytes

CHARTS = read_json(SECOND / "states.json")


def first_form(name):
    return (FIRST / "states" / f"{name}.json").read_text()


@pytest.mark.parametrize("kind", CHARTS)
def test_each_kind_of_work_opens(page, kind):
    content = (SECOND / "states" / f"{kind}.json").read_text()
    file, shown = StateFile.from_json(content.encode()), page("data").open_state_file(content)
    assert {name: shown.settings.get(name) for name in file.settings} == file.settings
    assert {place: shown.visitor.work[place][-1] for place in file.work} == file.work
    if kind == "drawing":  # One live part has taken the place of that release's three charts.
        drawn = json.loads(file.work[Work("drawing")][-1])
        assert shown.component("work")["work"]["value"] == drawn != []
    else:
        assert set(CHARTS[kind]) <= set(shown.charts)
    assert "is not a value" not in shown.text and "cannot be used" not in shown.text


def test_the_first_forms_drawing_becomes_work(page):
    shown = page("data").open_state_file((FIRST.parent / "state-v1.json").read_text())
    assert not shown.test.warning and "dabs" not in shown.link
    assert len(shown.component("work")["work"]["value"]) == 2


def test_the_first_forms_edits_become_work(page):
    edited = "Branch after step 2, with 2 corrected and 1 banned"
    shown = page("data").open_state_file(first_form("edits"))
    assert edited in shown.text and "corrections" not in shown.link
    assert edited in page("capls", visitor=shown.token, **shown.link).text


def test_the_first_forms_phase_is_a_third_of_a_step(page):
    shown = page("data").open_state_file(first_form("phase"))
    assert shown.settings["step"] == ["2.67"] and "phase" not in shown.link


def test_the_first_forms_upload_is_taken_to_be_the_latest(page):
    shown = page("data", blobs()).open_state_file(first_form("upload"))
    assert "check that it is the same" in shown.text
    assert "Branch after step 2, with 2 corrected" in shown.text
    without = page("data").open_state_file(first_form("upload"))
    assert "this server does not have" in without.text and "Branch after" not in without.text


def test_the_first_forms_model_is_taken_to_be_the_latest(page):
    model = fit_method("latent", load_dataset("turning-moons"), "45", max_epochs=1)
    shown = page("vectors", data="turning-moons", model="Upload")
    shown.test.file_uploader(key="model file").set_value(("mine", model_to_bytes(model), ""))
    opened = page("data", visitor=shown.run().token).open_state_file(first_form("model"))
    assert "Your uploaded model, mine" in opened.text


def test_work_from_a_damaged_file_gets_a_notice(page):
    file = StateFile("playground", {"held": ["drawn"]}, {Work("drawing"): ["[[1]]"]})
    assert "cannot be used here" in page("playground").open_state_file(file.to_json()).text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"zsda_state": 1, "page": "vec', "cut short"),
        (b"[]", "not a zsda state file"),
        (b'{"zsda_state": 2, "page": "vectors", "settings": {}}', "newer"),
        (b'{"zsda_state": 1, "page": "../app", "settings": {}}', "newer"),
        (b" " * 2_000_000, "1 MB"),
    ],
    ids=range(5),
)
def test_a_bad_file_gets_a_message(content, message):
    with pytest.raises(ValueError, match=message):
        StateFile.from_json(content)
