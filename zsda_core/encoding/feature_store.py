"""A pretrained model's features, kept in the cache input by input, so that work resumes.

Features are filed under a hash. No image or sentence is kept, since it may be a visitor's upload.
"""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np

from zsda_core.datasets.cache_folder import cache_folder
from zsda_core.datasets.notes import ReadError

# For each kind of input: how its databases' names begin, and the column of its features.
_LAYOUTS = {"images": ("", "features"), "sentences": ("sentences-", "vector")}
# Set by the app, which keeps an upload's features with that upload and removes the two together.
FOLDER: ContextVar[Path | None] = ContextVar("folder", default=None)


class Network(Protocol):
    revision: str | None

    def __call__(self, inputs: list[Any], /) -> np.ndarray: ...


class FeatureStore:
    """One model's database. ``identity`` is all that the features depend on.

    A database holds one revision's features: the first that fills it. Any other ``revision`` that
    is asked for gets a database of its own.
    """

    def __init__(
        self, kind: Literal["images", "sentences"], identity: object, revision: str | None
    ) -> None:
        self._table = kind
        self._prefix, self._column = _LAYOUTS[kind]
        self._network: Network | None = None
        self.revision = self._choose_database(identity)
        if revision not in (None, self.revision):
            self._choose_database((identity, revision))
            self.revision = revision
        _erase_thumbnails(self._path.parent)

    def features(
        self, inputs: Mapping[bytes, Any], load: Callable[[str | None], Network]
    ) -> dict[bytes, np.ndarray]:
        """Each input's features, by its key. ``load(revision)`` is called only for a new input."""
        query = f"SELECT {self._column} FROM {self._table} WHERE key = ?"
        with self._connection() as database:
            rows = {key: database.execute(query, (key,)).fetchone() for key in inputs}
        found = {key: np.frombuffer(row[0], np.float32) for key, row in rows.items() if row}
        if new := {key: each for key, each in inputs.items() if key not in found}:
            self._network = self._network or load(self.revision)
            computed = dict(zip(new, self._network(list(new.values())), strict=True))
            self._keep(computed, self._network.revision)
            found |= computed
        return found

    def _keep(self, features: dict[bytes, np.ndarray], revision: str | None) -> None:
        insert = f"INSERT OR REPLACE INTO {self._table} (key, {self._column}) VALUES (?, ?)"
        with self._connection() as database:
            database.executemany(insert, [(key, row.tobytes()) for key, row in features.items()])
            database.execute("INSERT OR REPLACE INTO model VALUES ('revision', ?)", (revision,))

    def _choose_database(self, identity: object) -> str | None:
        """Returns the revision that its features are from, if that is known."""
        name = hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
        folder = FOLDER.get() or cache_folder() / "embeddings"
        self._path = folder / f"{self._prefix}{name}.sqlite"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._connection() as database:
            columns = f"key PRIMARY KEY, {self._column}"
            database.execute(f"CREATE TABLE IF NOT EXISTS {self._table} ({columns})")
            database.execute("CREATE TABLE IF NOT EXISTS model (fact PRIMARY KEY, value)")
            return dict(database.execute("SELECT fact, value FROM model")).get("revision")

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise ReadError(
                f"Features cannot be kept in {self._path.parent} ({error}). Make room on that "
                "disk, or delete the folder: it only saves time."
            ) from error


def state_of(paths: Iterable[Path]) -> list[tuple[str, int, int]]:
    """The identity of a model in a folder: it is another model once its files change."""
    files = sorted(path for path in paths if path.is_file())
    for file in files:
        file.open("rb").close()  # a command refuses to write over any file that it has opened
    return [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]


def _erase_thumbnails(folder: Path) -> None:
    """The first release kept them. Passes over a database that has no such column, or is busy."""
    for path in folder.glob("*.sqlite"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as database, database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute("UPDATE images SET thumbnail = NULL WHERE thumbnail IS NOT NULL")
