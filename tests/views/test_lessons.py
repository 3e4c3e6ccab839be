import pkgutil
import re

import pytest

from zsda_core.views import markup, saved_page
from zsda_core.views.lessons import course
from zsda_core.views.lessons.figures import exhibit_of
from zsda_core.views.running import at_once

SCREENS = {
    f"{name} {number}": screen
    for name, path in course.files().items()
    for number, screen in enumerate(course.read(path).screens, 1)
}


@pytest.mark.usefixtures("no_layout_is_computed")
@pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)
def test_a_screen_has_a_figure_that_bears_out_its_claims(screen):
    exhibit = exhibit_of(screen, at_once)
    assert re.search('data-part="(chart|live)"', saved_page.to_html(exhibit.parts()))
    assert screen.claims or not screen.question
    assert not course.doubt(screen, exhibit.facts)
    assert "{{" not in str(course.filled(screen, exhibit.facts))


def test_no_lesson_types_a_score():
    for path in course.files().values():
        assert not re.search(r"\d\s*%(?!\}\})", path.read_text()), path.name


@pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)
def test_a_screens_mathematics_names_functions_that_exist(screen):
    written = markup.to_html(screen.maths)
    assert "<math" in written and "\\" not in written  # an unknown command is left as typed
    functions = re.findall(r"`(zsda_core[\w.]+)`", screen.maths)
    assert functions and all(callable(pkgutil.resolve_name(each)) for each in functions)
