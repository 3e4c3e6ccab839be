"""The choice of data and domains, which carries across pages."""

from collections import Counter
from dataclasses import replace

import numpy as np
import streamlit as st

from pages.parts.common import controls
from pages.parts.common.text import halt, listed, plain
from pages.parts.runtime import state, visitors
from zsda_core.datasets import loading
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.titles import title_of
from zsda_core.experiments.split import Split, default_targets
from zsda_core.figures.parts import Part, Text
from zsda_core.views.cache import shared

UPLOAD = "upload"
NO_LABELS = (
    "These data have no labels, so no method can learn from them. Name a label column under "
    "**Bring your own** on the Data page, or go back to other data under **Data set**."
)
_MOST_UPLOADS = 10
# Held-out domains that lie between the sources. Other sets hold out their last domain.
_FIRST_TARGETS = {
    "rotated-digits": ["30"],
    "rotated-digits-disjoint": ["30"],
    "turning-moons": ["45", "165", "285"],
    "drifting-curves": ["-0.5", "0.6"],
    # Every fourth of the names, sorted as text.
    "vowels": sorted(map(str, range(1, 77)))[::4],
    "smartwatch": ["5L", "5R", "10L", "10R"],
}
_CAVEATS = {
    "rotated-digits": "Held-out images are turned copies of training images.",
    "digit-edges": "This set opens first because the method works on it. On *Digits, as pixels*, "
    "the same images with weaker features, it gains far less.",
    "smartwatch": "Adapting gains nothing here. The map still shows something: colour it "
    "by side, and by person.",
}


def split_of(data: DomainDataset, targets: list[str], sources: list[str] | None = None) -> Split:
    """With the sources in the data's own order, so that equal choices share one cached result."""
    found = Split.of(data, targets, sources or None)
    chosen = set(found.sources)
    return replace(found, sources=tuple(name for name in data.domain_names if name in chosen))


@shared
def named(name: str) -> DomainDataset:
    return loading.load_named(name)


def use_named(name: str) -> None:
    state.write("data", name)
    # Domains that came with a link, and that no run has read, belong to the data that it named.
    state.forget(state.current().unread & {"target", "source"})


def uploads() -> dict[str, DomainDataset]:
    """The visitor's own data sets, oldest first, by their names in an address."""
    return visitors.current().uploads_named(UPLOAD)


def upload_name(data: DomainDataset) -> str:
    """It follows from the content, so that a link or a state file fits no other upload."""
    return f"{UPLOAD}-{data.full_fingerprint[:8]}"


def use_upload(data: DomainDataset) -> None:
    """Add ``data`` to this visitor's own. Raises ValueError if there is no room for it."""
    name = upload_name(data)
    if name not in uploads() and len(uploads()) >= _MOST_UPLOADS:
        raise ValueError(f"You have {_MOST_UPLOADS} uploads, which is the most. Remove one first.")
    visitors.current().keep(name, data)
    use_named(name)


def is_on_upload() -> bool:
    """Whether the visitor's chosen data are their own, without drawing the picker."""
    chosen = (
        state.current().chosen if "data" in state.current().chosen else state.session().selection
    )
    return chosen.get("data", [""])[-1] in uploads()


def pick(default: str = "rotated-digits", needs_labels: bool = True) -> Split:
    """The sidebar's pickers. A page shows its own ``default`` until the visitor has chosen."""
    with st.sidebar:
        name, data = _pick_data(default)
        if state.current().draws:
            state.session().data_fingerprint = data.fingerprint
            if name in _CAVEATS:
                st.caption(_CAVEATS[name])

        def keep_data() -> None:
            state.write("data", name)

        def held_out() -> None:
            keep_data()
            _part_sources_from_targets()

        targets = controls.choices(
            "Held-out domains",
            "target",
            data.domain_names,
            first_targets(data),
            under=data,
            then=held_out,
            placeholder="None",
            help="A domain is one setting in which rows were collected: an angle, a camera, a "
            "school. The labels of a held-out (target) domain are used only to score.",
        )
        sources = controls.choices(
            "Source domains",
            "source",
            [domain for domain in data.labelled_domains if domain not in targets],
            under=data,
            then=keep_data,
            placeholder="All the others",
            help="The domains whose labels a model learns from.",
        )
    if not data.labelled_domains:
        if needs_labels:
            halt(NO_LABELS)
        return Split(data, tuple(data.domain_names), ())
    try:
        return split_of(data, targets, sources)
    except ValueError as error:
        halt(plain(error))


def _part_sources_from_targets() -> None:
    chosen = state.current().chosen
    sources = [name for name in chosen.get("source", []) if name]
    if moved := [name for name in sources if name in chosen["target"]]:
        rest = [name for name in sources if name not in moved]
        state.write("source", rest)
        now = listed(rest) if rest else "all the others"
        state.notify(f"{listed(moved)} is now held out, so the sources are {now}.")


def _check_upload(own: dict[str, DomainDataset]) -> None:
    """Settings that were made for one upload must not pass unnoticed to other data."""
    page = state.current()
    name = page.chosen.get("data", [""])[-1]
    if name == UPLOAD and own:  # the first release did not say which
        page.chosen["data"] = [newest := list(own)[-1]]
        state.notify(
            "These settings were for an upload, and do not say which. They are applied to your "
            f"latest, {plain(own[newest].name)}: check that it is the same."
        )
    elif name.partition("-")[0] == UPLOAD and name not in own:
        state.forget(page.chosen)
        state.session().selection = {}
        state.notify(
            "These settings were for an upload that this server does not have from you, and that "
            "no link or state file carries. Upload it on the Data page, and open them again."
        )


def upload_titles() -> dict[str, str]:
    """Plain text. Uploads of one name are numbered."""
    titles, seen = {}, Counter[str]()
    for name, data in uploads().items():
        seen[data.name] += 1
        number = f", {seen[data.name]}" if seen[data.name] > 1 else ""
        titles[name] = f"{data.name} (yours{number})"
    return titles


def _pick_data(default: str) -> tuple[str, DomainDataset]:
    own, titles = uploads(), upload_titles()
    _check_upload(own)
    name = controls.choice(
        "Data set",
        "data",
        [*loading.available_datasets(), *own],
        default,
        format_func=lambda name: titles.get(name) or title_of(name),
    )
    try:
        return name, own[name] if name in own else named(name)
    except ValueError as error:
        halt(plain(error), st.error)


@shared
def first_targets(data: DomainDataset) -> list[str]:
    names = data.domain_names
    preferred = [name for name in _FIRST_TARGETS.get(data.name, []) if name in names]
    return default_targets(data) or preferred or names[1:][-1:]


@shared
def _new_classes(split: Split) -> list[object]:
    data = split.data
    labels = [data.y[data.labelled_rows(names)] for names in (split.targets, split.sources)]
    return list(np.setdiff1d(*labels)) if data.task == "classification" else []


def warn_of_new_classes(split: Split, fate: str = "count as wrong") -> None:
    if new := _new_classes(split):
        st.warning(f"The sources lack the held-out classes {listed(new)}: those rows {fate}.")


def caveat(data: DomainDataset) -> list[Part]:
    """What to know of a built-in set's scores, for a page that has no sidebar to say it."""
    is_named = data.name in _CAVEATS and data.fingerprint == named(data.name).fingerprint
    return [Text(_CAVEATS[data.name], small=True)] if is_named else []
