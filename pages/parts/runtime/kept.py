"""A visitor's uploads, work and results: kept as they are made, brought back, and removed.

Pages work from memory. Where a server has a store, each change is written through to it.
"""

import json
import logging
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from pages.parts.runtime import remote, result_files, visitors
from pages.parts.runtime.environment import megabytes
from pages.parts.runtime.lanes import QUICK, TRAINING
from pages.parts.runtime.store import (
    FILES,
    MODEL,
    RESULT,
    UPLOAD,
    UPLOADED,
    WORK,
    Item,
    Store,
    StoreError,
    store_folder,
)
from pages.parts.runtime.visitors import Visitor
from zsda_core import __version__
from zsda_core.datasets import loading
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.encoding import feature_store
from zsda_core.methods.method import OwnMethod
from zsda_core.registry import METHODS
from zsda_core.views import cache
from zsda_core.views.saved_model import Files
from zsda_core.views.vectors.uploaded_model import UploadedModel

# The name under which a visitor holds the files of their last upload, to read them in another way.
LAST_FILES = "files"
BUDGET = megabytes("ZSDA_STORE_MB", 5120)

# None on a public server, with no server, or for the reason in ``trouble``.
store: Store | None = None
trouble = ""

_log = logging.getLogger(__name__)


def open_store() -> None:
    global store, trouble
    try:
        store, trouble = Store(store_folder(), BUDGET), ""
    except StoreError as error:
        store, trouble = None, f"This server keeps nothing beyond its own life. {error}"


def _put(visitor: Visitor, item: Item, files: Mapping[str, bytes]) -> None:
    """What cannot be written stays in use, and waits for ``try_again``."""
    visitor.unkept.pop((item.kind, item.name), None)
    try:
        if store:
            store.put(item, files)
    except StoreError as error:
        visitor.unkept[item.kind, item.name] = item, files, str(error)


def try_again(visitor: Visitor) -> None:
    for item, files, _ in list(visitor.unkept.values()):
        _put(visitor, item, files)


def add_work(visitor: Visitor, place: tuple[str, str, str], versions: list[list[str]]) -> None:
    visitor.work[place] = versions
    _put(visitor, Item(visitor.token, WORK, json.dumps(place), place[1], versions), {})


def add_upload(visitor: Visitor, name: str, files: Mapping[str, bytes], **details: Any) -> None:
    """Write the files of what the visitor holds by this name: a data set, a model or ``Files``.

    The ``details`` of a data set include the ``options`` that it was read with.
    """
    if store and (item := _item_for(visitor, name)):
        beside = sum(path.stat().st_size for path in store.folder_for(files).glob("*"))
        item = item._replace(details=item.details | details, size=beside)
        _put(visitor, item, files)
        if item.kind == UPLOAD and (UPLOAD, name) not in visitor.unkept:
            save(visitor, _reading_key(item), (), visitor.uploads[name])


def _item_for(visitor: Visitor, name: str) -> Item | None:
    match held := visitor.uploads.get(name):
        case DomainDataset():
            return Item(visitor.token, UPLOAD, name, held.fingerprint, {"title": held.name})
        case UploadedModel():
            return Item(visitor.token, MODEL, name, held.digest, {"title": held.file_name})
        case Files():
            title, digest = held.fingerprint[0]
            return Item(visitor.token, FILES, name, digest, {"title": title})
    return None


@contextmanager
def embeddings_beside(files: Mapping[str, bytes]) -> Iterator[None]:
    """While an upload is read: a network's features of it go where Remove will find them."""
    before = feature_store.FOLDER.set(store.folder_for(files) if store else None)
    try:
        yield
    finally:
        feature_store.FOLDER.reset(before)


def last_upload(visitor: Visitor) -> tuple[Item, dict[str, bytes]] | None:
    with suppress(StoreError):
        for item in reversed(store.items(visitor.token) if store else []):
            if store and item.kind == UPLOAD:
                return item, store.read(item)
    return None


def restore(visitor: Visitor) -> None:
    """Bring a visitor's own work back into memory, at their first page."""
    with visitor.restoring:
        if visitor.is_restored or not store:
            return
        visitor.work = dict(visitor.work)  # without the bound that strangers have
        try:
            items = store.items(visitor.token)
        except StoreError as error:
            items, visitor.troubles[""] = [], str(error)
        for item in items:
            if item.kind == WORK:
                visitor.work.setdefault(place_of(item), item.details)
            elif item.kind in UPLOADED and item.name not in visitor.uploads:
                try:
                    visitor.hold(item.name, _reopened(store, item))
                except (StoreError, ValueError) as error:
                    visitor.troubles[item.name] = (
                        f"{item.details['title']} cannot be opened. {error} Upload it again, or "
                        "remove it on the Data page."
                    )
        visitor.is_restored = True


def _reopened(source: Store, item: Item) -> DomainDataset | UploadedModel | Files:
    files = source.read(item)
    if item.kind == FILES:
        return Files(files)
    if item.kind == MODEL:
        ((name, content),) = files.items()
        return UploadedModel.open(content, name, is_public=False)
    with embeddings_beside(files):
        return load(_reading_key(item)) or loading.load_upload(files, **item.details["options"])


def _reading_key(upload: Item) -> Hashable:
    """The data set is kept as a result too, since reading its files again may take minutes."""
    return "reading", upload.name, upload.data, json.dumps(upload.details["options"])


def _name_of(key: Hashable) -> str:
    own = [(name, m.file_digest) for name, m in METHODS.items() if isinstance(m, OwnMethod)]
    return json.dumps([__version__, own, key], default=_fields_of)


def _fields_of(value: Any) -> Any:
    if not hasattr(value, "__dataclass_fields__"):
        raise ValueError(f"A {type(value).__name__} means nothing to another run of the server.")
    return [cache.key_of(getattr(value, name)) for name in value.__dataclass_fields__]


def load(key: Hashable, args: Sequence[Any] = ()) -> Any:
    """The kept result of the call with this key and these arguments, or None."""
    try:
        if store and (item := store.result(_name_of(key))):
            return result_files.from_bytes(store.read(item)["result.npz"], cache.data_sets_in(args))
    except (StoreError, ValueError) as error:
        _log.info("A kept result is computed again: %s", error)
    return None


def save(
    visitor: Visitor,
    key: Hashable,
    args: Sequence[Any],
    result: Any,
    is_wanted: Callable[[], bool] = lambda: True,
) -> None:
    """``is_wanted`` is asked at the last moment, in case the data have just been removed."""
    if not store:
        return
    given = cache.data_sets_in(args)
    try:
        item = Item(visitor.token, RESULT, _name_of(key), given[0].fingerprint if given else "")
        files = {"result.npz": result_files.to_bytes(result, given)}
    except ValueError as error:  # such as a model of the user's own method
        _log.info("A result is not kept: %s", error)
        return
    with store.lock:
        if is_wanted():
            _put(visitor, item, files)


@dataclass(frozen=True)
class JobDisk:
    """The ``Disk`` of one job. It keeps results for a visitor who is still waiting for that job."""

    job: Hashable
    args: Sequence[Any]

    def load(self, key: Hashable) -> Any:
        return load(key, self.args)

    def save(self, key: Hashable, result: Any) -> None:
        if visitor := next(filter(self._is_awaited_by, visitors.everyone()), None):
            save(visitor, key, self.args, result, partial(self._is_awaited_by, visitor))

    def _is_awaited_by(self, visitor: Visitor) -> bool:
        return any(job.key == self.job for job in list(visitor.jobs.values()))


def place_of(work: Item) -> tuple[str, str, str]:
    kind, data, detail = json.loads(work.name)
    return kind, data, detail


def belonging_to(visitor: Visitor, name: str, items: Sequence[Item]) -> list[Item]:
    """An upload or a model, first, and those of ``items`` that were made from it or for it."""
    own = {item.name: item for item in items if item.kind in UPLOADED}
    if name not in own:  # another tab has removed it
        return []
    first = own.pop(name)
    # Two readings of one table may share their edits, which then stay for the other.
    has_twin = any(other.data == first.data for other in own.values())
    made = (item for item in items if item.data == first.data or first.data in item.name)
    return [first, *(i for i in made if i.kind == RESULT or (i.kind == WORK and not has_twin))]


def items_of(visitor: Visitor) -> list[Item]:
    """All that the visitor has on the disk, or in memory alone."""
    held = (Item(visitor.token, WORK, json.dumps(place), place[1]) for place in list(visitor.work))
    uploads = filter(None, (_item_for(visitor, name) for name in list(visitor.uploads)))
    found = {(item.kind, item.name): item for item in (*held, *uploads)}
    found |= {key: item for key, (item, _, _) in visitor.unkept.copy().items()}
    with suppress(StoreError):
        found |= {(i.kind, i.name): i for i in (store.items(visitor.token) if store else [])}
    return list(found.values())


def of_other_browsers(visitor: Visitor) -> list[Item]:
    """For the owner alone, who can then free the space of a cookie that is long gone."""
    with suppress(StoreError):
        if store and visitor.token == store.token:
            return [item for item in store.items() if item.visitor != visitor.token]
    return []


def remove_upload(visitor: Visitor, name: str) -> None:
    remove(visitor, belonging_to(visitor, name, items_of(visitor)))


def remove(visitor: Visitor, items: Sequence[Item]) -> None:
    """From the disk, from memory and from the queues."""
    sources = {item.data for item in items if item.kind != WORK} - {""}
    for slot, job in list(visitor.jobs.items()):
        if any(source in repr(job.key) for source in sources):
            visitor.jobs.pop(slot, None)
    try:
        _erase(items)
        visitor.troubles.pop("", None)
    except StoreError as error:
        visitor.troubles[""] = f"That could not be removed. {error}"
        return
    for item in items:
        visitor.unkept.pop((item.kind, item.name), None)
        if item.visitor == visitor.token and item.kind == WORK:
            visitor.work.pop(place_of(item), None)
        elif item.visitor == visitor.token:
            visitor.drop(item.name)
            visitor.troubles.pop(item.name, None)
            if item.name in getattr(visitor.uploads.get(LAST_FILES), "read_as", ()):
                visitor.drop(LAST_FILES)
    for source in sources:
        for forget in (cache.forget, TRAINING.forget, QUICK.forget, remote.forget):
            forget(source)


def _erase(items: Sequence[Item]) -> None:
    """With any visitor's results from the uploads among them, however lately those were made."""
    if store:
        with store.lock:
            uploads = {item.data for item in items if item.kind in UPLOADED}
            results = (item for item in store.items() if item.kind == RESULT)
            store.remove([*items, *(r for r in results if any(u in r.name for u in uploads))])
