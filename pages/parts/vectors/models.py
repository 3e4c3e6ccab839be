"""Where the page's model comes from: the ready ones, training, or an upload."""

import hashlib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from pages.parts.common import controls
from pages.parts.common.text import halt, method_label, plain
from pages.parts.runtime import jobs, state, visitors
from pages.parts.runtime.cache import call_key, key_of, shared
from pages.parts.runtime.lanes import TRAINING, Job
from pages.parts.runtime.server import ASSETS, PUBLIC
from zsda_core.datasets.builtin import BUILT_IN
from zsda_core.datasets.digits import ANGLES
from zsda_core.experiments import pairs
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.persistence import load_model, model_from_bytes
from zsda_core.preprocessing import PREPROCESSING
from zsda_core.registry import METHODS
from zsda_core.reproduce.comparison import suited_methods

READY_DATA = "rotated-digits"
READY = {READY_DATA: [str(angle) for angle in ANGLES], "vowels": ["fold-1"]}
MOST_EPOCHS = 300 if PUBLIC else 2000
_MOST_UNITS = 256 if PUBLIC else 4096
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

    def trial(self, split: Split) -> Trial:
        return Trial.of(self.method, split, self.seed, self.params)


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
    """Both models after each epoch, up to the epoch ``until`` if there is one."""
    for epoch, (latent, baseline) in enumerate(pairs.train_in_step(recipe.trial(split))):
        so_far = replace(recipe, max_epochs=epoch)
        yield Models(latent, baseline, key_of([split, so_far]), so_far)
        if epoch == until:
            return


@shared
def ready(name: str, data_name: str = READY_DATA) -> Models:
    """The ready pair of that ``name``: the held-out angle of the digits, or the vowels' fold."""
    folder = ASSETS / "models" / data_name
    latent, baseline = (
        load_model(folder / f"{m}-{name}.safetensors") for m in ("latent", "baseline")
    )
    return Models(latent, baseline, ("ready", data_name, name), Recipe())


@shared
def _built_in_fingerprint(name: str) -> str:
    return BUILT_IN[name]().fingerprint


def _ready_names(split: Split) -> list[str]:
    name = split.data.name
    if name not in READY or split.data.fingerprint != _built_in_fingerprint(name):
        return []
    return READY[name]


def ready_for(split: Split) -> Models | None:
    """The ready pair that was trained on just these sources, if there is one."""
    for name in _ready_names(split):
        if name in split.targets or len(READY[split.data.name]) == 1:
            pair = ready(name, split.data.name)
            if set(pair.latent.source_domains_) == set(split.sources):
                return pair
    return None


def obtain(split: Split) -> tuple[Models | None, bool]:
    """The model that the sidebar asks for, as far as it has come, and whether it is finished."""
    names = _ready_names(split)
    with st.sidebar:
        origins = ["Ready", "Train", "Upload"] if names else ["Train", "Upload"]
        usual = "Ready" if ready_for(split) else "Train"
        origin = controls.segments("Model", "model", origins, default=usual)
    if origin == "Train":
        return _trained(split)
    if origin == "Upload":
        return _uploaded(split)
    visitors.current().jobs.pop("training", None)
    name = names[0]
    if len(names) > 1:
        with st.sidebar:
            first = (*split.targets, name)[0]
            name = controls.choice("Trained without angle", "ready", names, first, under=split)
    st.container(key="job-training")  # as jobs.run has, so the map keeps its place
    return ready(name, split.data.name), True


def _pick_recipe(split: Split) -> Recipe:
    suited = suited_methods(split.data, convolutions=not PUBLIC)
    methods = [name for name in suited if "domain vectors" in METHODS[name].offers]
    method = controls.choice("Method", "method", methods, format_func=method_label)
    settings = METHODS[method].settings(split.data.task)
    usual = Recipe(**{name: settings[name] for name in Recipe().params})
    n_latent = controls.number(
        "K, the length of a domain vector",
        "k",
        1,
        max(10, usual.n_latent),
        usual.n_latent,
        under=method,
    )
    with st.expander("More settings"):
        epochs = controls.number(
            "Epochs",
            "epochs",
            1,
            MOST_EPOCHS,
            min(usual.max_epochs, MOST_EPOCHS),
            st.number_input,
            method,
            help="An epoch is one pass over the source rows.",
        )
        preprocessing = controls.choice(
            "Preprocessing",
            "preprocessing",
            PREPROCESSING,
            usual.preprocessing,
            help="auto standardises all but what looks like pixels or a network's features.",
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
    trial = pairs.baseline_for(models.latent, split, _MOST_UNITS, MOST_EPOCHS)
    for baseline in trial.iter_fit():  # noqa: B007  (the last is the fitted one)
        yield None
    yield replace(models, baseline=baseline, fingerprint=key_of([models, split]))


def _check_fits(model: Any, split: Split) -> None:
    pairs.check_suits(model, split.data)
    if PUBLIC and model.network == "conv":
        raise ValueError("This server does not run convolutional networks.")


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
