"""The files in assets/web, which run in the browser: in the app, and on standalone pages."""

from functools import cache
from pathlib import Path

from zsda_core.files import ASSETS

FOLDER = ASSETS / "web"

# A part takes one script, so those in several files are joined.
_SCRIPTS = {
    "caption": ["elements", "caption"],
    "chart": ["elements", "hand", "pointer", "chart"],
    "live": ["elements", "hand", "matrix", "evaluator", "plot", "regions", "live"],
}


@cache
def source(file: str) -> str | None:
    path = FOLDER / file
    return path.read_text(encoding="utf-8") if path.exists() else None


def script(name: str, view: str = "*") -> str:
    """A part's script. That of a live part holds one ``view`` from live/, or else all."""
    pieces = [source(f"{file}.js") or "" for file in _SCRIPTS.get(name, [name])]
    if name == "live":
        pieces[-1:-1] = ["const VIEWS = {};", *map(_view, sorted(FOLDER.glob(f"live/{view}/")))]
    return "\n".join(pieces)


def _view(folder: Path) -> str:
    """In a function of its own, so that two views' names never clash."""
    return f'VIEWS["{folder.name}"] = (() => {{\n{_joined(folder.name, "js")}return View;\n}})();'


def view_styles(view: str = "*") -> str:
    return _joined(view, "css")


def _joined(view: str, ending: str) -> str:
    files = sorted(FOLDER.glob(f"live/{view}/*.{ending}"))
    return "\n".join(source(str(file.relative_to(FOLDER))) or "" for file in files)
