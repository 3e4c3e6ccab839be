"""The Data page's ways to more data: an upload, and the papers' downloads."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar

import streamlit as st

from pages.parts.common import selection
from pages.parts.common.text import listed, note_text, plain
from pages.parts.data.read_controls import ReadControls, feature_models
from pages.parts.runtime import state, visitors
from pages.parts.runtime.server import PUBLIC
from zsda_core.datasets import downloads, loading
from zsda_core.datasets.catalogue import DOWNLOADS
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.isolation import IsolatedReader
from zsda_core.datasets.limits import MB, PUBLIC_LIMITS, Limits
from zsda_core.datasets.options import Progress, ReadError

T = TypeVar("T")

LIMITS = PUBLIC_LIMITS if PUBLIC else Limits()

# The visitor's files: those that wait to be confirmed, and the last that were.
_WAITING, _USED = "waiting files", "files"

_isolated = IsolatedReader(megabytes=800) if PUBLIC else IsolatedReader()


@dataclass(frozen=True)
class _Upload:
    """``key`` changes with the files, so that choices about one upload never touch the next."""

    key: str
    contents: dict[str, bytes]
    answers: dict[str, Any] = field(default_factory=dict)

    def read(self, reader: Callable[..., T], options: dict[str, Any], **local: Any) -> T:
        """In another process for strangers, and for arrays: a damaged .mat crashes its parser."""
        if PUBLIC or (reader is loading.load_upload and self.kind() == "arrays"):
            return _isolated(reader, self.contents, limits=LIMITS, **options)
        return reader(self.contents, limits=LIMITS, **options, **local)

    def kind(self) -> loading.Kind:
        try:
            return self.once("kind", {}, lambda: self.read(loading.preview_upload, {}))[0]
        except ValueError as error:
            if getattr(error, "option", None) is None:
                raise
            return "tables"  # one that needs an encoding or the like before it shows anything

    def once(self, name: str, options: dict[str, Any], work: Callable[[], T]) -> T:
        """What ``work`` gave, or raised, the last time that files and options were the same."""
        key, slot = (self.key, repr(options)), f"import {name}"
        if st.session_state.get(slot, (None,))[0] != key:
            try:
                with st.spinner("Reading …"):
                    st.session_state[slot] = key, work()
            except ValueError as error:
                # A fresh error, since a traceback would keep the half-read data alive.
                st.session_state[slot] = key, ReadError(str(error), getattr(error, "option", None))
        result: T = st.session_state[slot][1]
        if isinstance(result, ValueError):
            raise result.with_traceback(None)
        return result


def upload_panel() -> None:
    """Nothing replaces the present data until the files have been read and the visitor agrees."""
    files = st.file_uploader(
        "Tables (CSV, TSV, Excel, Parquet), arrays (.npz, .mat), or a zip of domain/class/image",
        accept_multiple_files=True,
        max_upload_size=LIMITS.upload_bytes // MB,
        key="import files",
        on_change=visitors.current().drop,
        args=(_WAITING,),
        help="One file with a domain column, or one file per domain. Leave the labels of a new "
        "domain empty to have them predicted.",
    )
    upload = _Upload("+".join(f.file_id for f in files), {f.name: f.getvalue() for f in files})
    visitor = visitors.current()
    if len(upload.contents) < len(files):
        st.error("Two files have the same name. Remove one, or zip them in a folder per domain.")
    elif files:
        _keep(_WAITING, _offer(upload, "Use these data"))
    elif waiting := visitor.uploads.get(_WAITING):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Not yet in use: {listed(list(waiting.contents))}.", width="content")
            st.button("Discard", type="tertiary", on_click=visitor.drop, args=(_WAITING,))
        _keep(_WAITING, _offer(waiting, "Use these data"))
    elif kept := visitor.uploads.get(_USED):
        st.caption(f"Or change how your last upload is read: {listed(list(kept.contents))}.")
        _offer(kept, "Apply these choices")
    if titles := selection.upload_titles():
        with st.expander("Your uploads"):
            for name, title in titles.items():
                st.button(f"Remove {plain(title)}", on_click=_remove, args=(name,))


def _remove(name: str) -> None:
    visitors.current().drop(name)
    if state.current().shown.get("data") == [name]:
        state.forget(state.SELECTION)
        state.session().selection = {}


def _offer(upload: _Upload, button: str) -> _Upload:
    """Returns the upload with the choices that have been made for it."""
    verdict, controls = st.container(), ReadControls(upload.key, upload.answers)
    try:
        summary = _choose(upload, controls)
        verdict.markdown(summary)
        if verdict.button(button, type="primary", key="import use"):
            with verdict:
                progress = _progress_bar()
            selection.use_upload(
                upload.read(loading.load_upload, controls.options, progress=progress)
            )
            visitors.current().drop(_WAITING)
            _keep(_USED, replace(upload, answers=controls.answers))
            state.forget(["data-tab"])
            st.rerun()
    except ValueError as error:
        kept = "The data in use have not changed."
        if place := controls.places.get(getattr(error, "option", None)):
            place.error(note_text(error))
            verdict.warning(f"{note_text(error)} The control for this is marked below. {kept}")
        else:
            verdict.error(f"{note_text(error)} {kept}")
    return replace(upload, answers=controls.answers)


def _keep(name: str, upload: _Upload) -> None:
    """For reading again with other choices, if there is room. The last files go in any case."""
    with suppress(ValueError):
        visitors.current().drop(name)
        visitors.current().keep(name, upload)


def _choose(upload: _Upload, controls: ReadControls) -> str:
    """Draw the controls that suit the upload, and say what it holds when read that way."""
    options, kind = controls.options, upload.kind()
    if kind == "images":
        controls.images()
        return "**Images.** Choose their features: a network's are better, and pixels are quicker."
    if kind == "tables":
        controls.file_format()
        _, preview = upload.once(
            "head", options, lambda: upload.read(loading.preview_upload, options)
        )
        if preview is not None:
            roles = asdict(preview.roles)
            shown = dict.fromkeys([*filter(None, roles.values()), *preview.columns[:40]])
            head = preview.head[[name for name in shown if name in preview.head]]
            st.dataframe(head.astype(str).fillna(""))
            controls.columns(preview.columns, roles)
    controls.values()
    return upload.once(
        "trial", options, lambda: _summary(upload.read(loading.load_upload, options))
    )


def _summary(data: DomainDataset) -> str:
    task = "Regression" if data.classes is None else f"Classes: {listed(data.classes) or 'none'}"
    features = f" Features: {listed(data.feature_names, 12)}." if data.feature_names else ""
    return (
        f"**{len(data.X):,} rows ({data.labelled.sum():,} labelled) × {data.X.shape[1]:,} "
        f"features.** {task}. Domains: {listed(data.domain_names)}.{features}\n"
    ) + "".join(f"\n- {note_text(note)}" for note in data.notes)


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
    label = "Download again" if name in loading.available_datasets() else "Download"
    if st.button(label, key="download start"):
        try:
            downloads.fetch(name, progress=_progress_bar(), **options)
        except (ValueError, OSError) as error:
            st.error(note_text(error))
        else:
            selection.use_named(name)
            state.forget(["data-tab"])
            st.rerun()
