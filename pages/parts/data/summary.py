"""What is said of an upload: before it is put to use, and after."""

from collections.abc import Iterable

import streamlit as st

from pages.parts.common import split_picker
from pages.parts.runtime.server import page_path
from zsda_core.datasets.notes import as_note
from zsda_core.datasets.outline import Outline
from zsda_core.experiments.split import Split
from zsda_core.views.phrases import listed, plain
from zsda_core.views.split_choice import NO_LABELS


def before(outline: Outline) -> None:
    """The rows, domains, classes and ids, and all that the reader guessed or suspects."""
    domains = outline.domains
    rows, labelled = domains["rows"].sum(), domains["labelled"].sum()
    size = f"{rows:,} rows ({labelled:,} labelled)"
    if outline.n_features is not None:
        size += f" × {outline.n_features:,} features"
    facts = [f"Domains: {listed(domains.index, 12)}."]
    if labelled and (blank := list(domains.index[domains["labelled"] == 0])):
        facts[0] += f" To be predicted, as they have no labels: {listed(blank)}."
    facts.append(
        "The labels are numbers to predict, by regression."
        if outline.classes is None
        else f"Classes: {listed(outline.classes, 12) or 'none'}."
    )
    facts.append(
        f"Ids: {listed(outline.first_ids)} …" if outline.first_ids else "Ids: row numbers."
    )
    if outline.feature_names:
        facts.append(f"Features: {listed(outline.feature_names, 12)}.")
    st.markdown(f"**{size}.**\n" + "".join(f"\n- {fact}" for fact in facts))
    show_notes(outline.notes)


def note_text(message: str | Exception) -> str:
    """A reader's note or error, without the command line's flags: the page has controls."""
    return plain(as_note(message).words)


def show_notes(notes: Iterable[str]) -> None:
    """What the reader guessed, in small print; then each of its warnings."""
    typed = [as_note(note) for note in notes]
    if remarks := [note for note in typed if note.kind == "remark"]:
        st.caption("  \n".join(map(note_text, remarks)))
    for note in typed:
        if note.kind == "warning":
            st.warning(note_text(note))


def where_next(split: Split) -> None:
    """For the visitor's own data: the way to their predictions."""
    data = split.data
    if not split_picker.is_on_upload():
        return
    if not data.labelled_domains:
        st.info(NO_LABELS)
        return
    with st.container(border=True):
        if split.targets:
            st.markdown(
                f"**To get predictions for {listed(split.targets)}**, open a method's page, and "
                "there its last tab."
            )
        else:
            st.markdown(
                "**To get predictions**, hold out a domain in the sidebar, or upload these rows "
                "again with the new ones. Then open a method's page, and its last tab."
            )
        with st.container(horizontal=True):
            st.page_link(page_path("vectors"), label="Domain vectors →")
            if data.task == "classification":
                st.page_link(page_path("capls"), label="CAPLS →")
            st.page_link(page_path("compare"), label="Not sure which? Get advice →")
