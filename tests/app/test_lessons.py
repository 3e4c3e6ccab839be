import pkgutil
import re

import pytest

from pages.parts.lessons import texts
from zsda_core.views import markup

SCREENS = [
    (name, number, screen)
    for name, path in texts.files().items()
    for number, screen in enumerate(texts.read(path).screens, 1)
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


@pytest.mark.usefixtures("no_layout_is_computed")
@pytest.mark.parametrize(("name", "number", "screen"), SCREENS, ids=IDS)
def test_a_screen_bears_out_its_claims_and_opens_its_page(page, name, number, screen):
    shown = page("lessons", lesson=name, screen=str(number))
    assert not shown.test.error
    if screen.question:
        assert screen.claims and not shown.charts and not shown.test.main.expander
        guess = shown.test.main.radio[0]
        guess.set_value(guess.options[screen.answer - 1])
        assert "[Right]" in shown.run().text
    assert shown.charts and not shown.test.error
    assert "does not bear out" not in shown.text and "{{" not in shown.text
    assert "$$" in shown.test.main.expander[0].markdown[0].value
    opened = page(screen.page, **screen.settings)
    assert {key: opened.settings[key] for key in screen.settings} == screen.settings
    assert "is not a value" not in opened.text


def test_no_lesson_types_a_score():
    for path in texts.files().values():
        assert not re.search(r"\d\s*%(?!\}\})", path.read_text()), path.name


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
    monkeypatch.setattr(texts, "FOLDER", tmp_path)
    assert expected in page("lessons").text


@pytest.mark.parametrize(("name", "number", "screen"), SCREENS, ids=IDS)
def test_a_screens_mathematics_names_functions_that_exist(name, number, screen):
    written = markup.to_html(screen.maths)
    assert "<math" in written and "\\" not in written  # an unknown command is left as typed
    functions = re.findall(r"`(zsda_core[\w.]+)`", screen.maths)
    assert functions and all(callable(pkgutil.resolve_name(each)) for each in functions)
