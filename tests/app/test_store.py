"""The folder of kept work: whole or absent items, the budget, and faults that lose nothing."""

import errno
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from pages.parts.runtime.store import RESULT, UPLOAD, WORK, Item, Store, StoreError


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "store", budget=10_000)) as opened:
        yield opened


def put(store, kind, name, size=10):
    store.put(Item("me", kind, name), {"t.csv": name.encode().ljust(size)})


def names(store):
    return [item.name for item in store.items()]


def on_disk(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes.")
def test_only_its_user_can_read_it(store):
    put(store, UPLOAD, "mine")
    assert {path.stat().st_mode & 0o077 for path in [store.folder, *store.folder.rglob("*")]} == {0}


def test_a_removed_item_leaves_no_trace_and_spares_a_file_that_another_shares(store):
    for name in ("first reading", "second reading"):
        store.put(Item("me", UPLOAD, name, details="a secret title"), {"t.csv": b"a secret row"})
    (beside := store.folder_for({"t.csv": b"a secret row"})).mkdir()
    (beside / "features").write_bytes(b"a secret feature")
    first, second = store.items()
    store.remove([first])
    assert store.read(second) == {"t.csv": b"a secret row"}
    store.remove([second])
    assert not any(b"secret" in content for content in on_disk(store.folder).values())


def test_past_the_budget_results_go_longest_unused_first_and_own_work_never(store):
    put(store, UPLOAD, "table", 3000)
    put(store, RESULT, "used again", 3000)
    put(store, RESULT, "forgotten", 3000)
    store.read(store.result("used again"))
    put(store, UPLOAD, "second table", 3000)
    assert names(store) == ["table", "used again", "second table"]
    put(store, RESULT, "too large", 5000)
    with pytest.raises(StoreError, match="Remove some on the Data page"):
        put(store, UPLOAD, "third table", 5000)
    assert names(store) == ["table", "used again", "second table"]
    put(store, WORK, "edits", 5000)
    assert names(store) == ["table", "second table", "edits"]


@pytest.mark.parametrize("full", ["files", "database"])
def test_a_full_disk_is_named_and_loses_nothing(store, monkeypatch, full):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    put(store, UPLOAD, "table")
    before, store.budget = on_disk(store.folder / "kept"), 10**9
    if full == "files":
        monkeypatch.setattr(os, "fsync", no_space)
    else:
        store._database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match=r"cannot be written .*(No space|disk is full)"):
        store.put(Item("me", UPLOAD, "table", details="long " * 9999), {"t.csv": b"other rows"})
    assert on_disk(store.folder / "kept") == before
    assert store.read(store.items()[0]) == {"t.csv": b"table     "}


def test_a_second_server_is_refused_and_the_first_goes_on(store):
    with pytest.raises(StoreError, match="Another zsda server"):
        Store(store.folder, 10_000)
    put(store, UPLOAD, "table")
    store.close()
    with closing(Store(store.folder, 10_000)) as later:
        assert names(later) == ["table"] and later.token == store.token


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:5000], lambda b: b[::-1], lambda b: b[:8192] + b[:8192]]
)
def test_a_damaged_store_is_left_as_it_is(store, damage):
    put(store, UPLOAD, "table")
    store.close()
    index = store.folder / "kept.sqlite"
    index.write_bytes(damage(index.read_bytes()))
    before = on_disk(store.folder)
    with pytest.raises(StoreError, match="is damaged"):
        Store(store.folder, 10_000)
    assert before.items() >= {(p, c) for p, c in on_disk(store.folder).items() if c}
    assert all(path.exists() for path, content in before.items() if content)


def test_a_newer_format_is_left_as_it_is(store):
    store.close()
    with closing(sqlite3.connect(store.folder / "kept.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(StoreError, match="newer zsda"):
        Store(store.folder, 10_000)


def test_a_file_that_windows_holds_open_goes_at_the_next_start(store, monkeypatch):
    def in_use(path, missing_ok=False):
        raise PermissionError(errno.EACCES, "The file is being used by another process")

    put(store, UPLOAD, "table")
    with monkeypatch.context() as patch:
        patch.setattr("pathlib.Path.unlink", in_use)
        store.remove(store.items())
    store.close()
    with closing(Store(store.folder, 10_000)) as later:
        assert names(later) == [] and on_disk(store.folder / "kept") == {}


WRITER = """
import itertools, sys
from pathlib import Path
from pages.parts.runtime.store import Item, Store
store = Store(Path(sys.argv[1]), 10**9)
for number in itertools.count(len(store.items())):
    store.put(Item("me", "upload", str(number)), {"t.csv": str(number).encode() * 300_000})
    print(number, flush=True)
"""


@pytest.mark.slow
def test_a_kill_amid_writes_loses_nothing_that_was_acknowledged(tmp_path):
    for delay in (0, 0.003, 0.011, 0.029):
        command = [sys.executable, "-c", WRITER, tmp_path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
            acknowledged = [writer.stdout.readline().strip()]
            time.sleep(delay)
            writer.kill()
            acknowledged += writer.stdout.read().split()
        with closing(Store(tmp_path, 10**9)) as store:
            items = store.items()
            assert set(acknowledged) <= set(names(store))
            assert all(store.read(i) == {"t.csv": i.name.encode() * 300_000} for i in items)
            assert len(on_disk(tmp_path / "kept")) == len(items)
