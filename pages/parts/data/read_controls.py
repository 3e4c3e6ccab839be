"""The controls for reading an upload, each with a place for the error that it can settle."""

import zlib
from importlib.util import find_spec
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts.runtime.server import PUBLIC
from zsda_core.readers.options import HUB_MODELS, PIXELS, SENTENCE_MODELS, SEPARATORS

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
# Where no name gives these away, the reader still finds or suggests them by their content.
_OPEN_GUESSES = {"domain_column": "Guess: a domain per file", "group_column": "Guess"}


def _has_models() -> bool:
    return not PUBLIC and find_spec("transformers") is not None


def feature_models() -> list[str]:
    """A closed list: a visitor never names a model, which could be a folder on the server."""
    return [*HUB_MODELS, PIXELS] if _has_models() else [PIXELS]


def how_to_get_models() -> None:
    """Nothing, where they can be chosen."""
    if PUBLIC:
        st.caption("A network's features are far better. For those, run zsda on your own machine.")
    elif not _has_models():
        st.caption(
            'A network\'s features are far better. To get them, run `pip install ".[images]"` in '
            "zsda's source folder, and start the app again."
        )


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
            key=self._kept("header_row"),
        )
        typed = self._text(sheet, "sheet", "Excel sheet", "The largest visible")
        self.options["sheet"] = typed or None
        separator, names, transpose = self._row("separator", "column_names", "transpose")
        separators: dict[str | None, str] = {name: name.capitalize() for name in SEPARATORS}
        self._select(separator, "separator", "Between cells", {None: "Guess"} | separators)
        self.options["column_names"] = self._text(
            names, "column_names", "Column names, if there is no header", "Such as age, sex, label"
        )
        self._transpose(transpose)

    def arrays(self) -> None:
        labels = {
            "features_key": "Key of the features",
            "label_column": "Key of the labels",
            "domain_column": "Key of the domains",
            "id_column": "Key of the row ids",
        }
        *places, transpose = self._row(*labels, "transpose")
        for place, (option, label) in zip(places, labels.items(), strict=True):
            self.options[option] = self._text(place, option, label, "Guess").strip() or None
        self._transpose(transpose)

    def _transpose(self, place: DeltaGenerator) -> None:
        label = "Transpose: samples are columns"
        self.options["transpose"] = place.checkbox(label, key=self._kept("transpose"))

    def sentences(self, names: list[str]) -> None:
        column, features = self._row("sentence_column", "sentence_features")
        choices = {None: "Only if there is no other feature", "": "None"}
        self._select(column, "sentence_column", "Sentences", choices | {n: n for n in names})
        models: dict[str | None, str] = {None: "Counts of words (quick)"}
        if _has_models():
            models |= {name: f"{name} (better)" for name in SENTENCE_MODELS}
        self._select(features, "sentence_features", "Features of the sentences", models)
        how_to_get_models()

    def columns(self, names: list[str], guesses: dict[str, str | None]) -> None:
        # Another header row brings other columns.
        self.key += str(zlib.crc32(repr(names).encode()))
        for place, (role, (label, none)) in zip(self._row(*_ROLES), _ROLES.items(), strict=True):
            first = guesses[role] or ""
            choices: dict[str | None, str] = {first: first}
            # The reader judges these guesses again, once it has seen all the rows.
            if role in ("group_column", "id_column") and first:
                choices = {None: f"Guess: {first}"}
            elif role in _OPEN_GUESSES and not first:
                choices = {None: _OPEN_GUESSES[role]}
            choices.update([("", none), *zip(names, names, strict=True)])
            self._select(place, role, label, choices)
        keep, drop, text = self._row("keep", "drop", "text_columns")
        for place, option, label in (
            (keep, "keep", "Also use as features"),
            (drop, "drop", "Leave out"),
        ):
            self.options[option] = place.multiselect(
                label, names, placeholder="As guessed", select_all=False, key=self._kept(option)
            )
        self._select(
            text, "text_columns", "Text columns", {"encode": "Encode as 0/1", "drop": "Leave out"}
        )

    def values(self) -> None:
        task, blank, merge = self._row("task", "unlabelled", "merge_labels")
        tasks = {None: "Guess", "classification": "Classification", "regression": "Regression"}
        self._select(task, "task", "Task", tasks)
        self._labels(blank, merge)
        missing, stand_ins, names = self._row("missing", "missing_values", "similar_names")
        self._select(names, "similar_names", "Names such as Cat and cat", _TWINS)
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
        how_to_get_models()
        column, blank, merge = self._row("label_column", "unlabelled", "merge_labels")
        typed = self._text(column, "label_column", "Label column of a list file", "Guess")
        self.options["label_column"] = typed.strip().strip('"') if typed.strip() else None
        self._labels(blank, merge)

    def _labels(self, blank: DeltaGenerator, merge: DeltaGenerator) -> None:
        typed = self._words(blank, "unlabelled", "Labels that mean “no label”", "?; -1")
        self.options["unlabelled"] = [word.strip('"') for word in typed]
        self.options["merge_labels"] = self._words(
            merge, "merge_labels", "Labels to merge", "1,2,3=ill; 0=well"
        )

    def _row(self, *options: str) -> list[DeltaGenerator]:
        columns = st.columns(len(options), vertical_alignment="bottom")
        self.places |= dict.fromkeys(options, st.container())
        return list(columns)

    def _kept(self, option: str) -> str:
        """A key under which a control shows the same choice when the visitor comes back."""
        key = f"import {option} {self.key}"
        self._keys.append(key)
        if key not in st.session_state and key in self._earlier:
            st.session_state[key] = self._earlier[key]
        return key

    def _select(
        self, place: DeltaGenerator, option: str, label: str, choices: dict[Any, str]
    ) -> None:
        """The first choice is the default. The browser's answer is checked like any input."""
        values = list(choices)
        index = place.selectbox(
            label,
            range(len(values)),
            format_func=lambda i: choices[values[i]],
            key=self._kept(option),
        )
        self.options[option] = values[index if index in range(len(values)) else 0]

    def _text(self, place: DeltaGenerator, option: str, label: str, hint: str) -> str:
        return place.text_input(label, placeholder=hint, key=self._kept(option))

    def _words(self, place: DeltaGenerator, option: str, label: str, example: str) -> list[str]:
        typed = self._text(place, option, label, f"Such as {example}")
        return [word.strip() for word in typed.split(";") if word.strip()]
