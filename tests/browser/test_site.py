"""``zsda site``, and the pages that it writes, from a disk and from a host."""

import re
import shutil
from urllib.parse import unquote

import numpy as np
import pytest
from typer.testing import CliRunner

from tests import driver
from zsda_core import fit_method, load_dataset, show_steps
from zsda_core.cli import app
from zsda_core.views.lessons import course

MINE = """# Mine & <b>yours</b>
## Only screen
It scores {{adapted:.0%}}, with $K = {{k}}$. ![a picture](picture.png) <i>as typed</i>
```toml
figure = "map"
link = "vectors?data=rotated-digits&target=15"
claims = ["adapted < baseline"]
```
"""


def build(folder, lessons, *options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(course, "FOLDER", lessons)
        return CliRunner().invoke(app, ["site", str(folder), *options])


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """With a teacher's own lesson, in a folder that an earlier run and its owner have used."""
    lessons = shutil.copytree(course.FOLDER, tmp_path_factory.mktemp("course") / "lessons")
    (lessons / "week #3.md").write_text(MINE)
    folder = tmp_path_factory.mktemp("host") / "a course" / "demos"
    (folder / "lessons").mkdir(parents=True)
    (folder / "lessons" / "withdrawn-1.html").write_text('<meta name="generator" content="zsda">')
    (folder / "lessons" / "notes.html").write_text("The teacher's own.")
    (folder / "lessons" / "picture.png").touch()
    result = build(folder, lessons, "--data", "rotated-digits", "--data", "digit-edges")
    assert result.exit_code == 0, result.output
    assert result.stderr.count("does not bear out") == 1 and "week #3" in result.stderr
    return folder


def test_every_screen_has_a_page_and_every_link_a_file(site):
    for name, path in course.files().items():
        for number, screen in enumerate(course.read(path).screens, 1):
            page = (site / "lessons" / f"{name}-{number}.html").read_text(encoding="utf-8")
            assert re.search('data-part="(chart|live)"', page)
            assert "<math" in page and "{{" not in page
            assert page.count('name="guess"') == len(screen.options)
    for page in site.rglob("*.html"):
        for link in re.findall(r'(?:href|src)="(?!data:)([^"#]*)', page.read_text("utf-8")):
            assert (page.parent / unquote(link)).resolve().is_relative_to(site.resolve())
            assert (page.parent / unquote(link)).is_file(), (page, link)
    assert 'data-part="live"' in (site / "views" / "playground.html").read_text("utf-8")
    assert (site / "lessons" / "notes.html").exists()
    assert not (site / "lessons" / "withdrawn-1.html").exists()


def test_the_front_page_works_from_a_disk_and_leads_to_a_teachers_lesson(site, static):
    visitor = static(site.as_uri(), "index.html")
    card = visitor.page.locator(".zsda-digits").bounding_box()
    assert card["y"] + card["height"] < 768 and "Adapted" in visitor.text
    guesses = visitor.traces(1)
    visitor.page.get_by_role("button", name="Play", exact=True).click()
    visitor.page.get_by_text("Step 20:").wait_for()
    assert visitor.settle().traces(1) != guesses

    visitor.press("Mine & <b>yours</b>", "link")
    assert re.search(r"It scores \d+%", visitor.text) and "<i>as typed</i>" in visitor.text
    assert "does not bear out" in visitor.text and not visitor.page.locator("img").count()
    assert visitor.traces(0)["means"]["text"][1] == "<b>15</b>"
    assert visitor.back().caption.startswith("Step 20:")


def test_a_lesson_under_a_sub_path_waits_for_its_answer_and_keeps_its_place(site, static):
    with driver.serve_files(site.parents[1]) as host:
        visitor = static(f"{host}/a%20course/demos", "lessons/5-capls-1.html")
        assert "Press play" not in visitor.text and not visitor.chart(0).count()
        visitor.page.get_by_label("Like the rest").check()
        assert "Not quite" in visitor.settle().text and visitor.caption.startswith("Step 1:")
        for _ in range(6):
            visitor.page.get_by_role("button", name="Next").click()
        assert visitor.settle().reload().caption.startswith("Step 7:")
        assert visitor.unfold("The mathematics").page.locator("math").first.is_visible()

        rows = visitor.traces(0)["target"]
        edge = int(np.argmax(rows["x"]))
        visitor.page.mouse.move(*visitor.pixel(0, rows["x"][edge], rows["y"][edge]))
        picture = visitor.chart(0).locator(".picture[data-row]")
        picture.wait_for()
        assert "data:image/png" in picture.evaluate("element => element.style.backgroundImage")
        assert "Class by class" in visitor.press("Next", "link").text

        scattered = (
            visitor.open("lessons/2-vector-2.html")
            .press("It lands all over the map", "radio")
            .traces(0)
        )
        gathered = visitor.press("50", "radio").reload().traces(0)
        assert np.std(gathered["cloud"]["x"]) < np.std(scattered["cloud"]["x"]) / 3


def test_two_outputs_of_a_notebook_fit_their_frames_and_play_apart(static, tmp_path):
    data = load_dataset("digit-edges")
    model = fit_method("capls", data, "mnist", n_components=16, n_iter=2)
    output = show_steps(model, data, "mnist", layout="PCA")._repr_html_()
    (tmp_path / "notebook.html").write_text(f'<meta charset="utf-8">{output}{output}', "utf-8")
    page = static(tmp_path.as_uri(), "notebook.html").page
    first, second = page.frames[1:]
    first.get_by_role("button", name="Last").click()
    first.locator(".zsda-chart[data-frame='2']").first.wait_for()
    assert second.locator("output").inner_text().startswith("Step 0:")
    assert first.evaluate("document.documentElement.scrollHeight <= innerHeight")
