"""State files: a page's settings with the visitor's work, as JSON. docs/app.md has the format."""

import json
from contextlib import suppress
from typing import NamedTuple

from pages.parts.common import split_picker
from pages.parts.runtime import state
from pages.parts.runtime.work import Work
from pages.parts.vectors.model_picker import uploaded_models
from zsda_core.views.link import PARSE_ERRORS, Link, Query, as_texts
from zsda_core.views.phrases import plain
from zsda_core.views.settings import PAGES
from zsda_core.views.split_choice import UPLOAD, SplitChoice

FORMAT_VERSION = 1
MAX_BYTES = 2**20


class StateFile(NamedTuple):
    """``work`` is None in the format's first form, which held it among the settings."""

    page: str
    settings: Query
    work: dict[Work, list[str]] | None

    def to_json(self) -> str:
        made = [place._asdict() | {"texts": texts} for place, texts in (self.work or {}).items()]
        stored = {"page": self.page, "settings": self.settings, "work": made}
        return json.dumps({"zsda_state": FORMAT_VERSION, **stored})

    @classmethod
    def from_json(cls, content: bytes) -> "StateFile":
        if len(content) > MAX_BYTES:
            raise ValueError("A state file is at most 1 MB, and this one is larger.")
        try:
            stored = json.loads(content)
            if stored["zsda_state"] <= FORMAT_VERSION and stored["page"] in PAGES:
                settings = {name: as_texts(value) for name, value in stored["settings"].items()}
                made = dict(map(_piece_of_work, stored["work"])) if "work" in stored else None
                return cls(stored["page"], settings, made)
        except (AttributeError, *PARSE_ERRORS) as error:
            raise ValueError("This is not a zsda state file, or it was cut short.") from error
        raise ValueError("This state file is from a newer zsda. Upgrade to open it.")

    def open(self) -> None:
        """Work of the visitor's own that this replaces is one Undo away."""
        link = state.PageState.of(self.settings)
        made = _migrate_first_form(link) if self.work is None else self.work
        for place, texts in made.items():
            place.write(texts)
        state.open_link(self.page, link.chosen, link.notices)


def _piece_of_work(item: dict[str, str]) -> tuple[Work, list[str]]:
    return Work(*(str(item[name]) for name in Work._fields)), list(map(str, item["texts"]))


def _migrate_first_form(link: Link) -> dict[Work, list[str]]:
    """Rewrite the settings that have since changed, and return those that are now work."""
    settings, made = link.chosen, {}
    _name_uploads(link)
    if "phase" in settings:  # a step has three phases
        phase = link.number("phase", 0, 1000, default=0)
        settings["step"] = [f"{round(phase / 3, 2):g}"]
    if any(dabs := settings.get("dabs", [])) and dabs != ["[]"]:
        made[Work("drawing")] = dabs
    if edits := [*filter(None, settings.get("banned", []) + settings.get("corrections", []))]:
        with suppress(ValueError):  # the page says what is wrong with the data
            uploads = split_picker.uploads()
            split = SplitChoice.read(Link.of(settings, uploads=uploads), "digit-sources").split
            made[Work.on("edits", split)] = [settings.get("branch", ["0"])[-1], *edits]
    link.forget(["phase", "dabs", "banned", "corrections"])
    return made


def _name_uploads(link: Link) -> None:
    """A visitor had one data set and one model, so the file names neither. Take their newest."""
    settings = link.chosen
    if settings.get("data") == ["upload"]:
        uploads = split_picker.uploads()
        newest = next(reversed(uploads), f"{UPLOAD}unknown")
        settings["data"] = [newest]
        if uploads:
            link.notify(
                "These settings were for an upload, and do not say which. They are applied to your "
                f"latest, {plain(uploads[newest].name)}: check that it is the same."
            )
    if settings.get("model") == ["Upload"] and (held := uploaded_models()):
        settings["file"] = [next(reversed(held))]
