"""What is said to the user about their data: notes, warnings and errors, each with its cure."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

Kind = Literal["remark", "warning", "error"]
WARNING = "Warning: "


def flag_of(option: str) -> str:
    """The command line's name for an option of ``load_dataset``."""
    if option == "missing_values":
        return "--missing-value"  # it is given once for each
    return "--" + option.replace("_", "-")


@dataclass(frozen=True)
class Cure:
    """The option of ``load_dataset`` that changes what a message has just described.

    ``usage`` is how to type it in a command, where that is more than its flag.
    """

    option: str
    usage: str = ""

    def __str__(self) -> str:
        return f" ({self.usage or flag_of(self.option)})"


class Note(str):
    """A message, made of words and cures. One that ends in a cure is given its full stop.

    As text, it shows each cure as a flag of the command line. A page has controls in place of
    flags, so it shows ``words``, and finds the controls by ``options``.

    Examples
    --------
    >>> note = Note("Left out as dates", Cure("keep"), ": born.")
    >>> print(note)
    Left out as dates (--keep): born.
    >>> note.words, note.options, note.kind
    ('Left out as dates: born.', ['keep'], 'remark')
    """

    kind: Kind
    words: str
    options: list[str]

    def __new__(cls, *parts: str | Cure, kind: Kind = "remark") -> Self:
        if isinstance(parts[-1], Cure):
            parts = (*parts, ".")
        note = super().__new__(cls, "".join(map(str, parts)))
        note.kind, note.words, note.options = kind, "", []
        for part in parts:
            if isinstance(part, Cure):
                note.options.append(part.option)
            elif isinstance(part, Note):
                note.words += part.words
                note.options += part.options
            else:
                note.words += part
        return note


def warning(*parts: str | Cure) -> Note:
    """A note on something that may spoil the results."""
    return Note(WARNING, *parts, kind="warning")


def as_note(message: str | Exception) -> Note:
    """Plain text is a remark with no cure, and any other exception an error with none."""
    if isinstance(message, ReadError):
        return message.note
    if isinstance(message, Exception):
        return Note(str(message), kind="error")
    return message if isinstance(message, Note) else Note(message)


class ReadError(ValueError):
    """Input that cannot be read as it is. The message is made as a ``Note`` is.

    Attributes
    ----------
    option : str or None
        That of the first cure, which is the likeliest.
    files : tuple of str
        The files at fault, where they are known.
    """

    def __init__(self, *parts: str | Cure, files: Iterable[str] = ()) -> None:
        self.note = Note(*parts, kind="error")
        self.option = next(iter(self.note.options), None)
        self.files = tuple(files)
        super().__init__(self.note)
