"""The Data page's list of what is kept for a visitor, with sizes and a way to remove each."""

from typing import NamedTuple

import streamlit as st

from pages.parts.common import split_picker
from pages.parts.runtime import kept, state, visitors
from pages.parts.runtime.store import RESULT, UPLOADED, WORK, Item
from zsda_core.datasets.limits import MB
from zsda_core.views.link import SPLIT_SETTINGS
from zsda_core.views.phrases import listed, plain
from zsda_core.words import counted


class _Row(NamedTuple):
    title: str
    items: list[Item]


def panel() -> None:
    if not (rows := _rows(visitors.current())):
        return
    if not (store := kept.store):
        with st.expander("Your uploads"):
            st.caption("They are in this server's memory alone, until you have been away a while.")
            _draw(rows)
        return
    total = _size([item for row in rows for item in row.items])
    with st.expander(f"Kept on this computer: {total}", key="kept"):
        _draw(rows)
        st.caption(
            f"It is all in {plain(store.folder)}. Past {store.budget // MB:,} MB, the results that "
            "have gone unused longest make way. Nothing of your own goes unless you remove it."
        )


def _rows(visitor: visitors.Visitor) -> list[_Row]:
    items = kept.items_of(visitor)
    titles = {item.name: item.details["title"] for item in items if item.kind in UPLOADED}
    rows = []
    for name, title in (titles | split_picker.upload_titles()).items():
        rows.append(_Row(title, kept.belonging_to(visitor, name, items)))
        items = [item for item in items if not any(item is own for own in rows[-1].items)]
    if kept.store:
        for kind in sorted({kept.place_of(item)[0] for item in items if item.kind == WORK}):
            made = [item for item in items if item.kind == WORK and kept.place_of(item)[0] == kind]
            rows.append(_Row(f"your {kind}", made))
        rows.append(_Row("results on built-in data", [i for i in items if i.kind == RESULT]))
        rows.append(_Row("other browsers' work", kept.of_other_browsers(visitor)))
    return [row for row in rows if row.items]


def _draw(rows: list[_Row]) -> None:
    for number, row in enumerate(rows):
        with st.container(horizontal=True, vertical_alignment="center"):
            key = f"remove {number} {row.title}"
            st.button(f"Remove {plain(row.title)}", key=key, on_click=_remove, args=(row,))
            if kept.store:
                st.caption(_contents(row.items), width="content")


def _contents(items: list[Item]) -> str:
    """Of an upload, what goes with it."""
    if items[0].kind not in UPLOADED or items[0].visitor != visitors.current().token:
        return _size(items)
    made = sorted({kept.place_of(item)[0] for item in items if item.kind == WORK})
    n_results = sum(item.kind == RESULT for item in items)
    beside = [f"your {listed(made)}"] if made else []
    beside += [counted(n_results, "result")] if n_results else []
    return f"{_size(items)}, with {' and '.join(beside)}" if beside else _size(items)


def _size(items: list[Item]) -> str:
    size = sum(item.size for item in items)
    return f"{size / MB:,.1f} MB" if size >= MB else f"{max(1, round(size / 1024))} kB"


def _remove(row: _Row) -> None:
    visitor, first = visitors.current(), row.items[0]
    is_upload = first.kind in UPLOADED and first.visitor == visitor.token
    if is_upload:  # with all that has been made of it since the list was drawn
        kept.remove_upload(visitor, first.name)
    else:
        kept.remove(visitor, row.items)
    for name in [name for name in st.session_state if str(name).startswith("import read ")]:
        del st.session_state[name]
    if state.current().shown.get("data") == [first.name]:
        state.forget(SPLIT_SETTINGS)
        state.session().selection = {}
