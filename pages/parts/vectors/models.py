"""Where the page's model comes from: the ready ones, training, or an upload."""

import hashlib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from pages.parts.common import controls
from pages.parts.common.text import halt
from pages.parts.runtime import jobs, state, visitors
from pages.parts.runtime.lanes import TRAINING, Job
from pages.parts.runtime.server import PUBLIC
from zsda_core.datasets.builtin import BUILT_IN
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.digits import ANGLES
from zsda_core.encoding.scaling import PREPROCESSING
from zsda_core.experiments import latent_baseline
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.files import ASSETS
from zsda_core.methods.model_files import load_model, model_from_bytes
from zsda_core.registry import METHODS
from zsda_core.reproduce.comparison import suited_methods
from zsda_core.views.cache import call_key, key_of, shared
from zsda_core.views.phrases import method_label, plain
from zsda_core.views.vectors import model_limits

READY_DATA = "rotated-digits"
READY = {READY_DATA: [str(angle) for angle in ANGLES], "vowels": ["fold-1"]}
MOST_EPOCHS = 300 if PUBLIC else 2000
_UPLOAD = "model-"
_MOST_UNITS = model_limits.MOST_UNITS if PUBLIC else 4096
_MODEL_MEGABYTES = 20 if PUBLIC else 200


@dataclass(frozen=True)
class Recipe:
    """A latent method and its settings: with a split, all that a trained model depends on."""

    method: str = "latent"
    seed: int = 0
    n_latent: int = 2
    max_epochs: int = 300
    preprocessing: str = "auto"

    @classmethod
    def usual(cls, method: str, split: Split, seed: int = 0) -> "Recipe":
        """With the method's own defaults."""
        settings = METHODS[method].settings(split.data.task)
        return cls(method, seed, **{name: settings[name] for name in cls().params})

    @property
    def params(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("n_latent", "max_epochs", "preprocessing")}

    def trial(self, split: Split) -> Trial:
        return Trial.of(self.method, split, self.seed, self.params)


@dataclass(frozen=True, eq=False)
class Models:
    """A latent model beside its baseline. ``recipe`` is None for an upload.

    ``remark`` is Markdown that names a stopped or an uploaded model as such.
    """

    latent: Any
    baseline: Any
    fingerprint: Hashable
    recipe: Recipe | None = None
    remark: str = ""

    @property
    def epochs(self) -> int:
        return len(self.latent.history_) - 1


def train(split: Split, recipe: Recipe, until: int | None = None) -> Iterator[Models]:
    """Both models after each epoch, up to the epoch ``until`` if there is one."""
    for epoch, (latent, baseline) in enumerate(latent_baseline.train_in_step(recipe.trial(split))):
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


def is_built_in(data: DomainDataset) -> bool:
    """An upload may have any name."""
    return data.name in BUILT_IN and data.fingerprint == _built_in_fingerprint(data.name)


def _ready_names(split: Split) -> list[str]:
    return READY[split.data.name] if split.data.name in READY and is_built_in(split.data) else []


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
    jobs.drop("training")
    name = names[0]
    if len(names) > 1:
        with st.sidebar:
            first = (*split.targets, name)[0]
            name = controls.choice("Trained without angle", "ready", names, first, under=split)
    st.container(key="job-training")  # as jobs.run has, so the map keeps its place
    return ready(name, split.data.name), True


def pick_recipe(split: Split) -> Recipe:
    suited = suited_methods(split.data, convolutions=not PUBLIC)
    methods = [name for name in suited if "domain vectors" in METHODS[name].offers]
    method = controls.choice("Method", "method", methods, format_func=method_label)
    usual = Recipe.usual(method, split)
    n_latent = controls.number(
        "K, the length of a domain vector",
        "k",
        1,
        max(10, usual.n_latent),
        usual.n_latent,
        under=method,
    )
    with controls.fold("More settings"):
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
        recipe = pick_recipe(split)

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
    models, done = jobs.run(
        "training", "Training", train, split, recipe, until, lane=TRAINING, on_stop=stop
    )
    if models and until is not None:
        models = replace(models, remark=f"Stopped at epoch {until} of {recipe.max_epochs}")
    return models, done


def _add_baseline(split: Split, models: Models) -> Iterator[Models | None]:
    trial = latent_baseline.baseline_for(models.latent, split, _MOST_UNITS, MOST_EPOCHS)
    for baseline in trial.iter_fit():  # noqa: B007  (the last is the fitted one)
        yield None
    yield replace(models, baseline=baseline, fingerprint=key_of([models, split]))


def _check_fits(model: Any, split: Split) -> None:
    latent_baseline.check_suits(model, split.data)
    if PUBLIC and model.network == "conv":
        raise ValueError("This server does not run convolutional networks.")


def _receive(split: Split) -> None:
    """Keep a new file under a name made from its content, and turn this tab to it."""
    if (file := st.session_state["model file"]) is None:
        return
    digest = hashlib.sha256(file.getvalue()).hexdigest()
    try:
        if PUBLIC:
            model_limits.check(file.getvalue())
        model = model_from_bytes(file.getvalue())
        _check_fits(model, split)
        remark = f"Your uploaded model, {plain(file.name)}"
        visitors.current().keep(_UPLOAD + digest[:8], Models(model, None, digest, remark=remark))
        state.write("file", _UPLOAD + digest[:8])
    except ValueError as error:
        state.notify(plain(error))


def _uploaded(split: Split) -> tuple[Models | None, bool]:
    visitor = visitors.current()
    held: dict[str, Models] = visitor.uploads_named(_UPLOAD)
    st.sidebar.file_uploader(
        "A model file",
        max_upload_size=_MODEL_MEGABYTES,
        key="model file",
        on_change=_receive,
        args=(split,),
    )
    # With no name, as in a link of the first release, the newest is meant.
    name = state.read("file", [*held][-1] if held else "", lambda texts: texts[-1])
    if name not in held:
        halt(
            "Upload a model file in the sidebar. It stays yours: no link or state file carries it."
        )
    state.current().chosen["file"] = [name]  # whatever another tab uploads next
    models = held[name]
    st.sidebar.button("Remove this model", on_click=visitor.drop, args=(name,))
    try:
        _check_fits(models.latent, split)
    except ValueError as error:
        halt(plain(f"Your uploaded model does not suit these data. {error}"))
    doing = "Training a baseline to stand beside your model"
    pair, done = jobs.run("training", doing, _add_baseline, split, models, lane=TRAINING)
    return pair and replace(pair, remark=models.remark), done
