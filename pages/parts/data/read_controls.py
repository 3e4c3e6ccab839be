"""The controls for reading an upload, each with a place for the error that it can settle."""

from importlib.util import find_spec
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts.runtime.server import PUBLIC
from zsda_core.datasets.options import HUB_MODELS, PIXELS

_ENCODINGS = {
    "utf-8-sig": "UTF-8",
    "cp1252": "Western (Windows-1252)",
    "utf-16": "UTF-16",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "mac-roman": "Western (old Mac)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "cp950": "Chinese (Big5)",
    "cp949": "Korean",
}
_TWINS = {"stop": "Ask me", "merge": "Merge them", "keep": "Keep them apart"}
_ROLES = {
    "label_column": ("Label column", "None: no labels"),
    "domain_column": ("Domain column", "None: a domain per file"),
    "group_column": ("Group column (a patient, say)", "None"),
    "id_column": ("Row id column", "None: row numbers"),
}


def feature_models() -> list[str]:
    """A closed list: a visitor never names a model, which could be a folder on the server."""
    return [PIXELS] if PUBLIC or find_spec("transformers") is None else [*HUB_MODELS, PIXELS]


class ReadControls:
    """Draws rows of controls, and gathers in ``options`` what the reader should be told.

    ``places`` holds, for each option, the spot just below its control. ``earlier`` is the
    ``answers`` of another visit, from which the controls start.
    """

    def __init__(self, key: str, earlier: dict[str, Any]) -> None:
        self.key, self._earlier = key, earlier
        self._keys: list[str] = []
        self.options: dict[str, Any] = {}
        self.places: dict[str | None, DeltaGenerator] = {}

    @property
    def answers(self) -> dict[str, Any]:
        return {key: st.session_state[key] for key in self._keys}

    def file_format(self) -> None:
        encoding, decimal, header, sheet = self._row("encoding", "decimal", "header_row", "sheet")
        self._select(encoding, "encoding", "Text encoding", _ENCODINGS)
        marks = {None: "Guess", ".": "Point: 1.5", ",": "Comma: 1,5"}
        self._select(decimal, "decimal", "Decimal mark", marks)
        self.options["header_row"] = header.number_input(
            "Header row (0 for none)",
            min_value=0,
            value=None,
            placeholder="Guess",
            **self._kept("header_row"),
        )
        typed = sheet.text_input("Excel sheet", placeholder="The largest", **self._kept("sheet"))
        self.options["sheet"] = typed or None

    def columns(self, names: list[str], guesses: dict[str, str | None]) -> None:
        self.key += str(hash(tuple(names)))  # another header row brings other columns
        for place, (role, (label, none)) in zip(self._row(*_ROLES), _ROLES.items(), strict=True):
            first = guesses[role] or ""
            choices: dict[str | None, str] = {first: first}
            if role == "group_column" and first:  # the reader drops a guess with few values
                choices = {None: f"Guess: {first}"}
            choices.update([("", none), *zip(names, names, strict=True)])
            self._select(place, role, label, choices)
        keep, drop, text = self._row("keep", "drop", "text_columns")
        for place, option, label in (
            (keep, "keep", "Also use as features"),
            (drop, "drop", "Leave out"),
        ):
            self.options[option] = place.multiselect(
                label, names, placeholder="As guessed", select_all=False, **self._kept(option)
            )
        self._select(
            text, "text_columns", "Text columns", {"encode": "Encode as 0/1", "drop": "Leave out"}
        )

    def values(self) -> None:
        task, blank, names = self._row("task", "unlabelled", "similar_names")
        tasks = {None: "Guess", "classification": "Classification", "regression": "Regression"}
        self._select(task, "task", "Task", tasks)
        self.options["unlabelled"] = self._words(
            blank, "unlabelled", "Labels that mean “no label”", "?; -1"
        )
        self._select(names, "similar_names", "Names such as Cat and cat", _TWINS)
        missing, stand_ins = self._row("missing", "missing_values")
        remedies = {
            "stop": "Ask me",
            "drop-rows": "Drop their rows",
            "drop-columns": "Drop their columns",
            "fill": "Fill with the domain's median",
        }
        self._select(missing, "missing", "Missing cells", remedies)
        self.options["missing_values"] = self._words(
            stand_ins, "missing_values", "Numbers that mean “missing”", "-999; chol=0"
        )

    def images(self) -> None:
        features, unreadable, names = self._row("image_features", "missing", "similar_names")
        self._select(
            features, "image_features", "Features", {name: name for name in feature_models()}
        )
        self._select(
            unreadable, "missing", "Unreadable images", {"stop": "Ask me", "drop-rows": "Skip them"}
        )
        self._select(names, "similar_names", "Names such as Cat and cat", _TWINS)

    def _row(self, *options: str) -> list[DeltaGenerator]:
        columns = st.columns(len(options), vertical_alignment="bottom")
        self.places |= dict.fromkeys(options, st.container())
        return list(columns)

    def _kept(self, option: str) -> dict[str, Any]:
        """What makes a control show the same choice when the visitor comes back to the panel."""
        key = f"import {option} {self.key}"
        self._keys.append(key)
        if key not in st.session_state and key in self._earlier:
            st.session_state[key] = self._earlier[key]
        return {"key": key}

    def _select(
        self, place: DeltaGenerator, option: str, label: str, choices: dict[Any, str]
    ) -> None:
        """The first choice is the default. The browser's answer is checked like any input."""
        values = list(choices)
        index = place.selectbox(
            label,
            range(len(values)),
            format_func=lambda i: choices[values[i]],
            **self._kept(option),
        )
        self.options[option] = values[index if index in range(len(values)) else 0]

    def _words(self, place: DeltaGenerator, option: str, label: str, example: str) -> list[str]:
        typed = place.text_input(label, placeholder=f"Such as {example}", **self._kept(option))
        return [word.strip() for word in typed.split(";") if word.strip()]
