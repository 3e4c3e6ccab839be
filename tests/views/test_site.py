"""Writing the site. tests/browser/test_site.py uses its pages."""

import subprocess
import sys

import pytest
from typer.testing import CliRunner

from zsda_core.cli import app
from zsda_core.figures.parts import Live
from zsda_core.views import saved_page, site, site_data
from zsda_core.views.lessons import course

MINE = """# Mine
## Only screen
It scores {{adapted:.0%}}, with $K = {{k}}$.
```toml
figure = "map"
link = "vectors?data=rotated-digits&target=15"
```
"""
OURS = '<meta name="generator" content="zsda">'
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


def write_site(folder, monkeypatch, files):
    monkeypatch.setattr(site, "_files", lambda *_: files)
    return CliRunner().invoke(app, ["site", str(folder)])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def earlier(tmp_path, monkeypatch):
    """A site, with a teacher's own files among its pages."""
    files = {"index.html": OURS, "lessons/old-1.html": OURS, "zsda/data/old.js": site_data.START}
    write_site(tmp_path, monkeypatch, files)
    (tmp_path / "lessons" / "notes.html").write_text("Mine")
    (tmp_path / "lessons" / "folder.html").mkdir()
    return contents(tmp_path)


def test_a_write_that_fails_leaves_the_earlier_site_as_it_was(tmp_path, monkeypatch, earlier):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    files = {"index.html": f"{OURS} new", "lessons/new-1.html": OURS + "x" * 2_000_000}
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, usual[1]))
    try:
        result = write_site(tmp_path, monkeypatch, files)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert result.exit_code == 1 and "too large" in result.stderr
    assert contents(tmp_path) == earlier

    assert write_site(tmp_path, monkeypatch, files).exit_code == 0
    assert {path.name for path in contents(tmp_path)} == {"index.html", "new-1.html", "notes.html"}


@pytest.mark.parametrize("taken", ["lessons/notes.html", "lessons/folder.html"])
def test_no_page_takes_the_place_of_someone_elses_file(tmp_path, monkeypatch, earlier, taken):
    result = write_site(tmp_path, monkeypatch, {"index.html": f"{OURS} new", taken: OURS})
    assert "not a page that zsda wrote" in result.stderr
    assert contents(tmp_path) == earlier


def test_two_parts_with_the_same_large_value_share_one_file():
    large = str(list(range(20_000)))
    page = saved_page.to_html([Live("digits", large, key, "") for key in ("one", "two")])
    light, files = site_data.set_apart(page, "../")
    (path,) = files
    assert light.count(f'src="../{path}"') == 2 and len(light) < 2000
    assert saved_page.pack(large) in files[path]
