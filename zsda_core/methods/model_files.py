"""Model files: arrays and JSON in a safetensors container, never a pickle.

An estimator takes part through two methods. ``_state()`` returns what it learned, as nested dicts
and lists of arrays and JSON values. ``_restore(state)`` takes that back, and must not size anything
from numbers in the file, which may be a stranger's. Most estimators only declare their arrays, in
``_learned``. Their settings, ``preprocessor_`` and the attributes in ``_SHARED`` are stored for
them, and are in place before ``_restore`` runs. A setting called ``models`` holds further models.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
import safetensors.numpy
from safetensors import SafetensorError
from sklearn.base import is_classifier
from sklearn.exceptions import NotFittedError

from zsda_core import __version__
from zsda_core.baselines.linear import Linear, as_rule
from zsda_core.encoding.encoder import Encoder
from zsda_core.encoding.scaling import PREPROCESSING, Preprocessor
from zsda_core.encoding.summaries import SourceSummaries
from zsda_core.files import atomic_path
from zsda_core.methods.built_in import entry_of_class
from zsda_core.methods.protocols import Model, can_be_saved, has_epochs, members_of
from zsda_core.methods.stored_values import Decoder, encode
from zsda_core.validation import check_choice

FORMAT_VERSION = 3

# What stands in a file's settings for a torch module of the user's own.
_OWN_MODULE = "own"
# Trees and a constant read any number of features with few weights.
_SPARE_FEATURES = 1_000_000
_MOST_MODELS, _DEEPEST = 64, 3
_SHARED = ("n_features_in_", "feature_names_in_", "classes_", "source_domains_")
_FAULTS = (LookupError, TypeError, ValueError, AttributeError, RuntimeError, OverflowError)


def save_model(model: Model, path: str | PathLike[str]) -> None:
    """Write a fitted estimator to ``path``, atomically.

    A model from ``fit_method`` or ``advise`` keeps how its table was read, and so takes raw rows.
    Of a module of your own, the file holds the weights and no code.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from zsda_core import SLPPClassifier
    >>> model = SLPPClassifier().fit([[0, 1], [1, 0]], ["up", "right"])
    >>> with TemporaryDirectory() as folder:
    ...     save_model(model, f"{folder}/model.safetensors")
    ...     load_model(f"{folder}/model.safetensors").classes_.tolist()
    ['right', 'up']
    """
    content = model_to_bytes(model)
    with atomic_path(path) as scratch:
        scratch.write_bytes(content)


def load_model(path: str | PathLike[str], *, network: Any = None, encoder: Any = None) -> Any:
    """Read an estimator that ``save_model`` wrote.

    Parameters
    ----------
    path : path
    network, encoder : torch.nn.Module, optional
        For a model that was trained with modules of your own: modules built like those. The
        trained weights are put into them.

    Returns
    -------
    estimator
        It predicts as it did before, on the CPU.
    """
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise ValueError(f"Cannot read the model file {path}: {error.strerror}.") from error
    return model_from_bytes(content, network=network, encoder=encoder)


def model_to_bytes(model: Model) -> bytes:
    if not can_be_saved(model):
        raise ValueError(
            "A model file holds no code, and so no estimator of your own or of another library. "
            "Keep the script that fits it."
        )
    if not hasattr(model, "preprocessor_"):
        raise NotFittedError(f"This {type(model).__name__} is not fitted yet.")
    encoder = getattr(model, "data_encoder_", None)
    summaries = getattr(model, "source_summaries_", None)
    content = _parts_of(model) | {
        "encoder": encoder and encoder.to_json(),
        "sources": summaries and summaries.state(),
        "card": getattr(model, "card_", None),
    }
    tensors: dict[str, np.ndarray] = {}
    header = {"format_version": FORMAT_VERSION, "written_by": __version__}
    header |= encode(content, "", tensors)
    return safetensors.numpy.save(tensors, metadata={"zsda": json.dumps(header)})


def _parts_of(model: Any) -> dict[str, Any]:
    settings = model.get_params(deep=False)
    if isinstance(settings.get("random_state"), np.random.RandomState | np.random.Generator):
        settings["random_state"] = None
    if has_epochs(model):
        settings |= dict.fromkeys(model._own_modules(), _OWN_MODULE)
    if "models" in settings:
        settings["models"] = [_parts_of(each) for each in settings["models"]]
    return {
        "estimator": type(model).__name__,
        "settings": settings,
        "shared": {name: getattr(model, name) for name in _SHARED if hasattr(model, name)},
        "preprocessing": vars(model.preprocessor_),
        "state": model._state(),
    }


def model_from_bytes(content: bytes, *, network: Any = None, encoder: Any = None) -> Any:
    stored = stored_parts(content)
    every = stored_models(stored)
    for parts in every:
        _estimator_class(parts)
    modules = _needed_modules(every, {"network": network, "encoder": encoder})
    with _as_damage(modules):
        most_features = max(_SPARE_FEATURES, len(content))
        if any(parts["shared"]["n_features_in_"] > most_features for parts in every):
            raise ValueError("it claims more features than it has weights")
        model = _build(stored, stored["format_version"], modules)
        _try_out(model)
        _restore_recipe(model, stored)
    for member in members_of(model):
        if has_epochs(member) and modules:
            member._hand_back_weights()
    return model


def _build(parts: dict[str, Any], version: int, modules: dict[str, Any]) -> Any:
    model, settings, state = _estimator_class(parts)(), dict(parts["settings"]), parts["state"]
    settings |= {name: modules[name] for name in modules if settings.get(name) == _OWN_MODULE}
    if "device" in settings:
        settings["device"] = "cpu"
    if "models" in settings:
        settings["models"] = [_build(each, version, modules) for each in settings["models"]]
    model.set_params(**settings)
    for name in _SHARED:
        if name in parts["shared"]:
            setattr(model, name, parts["shared"][name])
    model.preprocessor_ = Preprocessor(**parts["preprocessing"])
    _check_shared(model)
    if version == 1 and has_epochs(model):
        from zsda_core.nn.format_1 import named_weights

        state = named_weights(cast(Any, model), state)
    if version < 3 and isinstance(model, Linear):
        state = _as_rules(state)
    model._restore(state)
    return model


def _check_shared(model: Any) -> None:
    names, scaling = model.source_domains_, model.preprocessor_
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError("its domains have no names")
    if is_classifier(model) and (model.classes_.ndim != 1 or len(set(model.classes_)) < 2):
        raise ValueError("it lacks classes")
    check_choice("preprocessing", scaling.kind, PREPROCESSING)
    if scaling.mean is not None or scaling.scale is not None:
        both = np.stack([scaling.mean, scaling.scale])
        is_usable = np.isfinite(both).all() and both[1].all()
        if both.shape != (2, model.n_features_in_) or not is_usable:
            raise ValueError("its scaling does not match its features")


def _restore_recipe(model: Any, stored: dict[str, Any]) -> None:
    encoder, summaries, card = (stored.get(key) for key in ("encoder", "sources", "card"))
    if encoder is not None:
        model.data_encoder_ = Encoder.from_json(encoder)
        if len(model.data_encoder_.features) not in (0, model.n_features_in_):
            raise ValueError("its encoder makes other features than it takes")
    if summaries is not None:
        model.source_summaries_ = SourceSummaries.from_state(summaries)
        if model.source_summaries_.mean.shape[1] != model.n_features_in_:
            raise ValueError("its summaries are of other features")
    if card is not None:
        if not isinstance(card, dict) or not isinstance(card.get("targets", []), list):
            raise ValueError("its card is no record of a training")
        model.card_ = json.loads(json.dumps(card))  # which refuses arrays


@contextmanager
def _as_damage(modules: Iterable[str] = ()) -> Iterator[None]:
    """Whatever goes wrong in the block is the fault of the file, or of the caller's modules."""
    try:
        yield
    except _FAULTS as error:
        if modules:
            raise ValueError(
                f"The model file's weights do not fit the {' and '.join(modules)} given. Build "
                f"each module as it was for training. ({error})"
            ) from error
        raise ValueError(f"The model file is damaged: its parts do not fit ({error}).") from error


def _as_rules(state: dict[str, Any]) -> dict[str, Any]:
    """A linear model of format 2. A centred one knew no domain, and centred even a single row."""
    rule = as_rule(state["weights"], state["biases"])
    no_domains = {"adapted_domains": np.empty(0, object), "adaptations": np.empty(0)}
    return {"rule": rule, "centred_rule": rule, "fewest_rows": 1} | no_domains


def stored_parts(content: bytes) -> dict[str, Any]:
    """What a model file holds, as plain values and arrays, with no model built from them."""
    header, tensors = _open(content)
    with _as_damage():
        return dict(Decoder(tensors, len(content)).decode(header))


def stored_models(stored: dict[str, Any]) -> list[dict[str, Any]]:
    """The parts of each model in ``stored_parts``: the file's own, and then any inside it."""
    found, level = [], [stored]
    with _as_damage():
        for _ in range(_DEEPEST):
            found += level
            level = [inner for each in level for inner in each["settings"].get("models", [])]
        if level or len(found) > _MOST_MODELS:
            raise ValueError("its models are too many, or nested too deeply")
    return found


def header_length(content: bytes) -> int:
    """The number of bytes that describe a model file's content, before its tensors."""
    return int.from_bytes(content[:8], "little")


def _estimator_class(parts: dict[str, Any]) -> type:
    """A file supplies the name, so none resolves but those of our own classes that have files."""
    class_name = str(parts.get("estimator"))
    entry = entry_of_class(class_name)
    if entry is None or "model file" not in entry.offers:
        raise ValueError(f"{class_name[:100]!r} is not an estimator of this version of zsda.")
    return entry.estimator_class(class_name)


def _needed_modules(every: list[dict[str, Any]], given: dict[str, Any]) -> dict[str, Any]:
    """The caller's modules, once it is clear that they are the ones that the file asks for."""
    for name, module in given.items():
        values = [parts["settings"].get(name) for parts in every]
        needed = _OWN_MODULE in [value for value in values if isinstance(value, str)]
        if needed and module is None:
            raise ValueError(
                f"This model was trained with its owner's own {name}, and a model file holds no "
                f"code. Give a module built like it: load_model(path, {name}=...), or "
                "zsda predict --methods FILE.py --method NAME."
            )
        if module is not None and not needed:
            raise ValueError(f"This model has no {name} of your own. Leave {name}= out.")
    modules = {name: module for name, module in given.items() if module is not None}
    for name, module in modules.items():
        from torch import nn

        if not isinstance(module, nn.Module):
            raise ValueError(f"{name}= must be a torch module; got {module!r}.")
    return modules


def _open(content: bytes) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        tensors = safetensors.numpy.load(content)
    except (SafetensorError, KeyError) as error:
        raise ValueError("This is not a zsda model file, or it was cut short.") from error
    try:
        # safetensors offers its metadata for files on disk only.
        description = json.loads(content[8 : 8 + header_length(content)])
        header = json.loads(description["__metadata__"]["zsda"])
        newer = header["format_version"] > FORMAT_VERSION
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise ValueError("This safetensors file is not a zsda model file.") from error
    if newer:
        raise ValueError(
            f"The model file has format version {header['format_version']}, newer than this zsda "
            f"reads ({FORMAT_VERSION}). Upgrade zsda to open it."
        )
    return header, tensors


def _try_out(model: Any) -> None:
    """Use the model once, so that a damaged file fails now and not on a user's rows."""
    rows = pd.DataFrame(
        np.ones((2, model.n_features_in_)), columns=getattr(model, "feature_names_in_", None)
    )
    if hasattr(model, "predict"):
        model.predict(rows, sample_domain=["a domain"] * len(rows))
    else:
        model.transform(rows)
