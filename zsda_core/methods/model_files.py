"""Model files: arrays and JSON in a safetensors container, never a pickle.

An estimator takes part through two methods. ``_state()`` returns what it learned, as nested dicts
and lists of arrays and JSON values. ``_restore(state)`` takes that back, and must not size anything
from numbers in the file, which may be a stranger's. The attributes in ``_SHARED`` and
``preprocessor_`` are stored for it, and are in place before ``_restore`` runs.
"""

import json
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import safetensors.numpy
from safetensors import SafetensorError
from sklearn.utils.validation import check_is_fitted

from zsda_core import __version__
from zsda_core.baselines.linear import Linear, as_rule
from zsda_core.encoding.scaling import Preprocessor
from zsda_core.files import atomic_path
from zsda_core.methods.built_in import entry_of_class, offers
from zsda_core.methods.protocols import Model, can_be_saved, has_epochs

if TYPE_CHECKING:
    from zsda_core.subspace.slpp import SLPP

FORMAT_VERSION = 3

# What stands in a file's settings for a torch module of the user's own.
_OWN_MODULE = "own"
# What the names in a file may take beyond the file's own size, once they are padded.
_SPARE_CHARACTERS = 10_000_000
# Trees and a constant read any number of features with few weights.
_SPARE_FEATURES = 1_000_000
_SHARED = ("n_features_in_", "feature_names_in_", "classes_", "source_domains_")


def save_model(model: Model, path: str | PathLike[str]) -> None:
    """Write a fitted estimator to ``path``, atomically.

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
            "This model cannot be saved without a pickle, and a model file holds no code. Keep the "
            "script that fits it."
        )
    check_is_fitted(model)
    settings, state = model.get_params(), model._state()
    if isinstance(settings.get("random_state"), np.random.RandomState | np.random.Generator):
        settings["random_state"] = None
    if has_epochs(model):
        settings |= dict.fromkeys(model._own_modules(), _OWN_MODULE)
    tensors: dict[str, np.ndarray] = {}
    content = {
        "settings": settings,
        "shared": {name: getattr(model, name) for name in _SHARED if hasattr(model, name)},
        "preprocessing": vars(model.preprocessor_),
        "state": state,
    }
    header = {
        "format_version": FORMAT_VERSION,
        "written_by": __version__,
        "estimator": type(model).__name__,
        **_encode(content, "", tensors),
    }
    return safetensors.numpy.save(tensors, metadata={"zsda": json.dumps(header)})


def model_from_bytes(content: bytes, *, network: Any = None, encoder: Any = None) -> Any:
    header, tensors = _open(content)
    model = _new_estimator(str(header.get("estimator")))
    modules = _needed_modules(header, {"network": network, "encoder": encoder})
    try:
        stored = _decode(header, dict(tensors), _TextBudget(len(content)))
        model.set_params(**stored["settings"] | modules)
        if "device" in stored["settings"]:
            model.set_params(device="cpu")
        for name in _SHARED:
            if name in stored["shared"]:
                setattr(model, name, stored["shared"][name])
        model.preprocessor_ = Preprocessor(**stored["preprocessing"])
        # A user's module may read many features with few weights.
        if not modules and model.n_features_in_ > max(_SPARE_FEATURES, len(content)):
            raise ValueError("it claims more features than it has weights")
        state = stored["state"]
        if header["format_version"] == 1 and "epochs" in offers(model):
            from zsda_core.nn.format_1 import named_weights

            state = named_weights(model, state)
        if header["format_version"] < 3 and isinstance(model, Linear):
            state = _as_rules(state)
        model._restore(state)
        _try_out(model)
    except (
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        RuntimeError,
        OverflowError,
    ) as error:
        if modules:
            raise ValueError(
                f"The model file's weights do not fit the {' and '.join(modules)} given. Build "
                f"each module as it was for training. ({error})"
            ) from error
        raise ValueError(f"The model file is damaged: its parts do not fit ({error}).") from error
    if modules:
        model._hand_back_weights()
    return model


def _as_rules(state: dict[str, Any]) -> dict[str, Any]:
    """A linear model of format 2. A centred one knew no domain, and centred even a single row."""
    rule = as_rule(state["weights"], state["biases"])
    no_domains = {"adapted_domains": np.empty(0, object), "adaptations": np.empty(0)}
    return {"rule": rule, "centred_rule": rule, "fewest_rows": 1} | no_domains


def stored_parts(content: bytes) -> dict[str, Any]:
    """What a model file holds, as plain values and arrays, with no model built from them."""
    header, tensors = _open(content)
    try:
        return dict(_decode(header, tensors, _TextBudget(len(content))))
    except (LookupError, TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"The model file is damaged: its parts do not fit ({error}).") from error


def header_length(content: bytes) -> int:
    """The number of bytes that describe a model file's content, before its tensors."""
    return int.from_bytes(content[:8], "little")


def _new_estimator(class_name: str) -> Any:
    """A file supplies the name, so none resolves but those of our own classes that have files."""
    entry = entry_of_class(class_name)
    if entry is None or "model file" not in entry.offers:
        raise ValueError(f"{class_name!r} is not an estimator of this version of zsda.")
    return entry.estimator_class(class_name)()


def _needed_modules(header: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """The caller's modules, once it is clear that they are the ones that the file asks for."""
    settings = header.get("settings")
    for name, module in given.items():
        needed = isinstance(settings, dict) and settings.get(name) == _OWN_MODULE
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


def _try_out(model: "Model | SLPP") -> None:
    """Use the model once, so that a damaged file fails now and not on a user's rows."""
    rows = pd.DataFrame(
        np.ones((2, model.n_features_in_)), columns=getattr(model, "feature_names_in_", None)
    )
    if hasattr(model, "predict"):
        model.predict(rows, sample_domain=["a domain"] * len(rows))
    else:
        model.transform(rows)


def _encode(value: Any, path: str, tensors: dict[str, np.ndarray]) -> Any:
    """``value`` as JSON, with each numeric array moved to ``tensors`` under its path."""
    if isinstance(value, dict):
        return {key: _encode(item, f"{path}/{key}", tensors) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encode(item, f"{path}/{i}", tensors) for i, item in enumerate(value)]
    if isinstance(value, np.ndarray) and value.dtype.kind in "OU":
        return {"$text": value.tolist(), "object": value.dtype == object}
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "biuf":
            raise ValueError(f"A model file cannot hold {value.dtype} labels. Make them text.")
        tensors[path] = np.asarray(value, order="C")  # safetensors scrambles any other order
        return {"$array": path}
    return value.item() if isinstance(value, np.generic) else value


class _TextBudget:
    """NumPy pads every text to the longest of its array, so a small file could claim gigabytes."""

    def __init__(self, file_size: int) -> None:
        self.characters = _SPARE_CHARACTERS + file_size

    def take(self, texts: list[str]) -> None:
        if not all(isinstance(text, str) for text in texts):
            raise ValueError("a list of names holds something else")
        self.characters -= len(texts) * max(map(len, texts), default=0)
        if self.characters < 0:
            raise ValueError("its names are too many and too long")


def _decode(value: Any, unused: dict[str, np.ndarray], budget: _TextBudget) -> Any:
    """The reverse of ``_encode``. Each tensor serves once, since each use may copy it."""
    if isinstance(value, list):
        return [_decode(item, unused, budget) for item in value]
    if not isinstance(value, dict):
        return value
    if "$array" in value:
        return unused.pop(value["$array"])
    if "$text" in value:
        if not value["object"]:
            budget.take(value["$text"])
        return np.array(value["$text"], dtype=object if value["object"] else str)
    return {key: _decode(item, unused, budget) for key, item in value.items()}
