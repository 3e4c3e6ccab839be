"""Where the page's model comes from: the ready ones, training, or an upload."""

import copy
import hashlib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import streamlit as st

from pages.parts.common import controls, selection
from pages.parts.common.selection import Split
from pages.parts.common.text import halt, plain
from pages.parts.runtime import jobs, state, visitors
from pages.parts.runtime.cache import call_key, key_of, shared
from pages.parts.runtime.lanes import TRAINING, Job
from pages.parts.runtime.server import ASSETS, PUBLIC
from zsda_core.experiments.run import features_for, iter_fit
from zsda_core.persistence import load_model, model_from_bytes
from zsda_core.preprocessing import PREPROCESSING
from zsda_core.registry import METHODS, baseline_settings, make_estimator
from zsda_core.reproduce.comparison import suited_methods

READY_DATA = "rotated-digits"
MOST_EPOCHS = 300 if PUBLIC else 2000
_MOST_UNITS = 256 if PUBLIC else 4096
_UPLOAD_SETTINGS = ("network", "n_hidden", "dropout", "learning_rate", "scale_targets")
_MODEL_MEGABYTES = 20 if PUBLIC else 200


@dataclass(frozen=True)
class Recipe:
    """A latent method and its settings: with a split, all that a trained model depends on."""

    method: str = "latent"
    seed: int = 0
    n_latent: int = 2
    max_epochs: int = 300
    preprocessing: str = "auto"

    @property
    def params(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("n_latent", "max_epochs", "preprocessing")}


@dataclass(frozen=True, eq=False)
class Models:
    """A latent model beside its baseline. ``recipe`` is None for an upload."""

    latent: Any
    baseline: Any
    fingerprint: Hashable
    recipe: Recipe | None = None

    @property
    def epochs(self) -> int:
        return len(self.latent.history_) - 1


def train(split: Split, recipe: Recipe, until: int | None = None) -> Iterator[Models]:
    """Both models after each epoch, in step, so that a stopped pair is still a fair pair."""
    task, name = split.data.task, METHODS[recipe.method].baseline or ""
    latent = make_estimator(recipe.method, task, recipe.seed, **recipe.params)
    baseline = make_estimator(name, task, **baseline_settings(latent, name, task))
    runs = [iter_fit(each, split.data, split.targets, split.sources) for each in (latent, baseline)]
    for epoch, _ in islice(zip(*runs, strict=True), None if until is None else until + 1):
        so_far = replace(recipe, max_epochs=epoch.number)
        yield Models(copy.copy(latent), copy.copy(baseline), key_of([split, so_far]), so_far)


@shared
def ready(angle: str) -> Models:
    folder = ASSETS / "models" / READY_DATA
    latent, baseline = (
        load_model(folder / f"{m}-{angle}.safetensors") for m in ("latent", "baseline")
    )
    return Models(latent, baseline, ("ready", angle), Recipe())


def _is_ready_data(split: Split) -> bool:
    return split.data.fingerprint == selection.named(READY_DATA).fingerprint


def fits_ready(split: Split) -> bool:
    """Whether a ready model was trained on just these sources."""
    whole = len(split.targets) == 1 and len(split.sources) == len(split.data.domain_names) - 1
    return whole and _is_ready_data(split)


def obtain(split: Split) -> tuple[Models | None, bool]:
    """The model that the sidebar asks for, as far as it has come, and whether it is finished."""
    names, fits = split.data.domain_names, fits_ready(split)
    with st.sidebar:
        origins = ["Ready"] * _is_ready_data(split) + ["Train", "Upload"]
        origin = controls.segments("Model", "model", origins, default="Ready" if fits else "Train")
    if origin == "Train":
        return _trained(split)
    if origin == "Upload":
        return _uploaded(split)
    visitors.current().jobs.pop("training", None)
    with st.sidebar:
        angle = controls.choice(
            "Trained without angle", "ready", names, (*split.targets, names[0])[0], under=split
        )
    st.container(key="job-training")  # as jobs.run has, so the map keeps its place
    return ready(angle), True


def _pick_recipe(split: Split) -> Recipe:
    suited = suited_methods(split.data, convolutions=not PUBLIC)
    methods = [name for name in suited if hasattr(make_estimator(name), "posterior")]
    method = controls.choice("Method", "method", methods, format_func=lambda m: METHODS[m].label)
    usual = Recipe(**{k: v for k, v in METHODS[method].params.items() if k in Recipe().params})
    n_latent = controls.number(
        "K, the length of a domain vector", "k", 1, 10, usual.n_latent, under=method
    )
    with st.expander("More settings"):
        epochs = controls.number(
            "Epochs", "epochs", 1, MOST_EPOCHS, usual.max_epochs, st.number_input, method,
            help="An epoch is one pass over the source rows.",
        )  # fmt: skip
        preprocessing = controls.choice(
            "Preprocessing",
            "preprocessing",
            PREPROCESSING,
            help="auto standardises columns that are in different units, and leaves others alone.",
        )
        return Recipe(method, controls.seed(), n_latent, epochs, preprocessing)


def _trained(split: Split) -> tuple[Models | None, bool]:
    with st.sidebar:
        recipe = _pick_recipe(split)

    def parse(texts: list[str]) -> int | None:
        return controls.within(0, recipe.max_epochs)(texts) if texts[-1] else None

    def stop(job: Job[Models]) -> None:
        if models := job.latest:
            TRAINING.store(call_key(train, split, recipe, models.epochs), models)
            state.write("stopped", models.epochs)

    until = state.read("stopped", None, parse, under=[split, recipe])
    if until is not None:
        st.sidebar.button(
            f"Continue from epoch {until}",
            type="primary",
            on_click=state.forget,
            args=(["stopped"],),
        )
    return jobs.run(
        "training", "Training", train, split, recipe, until, lane=TRAINING, on_stop=stop
    )


def _add_baseline(split: Split, models: Models) -> Iterator[Models | None]:
    """The upload's network without z. A stranger's file must not order a fit of any size."""
    latent, task = models.latent, split.data.task
    given = baseline_settings(latent, "baseline", task)
    settings = {name: given[name] for name in _UPLOAD_SETTINGS if name in given}
    if isinstance(settings["n_hidden"], int):
        settings["n_hidden"] = min(settings["n_hidden"], _MOST_UNITS)
    settings |= {
        "max_epochs": min(models.epochs, MOST_EPOCHS),
        "preprocessing": latent.preprocessor_.kind,
    }
    baseline = make_estimator("baseline", task, **settings)
    for _ in iter_fit(baseline, split.data, split.targets, split.sources):
        yield None
    yield replace(models, baseline=baseline, fingerprint=key_of([models, split]))


def _check_fits(model: Any, split: Split) -> None:
    data = split.data
    if not hasattr(model, "posterior"):
        raise ValueError(f"This file holds a {type(model).__name__}, which has no domain vectors.")
    if PUBLIC and model.network == "conv":
        raise ValueError("This server does not run convolutional networks.")
    if hasattr(model, "classes_") != (data.task == "classification"):
        raise ValueError(f"These data are for {data.task}, and this model is not.")
    features_for(model, data, np.arange(1))
    if data.classes is not None and not set(model.classes_.tolist()) & set(data.classes.tolist()):
        raise ValueError("This model and these data have no class in common.")


def _uploaded(split: Split) -> tuple[Models | None, bool]:
    visitor = visitors.current()
    file = st.sidebar.file_uploader("A model file", max_upload_size=_MODEL_MEGABYTES)
    if file is not None:
        key, held = hashlib.sha256(file.getvalue()).hexdigest(), visitor.uploads.get("model")
        try:
            if held is None or held.fingerprint != key:
                model = model_from_bytes(file.getvalue())
                _check_fits(model, split)
                visitor.keep("model", Models(model, None, key))
        except ValueError as error:
            st.sidebar.error(plain(error))
    if (models := visitor.uploads.get("model")) is None:
        halt(
            "Upload a model file in the sidebar. It stays yours: no link or state file carries it."
        )
    try:
        _check_fits(models.latent, split)
    except ValueError as error:
        halt(plain(f"Your uploaded model does not suit these data. {error}"))
    doing = "Training a baseline to stand beside your model"
    return jobs.run("training", doing, _add_baseline, split, models, lane=TRAINING)
