"""Where the page's model comes from: the ready ones, training, or an upload."""

from dataclasses import replace

import streamlit as st

from pages.parts.common import widgets
from pages.parts.runtime import jobs, kept, state, visitors
from pages.parts.runtime.lanes import Job
from zsda_core.experiments.split import Split
from zsda_core.views.phrases import method_label, plain
from zsda_core.views.settings import UnsuitedError
from zsda_core.views.vectors.ready_models import ready_for
from zsda_core.views.vectors.settings import VectorsSettings
from zsda_core.views.vectors.training import Models, Recipe, train
from zsda_core.views.vectors.uploaded_model import UploadedModel, with_baseline

UPLOAD_PREFIX = "model-"


def obtain(settings: VectorsSettings) -> tuple[Models | None, bool]:
    """The model that the sidebar asks for, as far as it has come, and whether it is finished."""
    with st.sidebar:
        widgets.segments("Model", "model")
        widgets.choice("Trained without angle", "ready")
    if settings.recipe is not None:
        return _trained(settings.split, settings.recipe, settings.stopped)
    if settings.file is not None:
        return _uploaded(settings.split, settings.file)
    jobs.drop("training")
    st.container(key="job-training")  # as jobs.run has, so the map keeps its place
    return ready_for(settings.split, settings.ready), True


def _trained(split: Split, recipe: Recipe, stopped: int | None) -> tuple[Models | None, bool]:
    with st.sidebar:
        widgets.choice("Method", "method", format_func=method_label)
        widgets.number("K, the length of a domain vector", "k")
        with st.expander("More settings"):
            hint = "An epoch is one pass over the source rows."
            widgets.number("Epochs", "epochs", st.number_input, help=hint)
            hint = "auto standardises all but what looks like pixels or a network's features."
            widgets.choice("Preprocessing", "preprocessing", help=hint)
            widgets.seed()
        if stopped is not None:
            label = f"Continue from epoch {stopped}"
            st.button(label, type="primary", on_click=state.forget, args=(["stopped"],))

    def stop(job: Job[Models]) -> None:
        """File the models so far as the result of training up to this epoch, and ask for that."""
        if models := job.latest:
            jobs.file(models, train, split, recipe, models.epochs)
            state.write("stopped", models.epochs)

    models, done = jobs.run(
        "training", "Training", train, split, recipe, stopped, training=True, on_stop=stop
    )
    if models and stopped is not None:
        models = replace(models, remark=f"Stopped at epoch {stopped} of {recipe.epochs}")
    return models, done


def uploaded_models() -> dict[str, UploadedModel]:
    """The visitor's own, oldest first, by their names in an address."""
    return visitors.current().uploads_named(UPLOAD_PREFIX)


def _receive(split: Split) -> None:
    """Keep a new file under a name made from its content, and turn this tab to it."""
    if (file := st.session_state["model file"]) is None:
        return
    is_public = state.current().is_public
    try:
        upload = UploadedModel.open(file.getvalue(), file.name, is_public)
        upload.check_suits(split, is_public)
        name = UPLOAD_PREFIX + upload.digest[:8]
        visitors.current().keep(name, upload)
        kept.add_upload(visitors.current(), name, {file.name: file.getvalue()})
        state.write("file", name)
    except ValueError as error:
        state.notify(plain(error))


def _uploaded(split: Split, name: str) -> tuple[Models | None, bool]:
    held, is_public = uploaded_models(), state.current().is_public
    st.sidebar.file_uploader(
        "A model file",
        max_upload_size=20 if is_public else 200,
        key="model file",
        on_change=_receive,
        args=(split,),
    )
    if name not in held:
        for other, upload in held.items():
            label = f"Use {plain(upload.file_name)}"
            st.sidebar.button(label, key=other, on_click=state.write, args=("file", other))
        raise UnsuitedError(
            "Upload a model file in the sidebar. It stays yours: no link or state file carries it."
        )
    st.sidebar.button(
        "Remove this model", on_click=kept.remove_upload, args=(visitors.current(), name)
    )
    try:
        held[name].check_suits(split, is_public)
    except ValueError as error:
        reason = plain(f"Your uploaded model does not suit these data. {error}")
        raise UnsuitedError(reason) from error
    doing = "Training a baseline to stand beside your model"
    return jobs.run("training", doing, with_baseline, held[name], split, is_public, training=True)
