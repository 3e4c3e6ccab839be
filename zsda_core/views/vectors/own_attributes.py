"""A visitor's table of attributes, which is kept as a piece of work: a list of texts."""

import json

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.limits import PUBLIC_LIMITS, Limits
from zsda_core.datasets.loading import read_attributes
from zsda_core.datasets.notes import as_note
from zsda_core.inspection.map_reading import Attributes

_MOST_ATTRIBUTES, _MOST_CHARACTERS = 100, 1_000_000


def read(
    file_name: str, content: bytes, data: DomainDataset, is_public: bool
) -> tuple[list[str], list[str]]:
    """The texts to keep, and warnings on the names that did not match."""
    limits = PUBLIC_LIMITS if is_public else Limits()
    attributes, notes = read_attributes({file_name: content}, data.domain_names, limits=limits)
    texts = [json.dumps(attributes, default=str)]
    from_texts(texts)
    return texts, [note.words for note in map(as_note, notes) if note.kind == "warning"]


def from_texts(texts: list[str]) -> Attributes:
    """Raises ValueError or TypeError for anything else, since a state file may be a stranger's."""
    attributes = {name: dict(values) for name, values in dict(json.loads(texts[0])).items()}
    if len(attributes) > _MOST_ATTRIBUTES or len(texts[0]) > _MOST_CHARACTERS:
        raise ValueError(
            f"The page takes {_MOST_ATTRIBUTES} attributes and {_MOST_CHARACTERS:,} characters at "
            "most. zsda map --attributes takes more."
        )
    cells = [cell for values in attributes.values() for cell in (*values, *values.values())]
    if not all(isinstance(cell, str | int | float | None) for cell in [*attributes, *cells]):
        raise ValueError("An attribute holds numbers or words.")
    return attributes
