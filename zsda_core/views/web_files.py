"""The files in assets/web, which run in the browser: in the app, and on standalone pages."""

from functools import cache

from zsda_core.files import ASSETS

FOLDER = ASSETS / "web"

# A part takes one script, so those in several files are joined.
_SCRIPTS = {"chart": ["pointer", "chart"]}


@cache
def source(file: str) -> str | None:
    path = FOLDER / file
    return path.read_text(encoding="utf-8") if path.exists() else None


def script(name: str) -> str:
    return "\n".join(source(f"{file}.js") or "" for file in _SCRIPTS.get(name, [name]))
