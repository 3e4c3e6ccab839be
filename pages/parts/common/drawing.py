"""Drawing a view's parts with Streamlit. The static site writes the same parts as HTML."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from pages.parts.common import live, player, widgets
from pages.parts.runtime import state, web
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


def draw(parts: Sequence[Part], under: Any = None) -> None:
    """``under`` is the thing that the players' positions and the choices refer to."""
    for part in parts:
        _draw(part, under)


def _draw(part: Part, under: Any) -> None:
    match part:
        case Chart():
            live.show(part, under)
        case Live():
            live.run(part, under)
        case Player():
            player.draw(part, under)
        case Caption():
            web.mount("caption", f"caption-{part.player}", part.data)
        case Text(small=True):
            if part.markdown:
                st.caption(part.markdown)
        case Text():
            st.markdown(part.markdown, help=part.explanation)
        case Finding():
            st.container(key="finding").markdown(part.markdown, help=part.explanation)
        case Notice():
            (st.warning if part.warns else st.info)(part.markdown)
        case Table():
            st.dataframe(part.frame, hide_index=not part.shows_index)
        case Fold():
            with st.expander(part.title, expanded=part.is_open):
                draw(part.parts, under)
        case Columns():
            places = st.columns(part.widths or len(part.columns))
            for place, column in zip(places, part.columns, strict=True):
                with place:
                    draw(column, under)
        case Strip():
            key = f"above-{part.key}"
            with st.container(key=key, horizontal=True, vertical_alignment="center"):
                draw(part.parts, under)
        case Choice():
            chosen = state.current().choice(part.name, part.options, part.start, under)
            widgets.choice(part.label, part.name, st.select_slider)
            draw(part.parts_for(chosen), under)
