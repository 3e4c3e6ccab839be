"""All that was learned of the training rows' columns, so that new rows get the same features.

An encoder is plain data. ``rows_to_features.py`` fits one and applies it.
"""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from zsda_core.encoding.images import ImageEncoder
from zsda_core.encoding.sentences import SentenceEncoder
from zsda_core.readers.options import Missing


@dataclass(frozen=True)
class Feature:
    """How one column of X is made from a raw ``column``. By default it is that column's numbers.

    Attributes
    ----------
    name : str
        For people: nothing is ever read from it.
    category : str or None
        If set, the feature is 1 where the column holds this text, and 0 elsewhere.
    entry : int or None
        If set, the feature is this entry of the vector of the column's sentence.
    stand_ins : list of float
        Numbers that were declared to mean "missing".
    median : float or None
        Of the training rows, if gaps are filled. It serves a domain with no number of its own.
    """

    name: str
    column: str
    category: str | None = None
    entry: int | None = None
    stand_ins: list[float] = field(default_factory=list)
    median: float | None = None

    @property
    def is_number(self) -> bool:
        return self.category is None and self.entry is None


@dataclass(frozen=True)
class Encoder:
    """The recipe that turns raw rows into a data set's features.

    Attributes
    ----------
    features : list of Feature
        In the order of X. Empty for images.
    roles : dict
        The columns of the label, the domain, the group and the id. Empty unless it was a table.
    missing : {"stop", "drop-rows", "drop-columns", "fill"}
        What was to be done about gaps.
    sentence_column : str or None
    sentences, images : SentenceEncoder, ImageEncoder or None
        The model that made vectors of them.
    n_columns : int or None
        How many columns the rows had, where only their places tell them apart.
    reading : dict
        The options that say how files are laid out and what their labels mean.
    """

    features: list[Feature] = field(default_factory=list)
    roles: dict[str, str | None] = field(default_factory=dict)
    missing: Missing = "stop"
    sentence_column: str | None = None
    sentences: SentenceEncoder | None = None
    images: ImageEncoder | None = None
    n_columns: int | None = None
    reading: dict[str, Any] = field(default_factory=dict)

    @property
    def categories(self) -> dict[str, list[str]]:
        """Those of each text column."""
        found: dict[str, list[str]] = {}
        for feature in self.features:
            if feature.category is not None:
                found.setdefault(feature.column, []).append(feature.category)
        return found

    def read_options(self) -> dict[str, Any]:
        """What a reader must be told, so that it guesses nothing afresh about new rows."""
        options = self.reading | {role: column or "" for role, column in self.roles.items()}
        # The model needs its columns, so a gap in one of them can no longer be dropped with it.
        options["missing"] = "stop" if self.missing == "drop-columns" else self.missing
        options["features"] = list(dict.fromkeys(feature.column for feature in self.features))
        options["as_written"] = [*self.categories, *filter(None, [self.sentence_column])]
        return options | {"are_new_rows": True}

    def to_json(self) -> dict[str, Any]:
        """Nothing but dicts, lists, strings and numbers."""
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        parts = dict(stored)
        parts["features"] = [Feature(**feature) for feature in stored["features"]]
        parts["sentences"] = stored["sentences"] and SentenceEncoder(**stored["sentences"])
        parts["images"] = stored["images"] and ImageEncoder(**stored["images"])
        return cls(**parts)
