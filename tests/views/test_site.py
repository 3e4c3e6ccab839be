"""Writing the site. tests/browser/test_site.py uses its pages."""

import subprocess
import sys

import pytest
from typer.testing import CliRunner

from zsda_core.cli import app
from zsda_core.views.lessons import course

MINE = """# Mine
## Only screen
It scores {{adapted:.0%}}, with $K = {{k}}$.
```toml
figure = "map"
link = "vectors?data=rotated-digits&target=15"
```
"""
WITHOUT_STREAMLIT = """
import pathlib, sys
sys.modules["streamlit"] = sys.modules["pages"] = None  # so that importing either fails
from zsda_core.cli import main
from zsda_core.views.lessons import course
course.FOLDER = pathlib.Path.cwd()
main()
"""


def build(folder, monkeypatch, *options):
    monkeypatch.setattr(course, "FOLDER", folder)
    return CliRunner().invoke(app, ["site", str(folder / "site"), *options])


def test_the_site_is_written_where_streamlit_cannot_be_imported(tmp_path):
    (tmp_path / "mine.md").write_text(MINE)
    command = [sys.executable, "-c", WITHOUT_STREAMLIT, "site", "site", "--data", "vowels"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert "It scores 94%" in (tmp_path / "site" / "lessons" / "mine-1.html").read_text("utf-8")
    assert (tmp_path / "site" / "views" / "vowels-vectors.html").exists()


@pytest.mark.parametrize(
    ("lesson", "options", "message"),
    [
        (
            MINE.replace("{{adapted", "{{adopted"),
            [],
            "under 'Only screen': This figure has no fact",
        ),
        (MINE.replace("K =", r"\left( \frac{"), [], "is not valid TeX"),
        (MINE.replace("target=15", "target=16"), [], "is not a value for **target**"),
        (MINE, ["--data", "vowls"], "vowels"),
    ],
)
def test_a_mistake_is_one_message_and_no_page(tmp_path, monkeypatch, lesson, options, message):
    (tmp_path / "mine.md").write_text(lesson)
    result = build(tmp_path, monkeypatch, *options)
    assert result.exit_code == 1 and message in result.stderr
    assert not list(tmp_path.rglob("*.html"))


def test_a_front_page_of_someone_elses_is_not_replaced(tmp_path, monkeypatch):
    front = tmp_path / "site" / "index.html"
    front.parent.mkdir()
    front.write_text("My course")
    assert "not a page that zsda wrote" in build(tmp_path, monkeypatch).stderr
    assert front.read_text() == "My course"
