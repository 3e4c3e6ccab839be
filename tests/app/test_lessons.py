import json

import pytest

from zsda_core.views.lessons import course
from zsda_core.views.link import Link

SCREENS = [
    (name, number, screen)
    for name, path in course.files().items()
    for number, screen in enumerate(course.read(path).screens, 1)
]
IDS = [f"{name} {number}" for name, number, _ in SCREENS]

MINE = """# Mine
## Only screen
It scores {{adapted:.0%}}.
```toml
figure = "map"
link = "https://school.example/zsda/vectors?data=rotated-digits&target=15"
claims = ["adapted > baseline"]
```
"""


def live_picture(data):
    """A lesson's cloud of points has other handles than the Playground's, over the same models."""
    if data["key"] == "cloud":
        return json.loads(data["extra"])["stages"], (data["dragged"] or {}).get("value")
    return data["digest"], data["dragged"]


def pictures(page):
    """What each live part and each chart draws."""
    sent = [json.loads(item.proto.json) for item in page.test.get("bidi_component")]
    live = [live_picture(data) for data in sent if "script" in data]
    return live + [chart["data"] for chart in page.charts.values()]


@pytest.mark.usefixtures("no_layout_is_computed")
@pytest.mark.parametrize(("name", "number", "screen"), SCREENS, ids=IDS)
def test_a_screens_link_opens_the_full_page_on_its_picture(page, name, number, screen):
    shown = page("lessons", lesson=name, screen=str(number))
    assert not shown.test.error
    if screen.question:
        assert not pictures(shown) and not shown.test.main.expander
        guess = shown.test.main.radio[0]
        guess.set_value(guess.options[screen.answer - 1])
        assert "[Right]" in shown.run().text
    assert not shown.test.error
    assert "$$" in shown.test.main.expander[0].markdown[0].value
    *_, picture = pictures(shown)

    opened = shown.press("Open this in the full page →")
    linked = Link.parse(screen.link).chosen
    assert opened.name == screen.page and "is not a value" not in opened.text
    assert {key: opened.settings[key] for key in linked} == linked
    assert picture in pictures(opened)


def test_the_link_takes_the_figures_control_as_it_stands(page):
    shown = page("lessons", lesson="2-vector", screen="2")
    shown.test.main.radio[0].set_value("It lands all over the map")
    shown.run().test.select_slider("set-subset").set_value("50")
    assert shown.run().press("Open this in the full page →").settings["subset"] == ["50"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("\n", "\r\n", "It scores 94%"),
        ("# Mine", "\ufeff# Mine", "It scores 94%"),
        ("adapted > baseline", "adapted < baseline + 0.01", "does not bear out"),
        ("{{adapted", "{{adopted", "has no fact"),
        ('"map"', '"mop"', "There is no figure"),
        ("vectors?", "victors?", "leads to no page"),
        ("claims =", "claim =", "Only screen"),
        ("## Only", "Only", "has no screen"),
    ],
)
def test_a_teacher_adds_a_lesson_with_a_file(page, tmp_path, monkeypatch, old, new, expected):
    (tmp_path / "mine.md").write_bytes(MINE.replace(old, new).encode())
    monkeypatch.setattr(course, "FOLDER", tmp_path)
    assert expected in page("lessons").text
