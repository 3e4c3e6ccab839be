"""Rows from several domains, and their split into sources and targets."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from zsda_core.datasets.limits import Limits
from zsda_core.datasets.notes import WARNING, as_note
from zsda_core.task import Task
from zsda_core.validation import check_choice, is_blank
from zsda_core.words import listing

if TYPE_CHECKING:
    from zsda_core.encoding.encoder import Encoder

Names = str | int | Iterable[str | int] | None


@dataclass(eq=False, repr=False, init=False)
class DomainDataset:
    """Features, labels and a domain name for every row.

    Parameters
    ----------
    X : array, DataFrame or sparse matrix of shape (n_rows, n_features)
    y : array of shape (n_rows,)
        Classes or numbers. None, NaN and the empty string mean unlabelled.
    domain : array of shape (n_rows,)
        Domain names, stored as strings.
    labelled : array of bool, optional
        Marks further rows as unlabelled where False.
    task : {"classification", "regression"}, optional
        By default regression if the labels are floats that are not all whole.
    **details
        Any of the attributes below.

    Attributes
    ----------
    name, description : str
    feature_names : list of str or None
    row_ids, groups : array of shape (n_rows,) or None
        The input's own ids; and groups, such as patients, whose rows are not independent.
    ids_are_row_numbers : bool
        Whether the input has no ids, so that ``row_ids`` holds each row's number in its file.
    attributes : dict
        Facts about whole domains, as ``{attribute: {domain: value}}``.
    image_shape : (height, width) or None
        Set where the features are grey pixels in [0, 1].
    thumbnails : sequence of bytes or None
        A small JPEG per row.
    pictures : array of uint8 of shape (n_rows, height, width), or None
        A grey image per row, where the features are not its pixels.
    sentences : array of shape (n_rows,) or None
        The text that each row's features were made from.
    formant_chart : bool
        Whether to draw two features as phoneticians do: the first downwards, the second leftwards.
    notes : list of str
        What the reader decided, dropped or suspects, to show to the user. One that is a ``Note``
        also has a kind, and the options that change it.
    likely_domains : sequence of str
        The columns that may hold the domains, in a table where none was found or named.
    encoder : Encoder or None
        How the features were made from a user's raw rows.
    origin : dict
        The arguments of ``load_dataset`` that read it.

    Examples
    --------
    >>> data = DomainDataset([[0.0], [1.0], [2.0]], ["a", "b", "a"], ["lab", "lab", "field"])
    >>> X, y, sample_domain = data.pack(target="field")
    >>> y.tolist(), sample_domain.tolist()
    (['a', 'b', ''], [0, 0, -2])
    """

    X: np.ndarray
    y: np.ndarray
    domain: np.ndarray
    labelled: np.ndarray
    task: Task
    name: str = "data"
    description: str = ""
    feature_names: list[str] | None = None
    row_ids: np.ndarray | None = None
    ids_are_row_numbers: bool = False
    groups: np.ndarray | None = None
    attributes: dict[str, dict[str, Any]] = field(default_factory=dict)
    image_shape: tuple[int, int] | None = None
    thumbnails: Sequence[bytes] | None = None
    pictures: np.ndarray | None = None
    sentences: np.ndarray | None = None
    formant_chart: bool = False
    notes: list[str] = field(default_factory=list)
    likely_domains: Sequence[str] = ()
    encoder: "Encoder | None" = None
    origin: dict[str, Any] = field(default_factory=dict)

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        domain: ArrayLike,
        labelled: ArrayLike | None = None,
        task: Task | None = None,
        **details: Any,
    ) -> None:
        self.attributes, self.notes, self.origin = {}, [], {}
        if isinstance(X, pd.DataFrame):
            self.feature_names = [str(column) for column in X.columns]
        self.X = _numbers(X)
        if self.X.dtype not in (np.float32, np.float64):
            self.X = self.X.astype(np.float32 if self.X.itemsize <= 2 else np.float64)
        self.y, self.domain = _column(y), _column(domain)
        for name in {"groups", "row_ids"} & details.keys():
            details[name] = None if details[name] is None else _column(details[name])
        if self.X.ndim != 2 or 0 in self.X.shape:
            raise ValueError(
                f"X must be a table of rows and features; its shape is {self.X.shape}."
            )
        columns = {"y": self.y, "domain": self.domain, "labelled": labelled}
        for label, values in (columns | {k: details.get(k) for k in ("groups", "row_ids")}).items():
            if values is not None and np.shape(values) != (len(self.X),):
                raise ValueError(
                    f"{label} has shape {np.shape(values)}, but X has {len(self.X)} rows."
                )
        if (nameless := is_blank(self.domain)).any():
            raise ValueError(f"Every row needs a domain, and {nameless.sum():,} have none.")
        self.domain = self.domain.astype(str)
        self.labelled = ~is_blank(self.y)
        if labelled is not None:
            self.labelled &= np.asarray(labelled, dtype=bool)
        if task != "classification":
            self.y = _fractions_as_floats(y, self.y, self.labelled)
        fractional = self.y.dtype.kind == "f" and (self.y[self.labelled] % 1 != 0).any()
        self.task = task or ("regression" if fractional else "classification")
        check_choice("task", self.task, get_args(Task))
        for key, value in details.items():
            if key not in self.__dataclass_fields__:
                raise TypeError(f"DomainDataset got an unexpected argument {key!r}")
            setattr(self, key, value)

    def __repr__(self) -> str:
        rows, features = self.X.shape
        return f"<DomainDataset {self.name}: {rows} × {features}, {len(self.domain_names)} domains>"

    @property
    def warnings(self) -> list[str]:
        """The ``notes`` on something that may spoil the results, as plain sentences."""
        notes = (as_note(note) for note in self.notes)
        return [note.removeprefix(WARNING) for note in notes if note.kind == "warning"]

    @cached_property
    def domain_names(self) -> list[str]:
        """In order of first appearance. A source's code in ``pack`` is its index here."""
        return [str(name) for name in pd.unique(self.domain)]

    @cached_property
    def labelled_domains(self) -> list[str]:
        """Those with any label, in the order of ``domain_names``."""
        found = set(self.domain[self.labelled].tolist())
        return [name for name in self.domain_names if name in found]

    @cached_property
    def classes(self) -> np.ndarray | None:
        """The sorted labels of all labelled rows, or None for regression."""
        return np.unique(self.y[self.labelled]) if self.task == "classification" else None

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that a fit can depend on."""
        digest = hashlib.sha256(repr((self.X.shape, self.task, self.feature_names)).encode())
        digest.update(np.ascontiguousarray(self.X).data)
        for column in (self.y, self.domain, self.labelled, self.groups):
            digest.update(repr(None if column is None else column.tolist()).encode())
        return digest.hexdigest()

    @cached_property
    def full_fingerprint(self) -> str:
        """A hash of all that can be shown, ids, attributes and thumbnails included."""
        ids = None if self.row_ids is None else self.row_ids.tolist()
        details = (
            self.fingerprint,
            self.name,
            ids,
            self.attributes,
            self.image_shape,
            self.formant_chart,
        )
        digest = hashlib.sha256(repr(details).encode())
        for thumbnail in self.thumbnails or ():
            digest.update(thumbnail)
        if self.pictures is not None:
            digest.update(self.pictures.tobytes())
        if self.sentences is not None:
            digest.update(repr(list(self.sentences)).encode())
        return digest.hexdigest()

    def rows(self, domains: Names) -> np.ndarray:
        """The indices of the rows of one or several domains, in order."""
        parts = [self._rows_by_code[self._codes[name]] for name in self._known(domains)]
        return np.sort(np.concatenate(parts)) if parts else np.arange(0)

    def labelled_rows(self, domains: Names) -> np.ndarray:
        """Those of ``rows`` that have a label."""
        rows = self.rows(domains)
        return np.asarray(rows[self.labelled[rows]])

    @cached_property
    def _rows_by_code(self) -> list[np.ndarray]:
        """So that going through many domains does not go through all the rows for each."""
        ends = np.bincount(self._row_codes).cumsum()
        return np.split(np.argsort(self._row_codes, kind="stable"), ends[:-1])

    @cached_property
    def _codes(self) -> dict[str, int]:
        """Each domain's index in ``domain_names``."""
        return {name: code for code, name in enumerate(self.domain_names)}

    @cached_property
    def _row_codes(self) -> np.ndarray:
        return np.asarray(pd.Index(self.domain_names).get_indexer(self.domain), np.int64)

    def roles(self, target: Names = None, sources: Names = None) -> tuple[list[str], list[str]]:
        """The targets and the sources, checked. Sources default to all other labelled domains."""
        targets = self._known(target)
        if sources is None:
            chosen = [d for d in self.labelled_domains if d not in targets]
        else:
            chosen = self._known(sources)
        labelled = set(self.labelled_domains)
        for name in chosen:
            if name in targets:
                raise ValueError(f"Domain {name!r} cannot be both a source and a target.")
            if name not in labelled:
                raise ValueError(f"Domain {name!r} has no labels, so it cannot be a source.")
        if not chosen:
            raise ValueError("There is no source: at least one labelled domain must be left.")
        return targets, chosen

    def packed_rows(self, target: Names = None, sources: Names = None) -> np.ndarray:
        """The rows that ``pack`` returns: the sources' labelled rows and all the targets'."""
        targets, chosen = self.roles(target, sources)
        in_source = np.isin(self.domain, chosen) & self.labelled
        return np.flatnonzero(in_source | np.isin(self.domain, targets))

    def pack(
        self, target: Names = None, sources: Names = None, *, encode: bool = False
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """What an estimator's ``fit`` takes, in row order, with the target's labels masked.

        Parameters
        ----------
        target, sources : str or list of str, optional
            Domains. By default, all other labelled domains are sources.
        encode : bool, default=False
            Whether to give each class as its index in ``classes``, and -1 where it is masked.
            SKADA needs that, where the classes are text.

        Returns
        -------
        X : array of shape (n_rows, n_features)
        y : array of shape (n_rows,)
        sample_domain : array of int of shape (n_rows,)
            The source ``domain_names[i]`` gets the code ``i``, and as a target ``-i - 1``.
        """
        targets, chosen = self.roles(target, sources)
        rows = self.packed_rows(targets, chosen)
        is_target, y = np.isin(rows, self.rows(targets)), self.y[rows]
        codes = np.where(is_target, self.target_codes(rows), self._row_codes[rows])
        if encode and self.classes is not None:
            y = pd.Index(self.classes, dtype=object).get_indexer(y.astype(object))
        return self.X[rows], self.mask(y, is_target), codes

    def target_codes(self, rows: np.ndarray) -> np.ndarray:
        """The ``sample_domain`` that makes each domain among ``rows`` a target, as in ``pack``."""
        return np.asarray(-self._row_codes[rows] - 1)

    def mask(self, y: np.ndarray, hidden: np.ndarray) -> np.ndarray:
        """A copy of ``y`` with NaN, "", -1 or None where ``hidden``, as its type allows."""
        blank: Any
        if self.task == "regression" or y.dtype.kind == "f":
            y, blank = y.astype(np.float64), np.nan
        elif y.dtype.kind == "U":
            y, blank = y.copy(), ""
        elif y.dtype.kind in "iu" and -1 not in y[~hidden]:
            y, blank = y.astype(np.int64), -1
        else:
            y, blank = y.astype(object), None
        y[hidden] = blank
        return y

    def _known(self, names: Names) -> list[str]:
        if names is None:
            return []
        if isinstance(names, str) or not isinstance(names, Iterable):
            names = [names]
        wanted = [str(name) for name in names]
        for name in wanted:
            if name not in self._codes:
                shown = listing(self.domain_names, 20)
                raise ValueError(f"There is no domain {name!r}. The domains are: {shown}.")
        return list(dict.fromkeys(wanted))


def _numbers(X: Any) -> np.ndarray:
    """As a full array, with NaN for a DataFrame's missing cells."""
    if sparse.issparse(X):
        Limits().check("cells", X.shape[0] * X.shape[-1], "The sparse matrix, once full,")
        return np.asarray(X.toarray())
    if not isinstance(X, pd.DataFrame) or (array := X.to_numpy()).dtype != object:
        return np.asarray(X)
    try:
        return np.where(pd.isna(array), np.nan, array).astype(np.float64)
    except (ValueError, TypeError):
        texts = X.select_dtypes(exclude=["number", "bool"]).columns
        raise ValueError(
            f"X must hold numbers, unlike its columns {listing(texts)}. load_dataset(frame) "
            "finds the labels and domains in a DataFrame, and encodes text."
        ) from None


def _fractions_as_floats(given: ArrayLike, y: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """Beside None or "", NumPy holds 0.5 as an object or as text, which would make it a class."""
    if y.dtype.kind not in "OU":
        return y
    known = np.asarray(given, dtype=object)[labelled]
    if pd.api.types.infer_dtype(known) not in ("floating", "mixed-integer-float", "decimal"):
        return y
    numbers = np.full(len(y), np.nan)
    numbers[labelled] = known
    return numbers if (numbers[labelled] % 1 != 0).any() else y


def _column(values: ArrayLike) -> np.ndarray:
    """As an array. NumPy alone would spell out a NaN in a list of texts, as a class "nan"."""
    array = np.asarray(values)
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        array[pd.isna(np.asarray(values, dtype=object))] = ""
    return array
