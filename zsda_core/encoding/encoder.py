"""All that was learned of the training rows' columns, so that new rows get the same features.

An encoder is plain data. ``rows_to_features.py`` fits one and applies it.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import PurePath
from typing import Any, Self, get_args

from zsda_core.datasets.limits import Limits
from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.encoding.images import ImageEncoder
from zsda_core.encoding.sentences import SentenceEncoder
from zsda_core.readers.earlier import Earlier, Role
from zsda_core.readers.images.decoding import WHITE_OF_16_BITS
from zsda_core.readers.options import PIXELS, WORDS, Lasting, Missing, ReadOptions

_LARGEST_SIDE = 1024
_MOST_STAND_INS = 1000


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
    mark : str or None
        If set, the feature is 1 where a measurement is a bound ("<" or ">"), or is this word.
    number : float or None
        What the measurement is taken to be where it is that word.
    takes_blanks : bool
        Whether an empty cell means this category, as where pandas has read "None".
    stand_ins : list of float
        Numbers that were declared to mean "missing".
    median : float or None
        Of the training rows, if gaps are filled. It serves a domain with no number of its own.
    """

    name: str
    column: str
    category: str | None = None
    entry: int | None = None
    mark: str | None = None
    number: float | None = None
    takes_blanks: bool = False
    stand_ins: list[float] = field(default_factory=list)
    median: float | None = None

    @property
    def is_number(self) -> bool:
        return self.category is None and self.entry is None and self.mark is None


@dataclass(frozen=True)
class Encoder:
    """The recipe that turns raw rows into a data set's features.

    Attributes
    ----------
    features : list of Feature
        In the order of X. Empty for images.
    earlier : Earlier
        The training files' columns and their roles, and the names of their classes and domains.
    attributes : list of str
        The columns that were constant within each domain.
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

    __pydantic_config__ = {"allow_inf_nan": False}  # noqa: RUF012

    features: list[Feature] = field(default_factory=list)
    earlier: Earlier = field(default_factory=Earlier)
    attributes: list[str] = field(default_factory=list)
    missing: Missing = "stop"
    sentence_column: str | None = None
    sentences: SentenceEncoder | None = None
    images: ImageEncoder | None = None
    n_columns: int | None = None
    reading: Lasting = field(default_factory=lambda: Lasting())

    @property
    def columns(self) -> list[str]:
        """The raw columns that later rows must have."""
        return list(dict.fromkeys(feature.column for feature in self.features))

    @property
    def pretrained(self) -> str | None:
        """The hub name or folder of the network that embeds images or sentences, if one does."""
        part = self.images or self.sentences
        return part.model if part and part.model not in (PIXELS, WORDS) else None

    @property
    def categories(self) -> dict[str, list[str]]:
        """Those of each text column."""
        found: dict[str, list[str]] = {}
        for feature in self.features:
            if feature.category is not None:
                found.setdefault(feature.column, []).append(feature.category)
        return found

    def read_options(self, given: Mapping[str, Any]) -> ReadOptions:
        """What a reader is told about later rows. The user's ``given`` options come first."""
        named = [given.get(role) for role in get_args(Role)]
        roles: dict[str, str] = {
            role: name for role, name in self.earlier.roles.items() if name not in named
        }
        remembered: dict[str, Any] = {
            **self.reading,
            **roles,
            # The model needs its columns, so a gap in one can no longer be dropped with it.
            "missing": "stop" if self.missing == "drop-columns" else self.missing,
            "features": self.columns,
            "as_written": [*self.categories, *filter(None, [self.sentence_column])],
            "earlier": self.earlier,
            "may_download": bool(given.get("image_features") or given.get("sentence_features")),
        }
        return ReadOptions(**{**remembered, **given})

    def with_model_from(self, given: Mapping[str, Any]) -> Self:
        """With its network taken from where the user says, such as a folder that has moved."""
        kind, option = "images", "image_features"
        if not self.images:
            kind, option = "sentences", "sentence_features"
        part, place = getattr(self, kind), given.get(option)
        if not (part and place):
            return self
        if PurePath(place).name != PurePath(part.model).name:
            raise ReadError(
                f"The model was trained on features from {part.model}, and needs the same again",
                Cure(option),
            )
        return replace(self, **{kind: replace(part, model=place)})

    def to_json(self) -> dict[str, Any]:
        """Nothing but dicts, lists, strings and numbers."""
        return asdict(self)

    @classmethod
    def from_json(cls, stored: object) -> Self:
        """Checked, since a model file may be a stranger's. Unknown keys are ignored."""
        from pydantic import TypeAdapter, ValidationError

        try:
            encoder = TypeAdapter(cls).validate_json(json.dumps(stored), strict=True)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))[:100]
            raise ValueError(f"The encoder is damaged, at {place}: {first['msg']}.") from None
        if fault := encoder._fault():
            raise ValueError(f"The encoder is damaged: {fault}.")
        return encoder

    def _fault(self) -> str | None:
        """What is wrong with values of the right types."""
        entries = [feature.entry for feature in self.features if feature.entry is not None]
        part = self.images or self.sentences
        if bool(self.images) == bool(self.features):
            return "it needs either columns or images"
        if entries != list(range(len(entries))) or bool(entries) != bool(self.sentences):
            return "its features do not fit its sentences"
        if self.sentences and self.sentence_column not in self.columns:
            return "it has no column of sentences"
        if self.sentences and not 0 < self.sentences.n_hashes <= Limits.features:
            return "its words are counted in too many or too few columns"
        if self.images and not 0 < self.images.side <= _LARGEST_SIDE:
            return "its images have an impossible size"
        if self.images and not 0 < self.images.white <= WHITE_OF_16_BITS:
            return "its images have an impossible white"
        if part and not re.fullmatch(r"\w*", part.revision or ""):
            return "its network's revision is no commit"
        if any(len(set(names)) < len(names) for names in self.categories.values()):
            return "a category comes twice"
        if any(len(feature.stand_ins) > _MOST_STAND_INS for feature in self.features):
            return "a column has too many marks for a gap"
        return None
