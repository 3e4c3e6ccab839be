"""What the three subspace pages share: their settings, their checks and their cached figures."""

from typing import Any

import streamlit as st

from pages.parts.common import controls
from pages.parts.common.split_picker import warn_of_new_classes
from pages.parts.common.text import halt, sampling_note
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.encoding.scaling import PREPROCESSING
from zsda_core.experiments.split import Split
from zsda_core.experiments.warning import centring_note, source_warning
from zsda_core.inspection.flat_views import Drawn
from zsda_core.registry import offers
from zsda_core.subspace.centring import CENTRINGS
from zsda_core.views.cache import shared
from zsda_core.words import counted

FIRST_DATA = "digit-edges"
FEW_DIMENSIONS = 16

_MOST_DIMENSIONS = 256
_PREPROCESSED = {"none": "not rescaled", "l2": "not rescaled", "standardise": "standardised"}


def need_classes(split: Split) -> None:
    if split.data.task != "classification":
        halt(
            "SLPP pulls the rows of each class together, and these labels are numbers, with no "
            "classes. Choose another data set, or see these data on the Domain vectors page."
        )


def need_target(split: Split, why: str) -> None:
    if not split.targets:
        halt(f"{why} Choose a held-out domain in the sidebar.")


def dimension(data: DomainDataset, **arguments: Any) -> int:
    """The control for d. The paper's 128 suits its wide features, and far fewer suit the digits."""
    width, n_classes = data.X.shape[1], 0 if data.classes is None else len(data.classes)
    most = min(max(width, 2), _MOST_DIMENSIONS)
    return controls.number(
        "Dimensions kept, d",
        "d",
        1,
        most,
        min(most, 128 if width > 512 or n_classes > 16 else FEW_DIMENSIONS),
        under=data,
        help="A subspace is a few weighted sums of the features that stand in for all of them. "
        "d is how many. It is cut down to what the data allow.",
        **arguments,
    )


def preprocessing() -> str:
    return controls.choice(
        "Preprocessing",
        "preprocessing",
        PREPROCESSING,
        help="“standardise” gives every column the same spread, and “auto” does so unless they "
        "look like pixels or a network's features. Each row is then scaled to length 1 in any "
        "case, so “none” and “l2” agree here. No label plays a part.",
    )


def centring() -> str:
    return controls.choice(
        "Centring",
        "centring",
        CENTRINGS,
        help="The paper centres on the mean of all rows, which scatters a class that holds most of "
        "them. “balanced” centres as if the classes were equally large, and “auto” does so where "
        "one source class is much larger than the others.",
    )


@shared
def _source_warning(split: Split, fit: Any) -> str | None:
    return source_warning(fit.model, split)


def note_sampling(split: Split, drawn: Drawn, n_target: int | None = None) -> None:
    n_target = len(split.target_rows) if n_target is None else n_target
    sampling_note(len(drawn.rows), len(split.source_rows) + n_target)


def caveats(split: Split, fit: Any, new_classes: str = "count as wrong") -> None:
    """What one must know to trust the picture. ``fit`` has a ``model`` and a ``fingerprint``.

    ``new_classes`` says what becomes of the rows of classes that no source has.
    """
    model = fit.model
    if warning := _source_warning(split, fit):
        st.warning(warning)
    if note := centring_note(model):
        st.info(f"{note} *Advanced* has the choice.")
    if not warning and (width := split.data.X.shape[1]) <= 3:
        st.info(
            f"With {counted(width, 'feature')}, SLPP has little to work with: it scales "
            "each row to length 1, so only the row's direction is left to tell the classes apart. "
            "The Playground page first lifts such points into more features."
        )
    warn_of_new_classes(split, new_classes)
    note = f"In this fit, the columns are {_PREPROCESSED[model.preprocessor_.kind]}"
    if "subspace" in offers(model):
        note += f", and d = {model.n_components_}"
        if model.n_components_ < model.n_components:
            note += ", the most that these data allow"
    st.sidebar.caption(f"{note}.")
