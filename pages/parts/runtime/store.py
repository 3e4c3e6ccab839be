"""The folder in which work outlasts the server. docs/deploy.md gives its format.

An sqlite database lists the items, and their files lie beside it, each named by its hash. A file is
whole on the disk before the database names it, so a crash leaves an item either whole or absent.
"""

import hashlib
import json
import os
import re
import secrets
import shutil
import sqlite3
import threading
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from zsda_core.datasets.limits import MB
from zsda_core.files import atomic_path

FORMAT_VERSION = 1
# A result can be computed again. The other kinds are a person's own.
UPLOAD, MODEL, FILES, WORK, RESULT = "upload", "model", "files", "work", "result"
UPLOADED = UPLOAD, MODEL, FILES

_TABLES = (
    "CREATE TABLE owner (token TEXT)",
    "CREATE TABLE items (visitor TEXT, kind TEXT, name TEXT, data TEXT, details TEXT, size INTEGER,"
    " files TEXT, used REAL, PRIMARY KEY (kind, name, visitor))",
)
_BESIDE = "-features"
_ONE = "visitor = ? AND kind = ? AND name = ?"


class StoreError(Exception):
    """The message says what is wrong, and what to do about it."""


class Item(NamedTuple):
    """``data`` is the fingerprint of the data set that it belongs to, and ``details`` is JSON."""

    visitor: str
    kind: str
    name: str
    data: str = ""
    details: Any = None
    size: int = 0


def store_folder() -> Path:
    """``ZSDA_STORE``, or else a folder in the platform's own place for a user's data."""
    usual = platformdirs.user_data_path("zsda", appauthor=False) / "work"
    return Path(os.environ.get("ZSDA_STORE") or usual).expanduser().resolve()


class Store:
    """One server has it to itself, for as long as that runs. ``budget`` is in bytes."""

    def __init__(self, folder: Path, budget: int) -> None:
        self.folder, self.budget = folder, budget
        self.lock = threading.RLock()
        self._files, index = folder / "kept", folder / "kept.sqlite"
        with self._explained():
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._files.mkdir(0o700, exist_ok=True)
            with suppress(FileExistsError):
                index.touch(0o600, exist_ok=False)
            self._database = sqlite3.connect(index, timeout=1, check_same_thread=False)
        try:
            self.token = self._claim()
            self._sweep([path.name.removesuffix(_BESIDE) for path in self._files.iterdir()])
        except StoreError:
            self.close()
            raise

    def close(self) -> None:
        with self.lock:
            self._database.close()

    def _claim(self) -> str:
        """Lock the database, check it or fill a new one, and return the owner's token."""
        with self._transaction() as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")  # the system lifts it at any exit
            database.execute("PRAGMA secure_delete = ON")
            database.execute("PRAGMA journal_mode = TRUNCATE")  # or removed rows would stay in it
            database.execute("BEGIN EXCLUSIVE")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise StoreError(f"A newer zsda wrote {self.folder}. Upgrade to open it.")
            if version == 0 and any(self._files.iterdir()):
                raise sqlite3.DatabaseError("its list of files is missing")
            if version == 0:
                for table in _TABLES:
                    database.execute(table)
                database.execute("INSERT INTO owner VALUES (?)", (secrets.token_hex(24),))
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            if database.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("its list of files fails a check")
            return str(database.execute("SELECT token FROM owner").fetchone()[0])

    def items(self, visitor: str | None = None) -> list[Item]:
        """One visitor's, or all. Oldest first."""
        return self._select("? IS NULL OR visitor = ?", visitor, visitor)

    def result(self, name: str) -> Item | None:
        """Whoever asked for it first: its name holds the fingerprints of all that it came from."""
        return next(iter(self._select("kind = ? AND name = ?", RESULT, name)), None)

    def _select(self, condition: str, *values: Any) -> list[Item]:
        query = f"SELECT {', '.join(Item._fields)} FROM items WHERE {condition} ORDER BY rowid"
        with self._transaction() as database:
            rows = map(Item._make, database.execute(query, values))
            return [row._replace(details=json.loads(row.details)) for row in rows]

    def read(self, item: Item) -> dict[str, bytes]:
        """The item's files, by the names that they were given with."""
        stored = self._file_names(item)
        with suppress(StoreError), self._transaction() as database:  # a full disk is still read
            database.execute(f"UPDATE items SET used = ? WHERE {_ONE}", (time.time(), *item[:3]))
        with suppress(OSError):
            files = {name: (self._files / file).read_bytes() for name, file in stored.items()}
            if all(_file_name(*each) == stored[each[0]] for each in files.items()):
                return files
        raise StoreError(f"Its file in {self._files} is missing or damaged.")

    def put(self, item: Item, files: Mapping[str, bytes]) -> None:
        """Add an item, or replace the one of its name. When this returns, it is on the disk."""
        details = json.dumps(item.details)
        names = {name: _file_name(name, content) for name, content in files.items()}
        size = item.size + len(item.name) + len(details) + sum(map(len, files.values()))
        row = *item._replace(details=details, size=size), json.dumps(names), time.time()
        with self.lock:
            spare = self._results_in_the_way(item, size)
            if spare is None:
                return
            replaced = self._file_names(item).values()
            try:
                with self._transaction() as database:
                    for name, content in files.items():
                        self._write(names[name], content)
                    database.execute("INSERT OR REPLACE INTO items VALUES (?,?,?,?,?,?,?,?)", row)
            except StoreError:
                self._sweep(names.values())
                raise
            self._sweep(replaced)
            self.remove(spare)

    def _results_in_the_way(self, item: Item, size: int) -> list[Item] | None:
        """Those that must go for this item, longest unused first. None for a result too large."""
        others = f"FROM items WHERE NOT ({_ONE})"
        with self._transaction() as database:
            (taken,) = database.execute(f"SELECT total(size) {others}", item[:3]).fetchone()
            excess, spare = taken + size - self.budget, []
            if excess > 0:
                query = f"SELECT visitor, name, size {others} AND kind = '{RESULT}' ORDER BY used"
                for visitor, name, freed in database.execute(query, item[:3]).fetchall():
                    if excess > 0:
                        spare.append(Item(visitor, RESULT, name))
                        excess -= freed
        if excess <= 0 or item.kind == WORK:  # edits and answers are small, and always kept
            return spare
        if item.kind == RESULT:
            return None
        raise StoreError(
            f"Your own work would take more than the {self.budget // MB:,} MB that zsda may keep. "
            "Remove some on the Data page, or raise ZSDA_STORE_MB."
        )

    def remove(self, items: Sequence[Item]) -> None:
        """The files go first, since on a full disk the database could not change."""
        with self._transaction() as database:
            self._sweep([file for item in items for file in self._file_names(item).values()], items)
            database.executemany(f"DELETE FROM items WHERE {_ONE}", [item[:3] for item in items])

    def hand_over(self, visitor: str) -> None:
        """Make a visitor's items the owner's, but for any whose name the owner has in use."""
        with self._transaction() as database:
            change = "UPDATE OR IGNORE items SET visitor = ? WHERE visitor = ?"
            database.execute(change, (self.token, visitor))

    def folder_for(self, files: Mapping[str, bytes]) -> Path:
        """A place for what reading these files leaves behind. It goes when its first file does."""
        return self._files / f"{_file_name(*min(files.items()))}{_BESIDE}"

    def _file_names(self, item: Item) -> dict[str, str]:
        with self.lock, self._explained():
            row = self._database.execute(f"SELECT files FROM items WHERE {_ONE}", item[:3])
            return dict(json.loads((row.fetchone() or ["{}"])[0]))

    def _write(self, name: str, content: bytes) -> None:
        with atomic_path(self._files / name) as scratch:
            scratch.touch(0o600)
            with scratch.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())

    def _sweep(self, files: Collection[str], leaving: Sequence[Item] = ()) -> None:
        """Delete those of these files that no item names, but for the items that are leaving."""
        if not files:
            return
        gone = {item[:3] for item in leaving}
        with self._transaction() as database:
            query = "SELECT visitor, kind, name, value FROM items, json_each(items.files)"
            named = {row[3] for row in database.execute(query) if row[:3] not in gone}
        for file in set(files) - named:
            shutil.rmtree(self._files / f"{file}{_BESIDE}", ignore_errors=True)
            with suppress(OSError):  # Windows keeps an open file. It goes at the next start.
                (self._files / file).unlink()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self.lock, self._explained(), self._database:
            yield self._database

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, json.JSONDecodeError) as error:
            raise StoreError(self._explanation(error)) from error

    def _explanation(self, error: Exception) -> str:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            return (
                f"Another zsda server keeps its work in {self.folder}. Use that one, or stop it "
                "and start this one again, or give this one a folder of its own with ZSDA_STORE."
            )
        unwritable = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY
        if isinstance(error, OSError) or code in (*unwritable, sqlite3.SQLITE_CANTOPEN):
            cause = getattr(error, "strerror", None) or error
            return f"{self.folder} cannot be written ({cause}). Make room, or check its rights."
        return (
            f"The store in {self.folder} is damaged ({error}), and has been left as it is. Your "
            "uploads are among its files. To begin afresh, move the folder and start zsda again."
        )


def _file_name(name: str, content: bytes) -> str:
    """With the suffix that it came with, so that a person can open it without zsda."""
    suffix = re.search(r"(\.[a-z0-9]{1,11})?$", name.lower())
    return hashlib.sha256(content).hexdigest() + (suffix[0] if suffix else "")
