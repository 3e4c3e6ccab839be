"""The Data page's ways to more data: an upload, and the papers' downloads."""

import copy
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.parts.common import split_picker
from pages.parts.data import corrections, summary
from pages.parts.data.read_controls import ReadControls, feature_models, how_to_get_models
from pages.parts.data.summary import note_text
from pages.parts.runtime import kept, state, visitors
from pages.parts.runtime.server import PUBLIC
from zsda_core.datasets import downloads, loading
from zsda_core.datasets.catalogue import DOWNLOADS
from zsda_core.datasets.limits import MB, PUBLIC_LIMITS, Limits
from zsda_core.datasets.notes import as_note
from zsda_core.datasets.outline import Outline
from zsda_core.readers.file_kinds import Kind
from zsda_core.readers.isolation import IsolatedReader
from zsda_core.readers.options import WORDS, Progress
from zsda_core.views.phrases import listed, plain

T = TypeVar("T")

LIMITS = PUBLIC_LIMITS if PUBLIC else Limits()

# The visitor's files: those that wait to be confirmed, and the last that were.
_WAITING, _USED = "waiting files", kept.LAST_FILES

_isolated = IsolatedReader(megabytes=800) if PUBLIC else IsolatedReader()


@dataclass(frozen=True)
class _Upload:
    """``key`` changes with the files, so that choices about one upload never touch the next.

    ``read_as`` names the data sets that were made of these files.
    """

    key: str
    contents: dict[str, bytes]
    answers: dict[str, Any] = field(default_factory=dict)
    read_as: tuple[str, ...] = ()

    def read(self, reader: Callable[..., T], options: dict[str, Any], **local: Any) -> T:
        """In another process for strangers, and for arrays: a damaged .mat crashes its parser."""
        if PUBLIC or (reader is not loading.preview_upload and self.kind() == "arrays"):
            return _isolated(reader, self.contents, limits=LIMITS, **options)
        return reader(self.contents, limits=LIMITS, **options, **local)

    def kind(self) -> Kind:
        try:
            return self.once("kind", {}, lambda: self.read(loading.preview_upload, {}))[0]
        except ValueError as error:
            if getattr(error, "option", None) is None:
                raise
            return "tables"  # one that needs an encoding or the like before it shows anything

    def once(self, name: str, options: dict[str, Any], work: Callable[[], T]) -> T:
        """What ``work`` gave, or raised, the last time that files and options were the same."""
        key, slot = (self.key, repr(options)), f"import read {name}"
        if st.session_state.get(slot, (None,))[0] != key:
            try:
                with st.spinner("Reading …"):
                    st.session_state[slot] = key, work()
            except ValueError as error:
                # A copy, since a traceback would keep the half-read data alive.
                st.session_state[slot] = key, copy.copy(error)
        result: T = st.session_state[slot][1]
        if isinstance(result, ValueError):
            raise result.with_traceback(None)
        return result


def upload_panel() -> None:
    """Nothing replaces the present data until the files have been read and the visitor agrees."""
    files = st.file_uploader(
        "Tables (text, Excel, Parquet, libsvm, ARFF), arrays (.npy, .npz, .mat), or a zip of "
        "domain/class/image",
        accept_multiple_files=True,
        max_upload_size=LIMITS.upload_bytes // MB,
        key="import files",
        on_change=visitors.current().drop,
        args=(_WAITING,),
        help="One file with a domain column, or one file per domain. Labels may come in a file of "
        "their own. Leave those of a new domain empty to have them predicted.",
    )
    visitor = visitors.current()
    if files:
        _offer_new(files)
    elif waiting := visitor.uploads.get(_WAITING):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Not yet in use: {listed(list(waiting.contents))}.", width="content")
            st.button("Discard", type="tertiary", on_click=visitor.drop, args=(_WAITING,))
        _keep(_WAITING, _offer(waiting, "Use these data")[0])
    elif last := _last_upload():
        st.caption(f"Or change how your last upload is read: {listed(list(last.contents))}.")
        _offer(last, "Apply these choices")


def _offer_new(added: list[UploadedFile]) -> None:
    if (files := corrections.current_files(added)) is None:
        return
    upload = _Upload("+".join(f.file_id for f in files), {f.name: f.getvalue() for f in files})
    if len(upload.contents) < len(files):
        st.error("Two files have the same name. Remove one, or zip them in a folder per domain.")
        return
    upload, problem = _offer(upload, "Use these data")
    corrections.remember(files, problem)
    _keep(_WAITING, upload)


def _last_upload() -> _Upload | None:
    """After a restart, it comes from the disk."""
    visitor = visitors.current()
    if _USED not in visitor.uploads and (found := kept.last_upload(visitor)):
        item, contents = found
        visitor.hold(
            _USED, _Upload(item.details["key"], contents, item.details["answers"], (item.name,))
        )
    return visitor.uploads.get(_USED)


def _accept(upload: _Upload, options: dict[str, Any], progress: Progress) -> None:
    with kept.embeddings_beside(upload.contents):
        data = upload.read(loading.load_upload, options, progress=progress)
    split_picker.use_upload(data)
    visitor, name = visitors.current(), split_picker.upload_name(data)
    kept.add_upload(
        visitor, name, upload.contents, options=options, answers=upload.answers, key=upload.key
    )
    visitor.drop(_WAITING)
    _keep(_USED, replace(upload, read_as=(*upload.read_as, name)))


def _offer(upload: _Upload, button: str) -> tuple[_Upload, ValueError | None]:
    """Returns the upload with the choices that have been made for it, and any error."""
    verdict, controls = st.container(), ReadControls(upload.key, upload.answers)
    try:
        outline = _choose(upload, controls)
        with verdict:
            summary.before(outline)
            has_labels = _check_labels(outline, upload.kind())
        if verdict.button(button, type="primary" if has_labels else "secondary", key="import use"):
            with verdict:
                progress = _progress_bar()
            _accept(replace(upload, answers=controls.answers), controls.options, progress)
            state.forget(["data-tab"])
            st.rerun()
    except ValueError as error:
        kept = "The data in use have not changed."
        if place := controls.places.get(getattr(error, "option", None)):
            place.error(note_text(error))
            verdict.warning(f"{note_text(error)} The control for this is marked below. {kept}")
        else:
            verdict.error(f"{note_text(error)} {kept}")
        return replace(upload, answers=controls.answers), error
    return replace(upload, answers=controls.answers), None


def _check_labels(outline: Outline, kind: Kind) -> bool:
    """Whether there are any. A table without them can still be looked at, domain by domain."""
    if outline.domains["labelled"].any():
        return True
    if kind == "images":
        raise ValueError(
            "No image has a class, so there is nothing to learn from. If the folders are classes, "
            "this is one domain: add a zip for each other domain, or lay out one zip as "
            "domain/class/image."
        )
    st.info(
        "No row has a label, so these data can be looked at on this page, but no method can learn "
        "from them. If they do have labels, choose their column below."
    )
    return False


def _keep(name: str, upload: _Upload) -> None:
    """For reading again with other choices, if there is room. The last files go in any case."""
    with suppress(ValueError):
        visitors.current().drop(name)
        visitors.current().keep(name, upload)


def _choose(upload: _Upload, controls: ReadControls) -> Outline:
    """Draw the controls that suit the upload, and say what it holds when read that way."""
    options, kind = controls.options, upload.kind()
    if kind == "images":
        controls.images()
    elif kind == "tables":
        _choose_for_tables(upload, controls)
    else:
        controls.arrays()
        controls.values()
    if (model := options.get("sentence_features")) in (None, WORDS):
        return upload.once("trial", options, lambda: upload.read(loading.outline_upload, options))
    # A network's work waits until the visitor has agreed to the rest, so words stand in for it.
    trial = options | {"sentence_features": WORDS}
    outline = upload.once("trial", trial, lambda: upload.read(loading.outline_upload, trial))
    notes = [note for note in outline.notes if "sentence_features" not in as_note(note).options]
    notes.append(f"The sentences will be embedded by {model}.")
    return replace(outline, n_features=None, feature_names=None, notes=notes)


def _choose_for_tables(upload: _Upload, controls: ReadControls) -> None:
    options = controls.options
    controls.file_format()
    _, preview = upload.once("head", options, lambda: upload.read(loading.preview_upload, options))
    if preview is not None:
        roles = asdict(preview.roles)
        shown = dict.fromkeys([*filter(None, roles.values()), *preview.columns[:40]])
        head = preview.head[[name for name in shown if name in preview.head]]
        st.dataframe(head.astype(str).fillna(""))
        controls.columns(preview.columns, roles)
        if preview.sentence_columns:
            controls.sentences(preview.sentence_columns)
    controls.values()


def _progress_bar() -> Progress:
    bar, shown = st.empty(), None

    def report(work: str, done: int, total: int) -> None:
        nonlocal shown
        if (state := (work, 100 * done // max(total, done, 1))) != shown:
            shown = state
            bar.progress(state[1], plain(work))

    return report


def download_panel() -> None:
    """The papers' sets, from their own addresses or from the cache's downloads folder."""
    if PUBLIC:
        st.info("This shared server downloads nothing. Run zsda on your own machine to get more.")
        return
    name = st.selectbox("Data set to download", list(DOWNLOADS), key="download name")
    st.caption(plain(DOWNLOADS[name].description))
    options = {}
    if DOWNLOADS[name].layout == "images":
        models = feature_models()
        model = st.selectbox("Features", models, key="download model")
        options["image_features"] = model if model in models else models[0]
        how_to_get_models()
    label = "Download again" if name in loading.available_datasets() else "Download"
    if st.button(label, key="download start"):
        try:
            downloads.fetch(name, progress=_progress_bar(), **options)
        except (ValueError, OSError) as error:
            st.error(note_text(error))
        else:
            split_picker.use_named(name)
            state.forget(["data-tab"])
            st.rerun()
