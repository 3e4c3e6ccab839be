"""Which column is the label, the domain, the group and the id, judged by their names."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.readers.label_types import fold
from zsda_core.readers.options import ReadOptions
from zsda_core.words import listing

# In order of preference. Each may be a plural, or be followed by a word of _ENDING.
_WORDS = {
    "label_column": "label class target y outcome response category diagnosis",
    "domain_column": "domain site source dataset hospital school centre center device batch "
    "environment location",
    "group_column": "group patient subject participant person user",
}
_PLURALS = {
    "class": "classes",
    "category": "categories",
    "diagnosis": "diagnoses",
    "batch": "batches",
}
_USUAL = {
    role: {
        form: rank
        for rank, word in enumerate(words.split())
        for form in (word, _PLURALS.get(word, f"{word}s"))
    }
    for role, words in _WORDS.items()
}
_ENDING = re.compile(r" (id|name)$")
# How a label's second column is named: label_idx, class_encoded.
_RECODED = re.compile(r" (idx|index|code|num|number|no|int|enc|encoded|str|text)$")
_THINGS = (
    "sample|image|record|medical record|case|patient|subject|participant|person|user|customer"
    "|student|employee|account|serial|chart|specimen|accession|encounter|admission|nhs"
)
_KEY = (
    r"(.* )?(id|uuid|guid|identifier|mrn|ssn|barcode)|id .*|accession|ptid|pid|rid|eid|seqn|usubjid"
    rf"|({_THINGS}) ?(id|number|num|no|nr|nbr|code|key)"
)
_COUNTER = (
    r"((row|sample|image) )?(index|idx)|row( ?(id|number|no|nr))?|unnamed \d+|(index )?level \d+|"
)
_FILE_OR_NAME = r"(.* )?(name|file|filename|path|filepath|url)|image|img"
# In order of preference.
_IDS = [re.compile(pattern) for pattern in ("id", _KEY, _FILE_OR_NAME, _COUNTER)]
_PLACE_OR_PERIOD = re.compile(
    r"\b(site|ward|clinic|hospital|lab|laboratory|cent(re|er)|facility|department|region|district"
    r"|county|state|province|country|city|town|village|neighbou?rhood|field|farm|plant|factory"
    r"|station|store|branch|scanner|machine|study|cohort|donor|speaker|wave|period|^year$)\b"
)
_MEASUREMENT = re.compile(
    r"\b(age|year|yr|month|week|day|hour|time|dose|count|score|price|income|weight|height|size"
    r"|area|temp|temperature|pressure|level|angle|depth|length|duration)s?\b"
)
_DATE = re.compile(r"(.* )?(date|datetime|timestamp)")


@dataclass(frozen=True)
class Roles:
    """Column names as the table spells them, or None where there is no such column."""

    label_column: str | None
    domain_column: str | None
    group_column: str | None
    id_column: str | None


@lru_cache(maxsize=2**15)
def _words(name: str) -> str:
    """One form for PatientID and patient_id: patient id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


@lru_cache(maxsize=2**15)
def _stem(name: str) -> str:
    return _ENDING.sub("", re.sub(r"^(sample|class) (?=domain|label)", "", _words(name)))


def _rank(name: str, role: str) -> int | None:
    return _USUAL[role].get(_stem(name))


@lru_cache(maxsize=2**15)
def id_rank(name: str) -> int:
    """The lower, the likelier a name for the rows' ids."""
    ranks = (rank for rank, pattern in enumerate(_IDS) if pattern.fullmatch(_words(name)))
    return next(ranks, len(_IDS))


def is_id(name: str) -> bool:
    return id_rank(name) < len(_IDS)


def is_counter(name: str) -> bool:
    return _IDS[-1].fullmatch(_words(name)) is not None


def may_name_rows(name: str) -> bool:
    """An id's name, or a group's: a patient with one row is that row's id."""
    return (is_id(name) or _rank(name, "group_column") is not None) and not is_label(name)


def is_date(name: str) -> bool:
    return _DATE.fullmatch(_words(name)) is not None


def is_place_or_period(name: str) -> bool:
    """A name that suggests domains, though not surely enough to go by."""
    return _PLACE_OR_PERIOD.search(_words(name)) is not None


def is_measurement(name: str) -> bool:
    return _MEASUREMENT.search(_words(name)) is not None and not is_id(name)


def is_label(name: str) -> bool:
    """A name that says "label" beyond doubt, unlike y, which may be a coordinate."""
    return _USUAL["label_column"].get(_RECODED.sub("", _stem(name))) in (0, 1, 2)


def is_named_after(name: str, label: str) -> bool:
    """Whether the name shares a word with the label's, as diagnosis_code does, or says "label"."""
    label_words = {word for word in _words(label).split() if not word.isdecimal()} - {"column"}
    return not {"label", "class", "target", *label_words}.isdisjoint(_words(name).split())


def may_have_role(name: str, options: ReadOptions) -> bool:
    """Such a column is read letter for letter, so that NA and 007 survive."""
    chosen = (options.label_column, options.domain_column, options.group_column, options.id_column)
    usual = is_id(name) or any(_rank(name, role) is not None for role in _USUAL)
    return usual or any(fold(name) == fold(choice) for choice in chosen if choice)


def read_as_written(names: Sequence[str], options: ReadOptions) -> list[int]:
    """The places of the columns whose cells must stay text, even if all look like numbers."""
    chosen = (options.label_column, options.domain_column, options.group_column, options.id_column)
    placed = {find(choice, names) for choice in (*chosen, *options.as_written) if choice}
    return [i for i, name in enumerate(names) if name in placed or may_have_role(name, options)]


def is_known_header(row: Collection[str], options: ReadOptions) -> bool:
    """Whether these cells name most of the columns that a fitted encoder needs."""
    if not options.earlier or len(row) <= len(options.features) / 2:
        return False
    needed = set(map(fold, options.features))
    return len(needed.intersection(map(fold, row))) > len(needed) / 2


def ends_with_label(names: Sequence[str], options: ReadOptions) -> bool:
    if options.label_column:
        return find(options.label_column, names) == names[-1]
    return _guess("label_column", list(names), False) == names[-1]


def names_a_label(name: str, options: ReadOptions) -> bool:
    if options.label_column:
        return fold(name) == fold(options.label_column)
    return _rank(name, "label_column") is not None or is_label(name)


def _by_place(wanted: str, names: Sequence[str]) -> str | None:
    """The column meant by "last", "first" or a number."""
    place = re.sub(r"^the |\s*column\s*", "", wanted.strip().lower())
    filled = [name for name in names if not name.startswith("unnamed ")]
    if place in ("last", "-1") and filled:
        return filled[-1]
    return names[0] if place == "first" else match(f"column {place}", names)


def match(wanted: str, names: Sequence[str]) -> str | None:
    """The column of that name; failing that, the only one that differs just in case or spaces."""
    if wanted in names:
        return wanted
    alike = [name for name in names if fold(name) == fold(wanted)]
    return alike[0] if len(alike) == 1 else None


def find(wanted: str, names: Sequence[str]) -> str | None:
    """The column that a user means, by its name or else by its place."""
    return match(wanted, names) or _by_place(wanted, names)


def require(wanted: str, names: Sequence[str], option: str) -> str:
    if (found := find(wanted, names)) is None:
        raise ReadError(
            f"There is no column {wanted!r}",
            Cure(option),
            f". The columns are: {listing(names, 20)}.",
        )
    return found


def choose_roles(names: Sequence[str], options: ReadOptions, several_files: bool) -> Roles:
    """The user's choices, and a guess for each role that they left open.

    The id is not guessed here, since that takes the column's content.
    """
    chosen: dict[str, str | None] = {}
    for role in (*_USUAL, "id_column"):
        wanted = getattr(options, role)
        if options.inherits(role):
            if name := match(wanted, names):
                chosen[role] = name
        elif wanted is not None:
            name = require(wanted, names, role) if wanted else None
            if name is not None and name in chosen.values():
                raise ReadError(f"The column {name!r} cannot have two roles", Cure(role))
            chosen[role] = name
    taken = {find(name, names) for name in (*options.keep, *options.drop)}
    for role, name in chosen.items():
        if name is not None and name in taken:
            raise ReadError(
                f"The column {name!r} has a role, so it is no feature to keep or drop", Cure(role)
            )
    taken |= settled(names, options)
    chosen.setdefault("id_column", None)
    for role in (role for role in _USUAL if role not in chosen):
        free = [name for name in names if name not in taken and name not in chosen.values()]
        chosen[role] = _guess(role, free, several_files)
    return Roles(**chosen)


def settled(names: Sequence[str], options: ReadOptions) -> set[str]:
    """The columns that a model was trained with, for which no role is guessed afresh."""
    if not options.earlier:
        return set(options.features)
    known = set(map(fold, (*options.features, *options.earlier.columns)))
    return {name for name in names if fold(name) in known}


def _guess(role: str, names: list[str], several_files: bool) -> str | None:
    ranks = {name: rank for name in names if (rank := _rank(name, role)) is not None}
    if role == "domain_column" and several_files:  # the files are the domains, unless it says so
        ranks = {name: rank for name, rank in ranks.items() if rank == 0}
    if role == "label_column" and not ranks:
        return next(filter(is_label, names), None)
    return min(ranks, key=ranks.__getitem__, default=None)
