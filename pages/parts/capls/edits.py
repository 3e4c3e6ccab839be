"""A visitor's corrections and bans: their work on one split."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.parts.common import controls
from pages.parts.runtime import state
from pages.parts.runtime.work import Work
from zsda_core.experiments.split import Split
from zsda_core.figures import clouds
from zsda_core.inspection.recording import Branch, Recording
from zsda_core.visible import visible


@dataclass(frozen=True)
class Edits:
    """The ``step`` after which they apply, and the rows by their place in the data set."""

    step: int = 0
    corrections: dict[int, Any] = field(default_factory=dict)
    banned: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.corrections or self.banned)

    @property
    def texts(self) -> list[str]:
        """The step, then "row=label" for each correction, and "row" for each ban."""
        corrected = [f"{row}={label}" for row, label in sorted(self.corrections.items())]
        return [str(self.step), *corrected, *map(str, self.banned)] if self else []

    def plus(self, corrections: dict[int, Any], banned: list[int]) -> "Edits":
        """A row's newest edit replaces its earlier one."""
        kept = {row: label for row, label in self.corrections.items() if row not in banned}
        bans = {*self.banned, *banned} - set(corrections)
        return Edits(self.step, kept | corrections, tuple(sorted(bans)))

    def branch(self, trunk: Recording) -> Branch:
        rows, bans = (trunk.history.places(np.array([*r])) for r in (self.corrections, self.banned))
        labels = dict(zip(rows.tolist(), self.corrections.values(), strict=True))
        return Branch(min(self.step, trunk.last_fork), {}, labels, bans.tolist())


def target_rows(split: Split, texts: list[str]) -> list[int]:
    rows = [int(text) for text in dict.fromkeys(texts) if text]
    if not np.isin(rows, split.target_rows).all():
        raise ValueError(rows)
    return rows


def _corrections(split: Split, trunk: Recording, texts: list[str]) -> dict[int, Any]:
    labels = {str(label): label for label in trunk.model.classes_.tolist()}
    pairs = dict(text.split("=", 1) for text in texts if text)
    rows = target_rows(split, list(pairs))
    return {row: labels[name] for row, name in zip(rows, pairs.values(), strict=True)}


def _work(split: Split) -> Work:
    return Work.on("edits", split)


def read(split: Split, trunk: Recording) -> Edits:
    def parse(texts: list[str]) -> Edits:
        step, *rows = texts
        corrections = _corrections(split, trunk, [text for text in rows if "=" in text])
        banned = target_rows(split, [text for text in rows if "=" not in text])
        return Edits(controls.within(0, 1000)([step])).plus({}, banned).plus(corrections, [])

    return _work(split).read(Edits(), parse)


def write(split: Split, edits: Edits) -> None:
    _work(split).write(edits.texts)


def arrive(split: Split, trunk: Recording) -> Edits:
    """``read``, after taking over any edits that a first-release state file has as settings."""
    corrections: dict[int, Any] = state.take("corrections", {}, partial(_corrections, split, trunk))
    banned: list[int] = state.take("banned", [], partial(target_rows, split))
    if corrections or banned:
        step = state.read("branch", 0, controls.within(0, trunk.last_fork), split)
        write(split, Edits(step).plus({}, banned).plus(corrections, []))
    _work(split).mark_address()
    return read(split, trunk)


def move_to_step(split: Split, trunk: Recording, step: int) -> None:
    write(split, replace(read(split, trunk), step=step))


def panel(split: Split, trunk: Recording) -> None:
    """The list of edits, and the ways back."""
    edits, work = read(split, trunk), _work(split)
    with st.container(horizontal=True):
        if work.can_undo:
            st.button("Undo last change", on_click=work.undo)
        if edits:
            st.button("Undo all edits", on_click=write, args=(split, Edits()))
    if not edits:
        st.caption("To correct or ban pseudo-labels, pick rows in the picture.")
        return
    rows = np.array([*edits.corrections, *edits.banned])
    made = [f"corrected to {label}" for label in edits.corrections.values()]
    table = {
        "row": clouds.row_names(split.data, rows),
        "domain": split.data.domain[rows],
        "edit": made + ["banned"] * len(edits.banned),
    }
    with st.expander(f"Your edits: {len(rows):,}"):
        st.dataframe(pd.DataFrame(table).map(visible), hide_index=True)
    st.caption(
        "Corrected rows are always selected, under your label, and banned rows never. A run with "
        "corrections has had help, so its score is no longer an unsupervised one. A link does "
        "not carry your edits; the state file, under “Share this view”, does."
    )
