"""The choices that a user can make about reading."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, cast, get_args

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from zsda_core.datasets.limits import Limits
from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.readers.earlier import Earlier, Role
from zsda_core.task import Task

PIXELS = "pixels"
HUB_MODELS = ("facebook/dinov2-small", "microsoft/resnet-50")
WORDS = "words"
SENTENCE_MODELS = ("sentence-transformers/all-MiniLM-L6-v2",)
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}

Missing = Literal["stop", "drop-rows", "drop-columns", "fill"]
TextColumns = Literal["encode", "drop"]
SimilarNames = Literal["stop", "merge", "keep"]
DecimalMark = Literal[".", ","]
Separator = Literal["comma", "semicolon", "tab", "bar", "space"]

# Told what is being done, how much of it is done, and how much there is (0 if unknown).
Progress = Callable[[str, int, int], None]

_CHOICES = {
    "task": (None, *get_args(Task)),
    "missing": get_args(Missing),
    "text_columns": get_args(TextColumns),
    "similar_names": get_args(SimilarNames),
    "decimal": (None, *get_args(DecimalMark)),
    "separator": (None, *get_args(Separator)),
}
_LISTS = ("keep", "drop", "missing_values", "unlabelled", "merge_labels", "column_names")


class Lasting(TypedDict, total=False):
    """The options that hold for a later file as well. None of them can name another file."""

    task: Task
    encoding: str
    header_row: int
    column_names: list[str]
    transpose: bool
    features_key: str
    unlabelled: list[str]
    merge_labels: list[str]
    similar_names: SimilarNames
    seed: int


def no_progress(work: str, done: int, total: int) -> None:
    """The ``Progress`` that shows nothing."""


@dataclass(frozen=True)
class ReadOptions:
    """How to read a user's files. None means "guess"; every guess ends up in the data's notes.

    Parameters
    ----------
    label_column, domain_column, group_column, id_column : str, optional
        A column's name in any case, ``"first"`` or ``"last"``; or ``""`` for "there is none". In
        an .npz or .mat file, an array's key.
    features_key : str, optional
        The key of the features in an .npz or .mat file.
    task : {"classification", "regression"}, optional
    keep, drop : sequence of str
        Columns to use as features, or to leave out, whatever the guess.
    features : sequence of str
        Exactly the features to make from a table: the ``feature_names_in_`` of a model that has
        no encoder. No role is guessed for a column of such a name.
    as_written : sequence of str
        Columns whose cells stay text, so that the code 01 does not become the number 1.
    earlier : Earlier, optional
        Set where these are later rows for a fitted encoder. They may lack its labels or ids.
    may_download : bool
        Whether a model of images or sentences may be fetched from the hub.
    text_columns : {"encode", "drop"}
        Whether a text column with few values becomes one 0/1 feature per value.
    missing : {"stop", "drop-rows", "drop-columns", "fill"}
        What to do about feature cells without a number. ``fill`` takes the domain's median.
    missing_values : sequence of float or str
        Stand-ins that count as missing cells: -999 in all columns, or ``"chol=0"`` in one.
    unlabelled : sequence of str
        Labels that mean "no label", as an empty cell does. With ``""`` among them, a domain whose
        every label is NA, ? or -1 keeps it as a class.
    merge_labels : sequence of str
        Labels to join or rename, each written as in ``"1,2,3,4=disease"``.
    similar_names : {"stop", "merge", "keep"}
        What to do about labels or domains that differ only in case or spaces.
    encoding : str
        Of a text file. The default is UTF-8, with or without a byte-order mark.
    decimal : {".", ","}, optional
    separator : {"comma", "semicolon", "tab", "bar", "space"}, optional
        What stands between the cells of a text table. ``space`` is any run of spaces and tabs.
    column_names : sequence of str
        For tables with no header: a list, or one text with commas between the names.
    transpose : bool
        Whether each sample is a column, and each feature a row.
    header_row : int, optional
        The row of the column names, counted from 1; 0 if there is none.
    sheet : str, optional
        Of a workbook. By default the visible one with the most cells.
    image_features : str
        ``"pixels"``, or a Hugging Face model's name or folder.
    white : int, optional
        The level that is white in 16-bit images. By default, that of the fewest bits that fit all.
    sentence_column : str, optional
        A column of sentences to make features from. By default, one that is the only feature.
    sentence_features : str, optional
        ``"words"``, which is the default, or a Hugging Face model's name or folder.
    device : str
        Where such a model runs, such as ``"cpu"`` or ``"cuda"``.
    seed : int
        For the sample that is drawn from the N-BaIoT files.
    limits : Limits
    progress : callable
    """

    label_column: str | None = None
    domain_column: str | None = None
    group_column: str | None = None
    id_column: str | None = None
    task: Task | None = None
    keep: Sequence[str] = ()
    drop: Sequence[str] = ()
    features: Sequence[str] = ()
    text_columns: TextColumns = "encode"
    missing: Missing = "stop"
    missing_values: Sequence[float | str] = ()
    unlabelled: Sequence[str] = ()
    similar_names: SimilarNames = "stop"
    encoding: str = "utf-8-sig"
    decimal: DecimalMark | None = None
    header_row: int | None = None
    sheet: str | None = None
    image_features: str = PIXELS
    device: str = "cpu"
    seed: int = 0
    limits: Limits = field(default_factory=Limits)
    progress: Progress = no_progress
    features_key: str | None = None
    merge_labels: Sequence[str] = ()
    separator: Separator | None = None
    column_names: Sequence[str] = ()
    transpose: bool = False
    sentence_column: str | None = None
    sentence_features: str | None = None
    as_written: Sequence[str] = ()
    earlier: Earlier | None = None
    white: int | None = None
    may_download: bool = True

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                allowed = ", ".join(repr(choice) for choice in choices if choice)
                raise ReadError(f"{name} must be one of {allowed}; got {value!r}", Cure(name))
        if self.white is not None and not 0 < self.white < 2**16:
            raise ReadError(f"white must be from 1 to 65,535; got {self.white!r}", Cure("white"))
        if isinstance(self.column_names, str):
            names = [name.strip() for name in self.column_names.split(",")]
            object.__setattr__(self, "column_names", names if any(names) else [])
        for name in _LISTS:
            value = getattr(self, name)
            one = isinstance(value, str | int | float)
            object.__setattr__(self, name, (value,) if one else tuple(value))

    def choices(self) -> dict[str, Any]:
        """The options that differ from their defaults and bear on what is read."""
        return {
            option.name: getattr(self, option.name)
            for option in fields(self)
            if option.name not in ("limits", "progress", "earlier")
            and getattr(self, option.name) != option.default
        }

    def for_later_files(self) -> Lasting:
        """Those of ``choices`` that an encoder remembers, as JSON can hold them."""
        lasting = {
            name: list(map(str, value)) if name in _LISTS else value
            for name, value in self.choices().items()
            if name in Lasting.__annotations__
        }
        return cast(Lasting, lasting)

    def named_roles(self) -> dict[Role, str]:
        return {role: name for role in get_args(Role) if (name := getattr(self, role))}

    def inherits(self, role: str) -> bool:
        """Whether this role's column was named by an earlier file, and so may be absent."""
        return bool(self.earlier and (role, getattr(self, role)) in self.earlier.roles.items())
