"""The choice of data and domains, which carries across pages."""

from dataclasses import replace

import numpy as np
import streamlit as st

from pages.parts.common import controls
from pages.parts.common.text import halt, listed, plain
from pages.parts.runtime import state, visitors
from pages.parts.runtime.cache import shared
from zsda_core.datasets import loading
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.titles import title_of
from zsda_core.experiments.split import Split

UPLOAD = "upload"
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
    return replace(found, sources=tuple(d for d in data.domain_names if d in found.sources))


@shared
def named(name: str) -> DomainDataset:
    return loading.load_named(name)


def use_named(name: str) -> None:
    """Switch to a data set, with fresh settings."""
    state.forget(state.current().chosen)
    state.write("data", name)


def use_upload(data: DomainDataset) -> None:
    """Make ``data`` this visitor's own. Raises ValueError if the server has no room for it."""
    visitors.current().keep("data", data)
    use_named(UPLOAD)


def pick(default: str = "rotated-digits") -> Split:
    """The sidebar's pickers. A page shows its own ``default`` until the visitor has chosen."""
    with st.sidebar:
        name, data = _pick_data(default)
        if name in _CAVEATS:
            st.caption(_CAVEATS[name])

        def keep_data() -> None:
            state.write("data", name)

        targets = controls.choices(
            "Held-out domains",
            "target",
            data.domain_names,
            first_targets(data),
            under=data,
            then=keep_data,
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
    try:
        return split_of(data, targets, sources)
    except ValueError as error:
        halt(plain(error))


def _pick_data(default: str) -> tuple[str, DomainDataset]:
    upload = visitors.current().uploads.get("data")
    if upload is None and state.current().chosen.get("data") == [UPLOAD]:
        use_named(default)
        state.current().notices.append(
            "These settings were for an upload, which no link or state file carries. "
            "Upload it on the Data page."
        )
    name = controls.choice(
        "Data set",
        "data",
        [*loading.available_datasets(), *([UPLOAD] if upload else [])],
        default,
        then=lambda: use_named(st.session_state["set-data"]),
        format_func=lambda name: (
            f"{upload.name} (yours)" if upload and name == UPLOAD else title_of(name)
        ),
    )
    try:
        return name, upload if upload and name == UPLOAD else named(name)
    except ValueError as error:
        halt(plain(error), st.error)


def first_targets(data: DomainDataset) -> list[str]:
    names, labelled = data.domain_names, data.labelled_domains
    preferred = [name for name in _FIRST_TARGETS.get(data.name, []) if name in names]
    return [name for name in names if name not in labelled] or preferred or names[1:][-1:]


@shared
def _new_classes(split: Split) -> list[object]:
    data = split.data
    labels = [data.y[data.labelled_rows(names)] for names in (split.targets, split.sources)]
    return list(np.setdiff1d(*labels)) if data.task == "classification" else []


def warn_of_new_classes(split: Split) -> None:
    if new := _new_classes(split):
        st.warning(
            f"The sources lack the held-out classes {listed(new)}: those rows count as wrong."
        )
