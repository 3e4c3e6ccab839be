"""A view as an HTML page that needs no server, with the app's own chart and player."""

import base64
import gzip
import html
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from os import PathLike
from typing import Any

import jinja2
from plotly.offline import get_plotlyjs

from zsda_core.figures.parts import (
    Caption,
    Chart,
    Choice,
    Columns,
    Finding,
    Fold,
    Live,
    Notice,
    Part,
    Player,
    Strip,
    Table,
    Text,
)
from zsda_core.files import atomic_path
from zsda_core.views import markup, web_files


@dataclass(frozen=True, repr=False)
class Page:
    """One view, which a notebook displays, and which ``save`` writes as a single HTML file.

    ``title`` is plain text. ``contents`` says what the file holds of the data.
    """

    title: str
    parts: Sequence[Part]
    contents: str

    def to_html(self) -> str:
        return fill("page.html", title=self.title, page=self, files=shared_files())

    def save(self, path: str | PathLike[str]) -> None:
        with atomic_path(path) as scratch:
            scratch.write_text(self.to_html(), encoding="utf-8")

    def __repr__(self) -> str:
        return f"<Page: {self.title}>"

    def _repr_html_(self) -> str:
        """In a frame of its own, so that no two outputs share a player or a style sheet."""
        title, document = html.escape(self.title), html.escape(self.to_html())
        size = 'style="width: 100%; height: 720px; border: 0"'
        return f'<iframe title="{title}" {size} srcdoc="{document}"></iframe>'


def shared_files() -> dict[str, str]:
    """What every page needs, by file name. A site keeps one copy, and a lone page has its own."""
    # A browser loads no module from a disk, so each part's module becomes a function here.
    modules = [
        f"{name}: (() => {{\n{web_files.script(name).replace('export default', 'return')}}})(),"
        for name in ("chart", "live", "player", "caption")
    ]
    styles = [web_files.source(f"{name}.css") or "" for name in ("parts", "standalone")]
    return {
        "zsda.css": "\n".join([*styles, web_files.view_styles()]),
        "plotly.min.js": get_plotlyjs(),
        "zsda.js": "\n".join(["const PARTS = {", *modules, "};", web_files.script("standalone")]),
    }


def fill(template: str, **values: Any) -> str:
    """One of assets/web/templates, filled in. Whatever it does not mark as safe is escaped."""
    return _templates().get_template(template).render(values)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(web_files.FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"parts": to_html, "markdown": markup.to_html, "line": markup.line_to_html}
    return templates


def to_html(parts: Sequence[Part]) -> str:
    return "\n".join(map(_part_to_html, parts))


def _part_to_html(part: Part) -> str:
    match part:
        case Chart():
            return _scripted("chart", part.data, f"min-height: {part.height}px")
        case Live():
            return _scripted("live", part.data, f"min-height: {part.height}px")
        case Player():
            return _scripted("player", part.data)
        case Caption():
            return _scripted("caption", part.data)
        case Text():
            kind = "small" if part.small else "words"
            return f'<div class="{kind}">{markup.to_html(part.markdown)}</div>'
        case Finding():
            return f'<div class="lead">{markup.to_html(part.markdown)}</div>'
        case Notice():
            kind = "notice warning" if part.warns else "notice"
            return f'<div class="{kind}">{markup.to_html(part.markdown)}</div>'
        case Table():
            return str(part.frame.to_html(index=part.shows_index, border=0))
        case Fold():
            tag = "details open" if part.is_open else "details"
            title = markup.line_to_html(part.title)
            return f"<{tag}><summary>{title}</summary>{to_html(part.parts)}</details>"
        case Columns():
            widths = part.widths or [1] * len(part.columns)
            columns = [
                f'<div style="flex-grow: {width}">{to_html(column)}</div>'
                for width, column in zip(widths, part.columns, strict=True)
            ]
            return f'<div class="columns">{"".join(columns)}</div>'
        case Strip():
            return f'<div class="strip st-key-above-{part.key}">{to_html(part.parts)}</div>'
        case Choice():
            return fill("choice.html", choice=part)


def pack(value: Any) -> str:
    """For ``unpack`` in standalone.js. Frames are so alike that gzip shrinks them well."""
    return base64.b64encode(gzip.compress(json.dumps(value).encode(), 6, mtime=0)).decode()


def _scripted(name: str, data: dict[str, Any], style: str = "") -> str:
    """A part that a script brings to life."""
    inside = web_files.source(f"{name}.html")
    return f'<div data-part="{name}" data-packed="{pack(data)}" style="{style}">{inside}</div>'
