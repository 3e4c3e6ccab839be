"""The choice of a data set and its domains, with which most pages' settings begin."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from zsda_core.datasets import loading
from zsda_core.datasets.builtin import BUILT_IN
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.digits import TILTS_BETWEEN
from zsda_core.experiments.split import Split, default_targets
from zsda_core.figures.parts import Notice, Part, Text
from zsda_core.views.cache import shared
from zsda_core.views.link import Link
from zsda_core.views.phrases import listed, plain
from zsda_core.views.settings import UNLINKED, Group, UnsuitedError

# How the name of a visitor's own data set begins, in a link.
UPLOAD = "upload-"
NO_LABELS = (
    "These data have no labels, so no method can learn from them. Name a label column under "
    "**Bring your own** on the Data page, or go back to other data under **Data set**."
)
# Held-out domains that lie between the sources. Other sets hold out their last domain.
_FIRST_TARGETS = {
    "rotated-digits": ["30"],
    "rotated-digits-disjoint": ["30"],
    "tilted-digits": [f"{tilt:g}" for tilt in TILTS_BETWEEN],
    "turning-moons": ["45", "165", "285"],
    "drifting-curves": ["-0.5", "0.6"],
    # Every fourth of the names, sorted as text.
    "vowels": sorted(map(str, range(1, 77)))[::4],
    "smartwatch": ["5L", "5R", "10L", "10R"],
}
CAVEATS = {
    "rotated-digits": "Held-out images are turned copies of training images.",
    "digit-edges": "This set opens first because the method works on it. On *Digits, as pixels*, "
    "the same images with weaker features, it gains far less.",
    "smartwatch": "Adapting gains nothing here. On the Domain vectors page, the map still shows "
    "something: colour it by side, and by person.",
}


@dataclass(frozen=True)
class SplitChoice(Group):
    """``data`` is a name in a link. With no ``source``, all other labelled domains are sources."""

    data: str
    target: tuple[str, ...]
    source: tuple[str, ...]
    split: Split = field(metadata=UNLINKED)

    @classmethod
    def read(
        cls, link: Link, first_data: str = "rotated-digits", needs_labels: bool = True
    ) -> Self:
        """A page shows its own ``first_data`` until the visitor has chosen."""
        name = link.choice("data", [*loading.available_datasets(), *link.uploads], first_data)
        try:
            data = link.uploads[name] if name in link.uploads else named(name)
            targets = link.choices("target", data.domain_names, first_targets(data), under=data)
            others = [domain for domain in data.labelled_domains if domain not in targets]
            sources = link.choices("source", others, under=data)
            if data.labelled_domains:
                return cls(name, targets, sources, split_of(data, targets, sources))
        except ValueError as error:
            raise UnsuitedError(plain(error)) from error
        if needs_labels:
            raise UnsuitedError(NO_LABELS)
        return cls(name, targets, sources, Split(data, tuple(data.domain_names), ()))


@shared
def named(name: str) -> DomainDataset:
    return loading.load_named(name)


def is_built_in(data: DomainDataset) -> bool:
    """Judged by the content too, since an upload may have any name."""
    return data.name in BUILT_IN and data.fingerprint == named(data.name).fingerprint


def split_of(
    data: DomainDataset, targets: tuple[str, ...] | list[str], sources: tuple[str, ...] = ()
) -> Split:
    """With the sources in the data's own order, so that equal choices share one cached result."""
    found = Split.of(data, targets, sources or None)
    chosen = set(found.sources)
    return replace(found, sources=tuple(name for name in data.domain_names if name in chosen))


@shared
def first_targets(data: DomainDataset) -> list[str]:
    names = data.domain_names
    preferred = [name for name in _FIRST_TARGETS.get(data.name, []) if name in names]
    last = names[-1:] if len(names) > 1 else []
    return default_targets(data) or preferred or last


@shared
def new_classes(split: Split, fate: str = "count as wrong") -> list[Part]:
    """A warning, if the held-out domains have classes that no source has."""
    data = split.data
    if data.classes is None:
        return []
    new = np.setdiff1d(*(data.y[data.labelled_rows(d)] for d in (split.targets, split.sources)))
    message = f"The sources lack the held-out classes {listed(new)}: those rows {fate}."
    return [Notice(message, warns=True)] if len(new) else []


def caveat(data: DomainDataset) -> list[Part]:
    """What to know of a built-in set's scores, for a page that has no sidebar to say it."""
    has_one = data.name in CAVEATS and is_built_in(data)
    return [Text(CAVEATS[data.name], small=True)] if has_one else []
