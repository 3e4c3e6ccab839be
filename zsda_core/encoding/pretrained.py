"""Loading a Hugging Face model for images or sentences, with errors that say what to do."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.readers.options import ReadOptions

# No pickle is opened, and no code that comes with a model is run.
WEIGHTS_ONLY = {"use_safetensors": True, "trust_remote_code": False, "dtype": "float32"}


@contextmanager
def loading(name: str, cure: Cure) -> Iterator[None]:
    """Name the model in whatever goes wrong. ``cure`` is the option that chose it."""
    try:
        yield
    except ReadError:
        raise
    except Exception as error:  # the hub, the file system and each architecture have their own
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ReadError(
            f"The model {name} cannot be loaded: {cause} Check the name and the network, choose "
            "another model, or give the folder of a downloaded copy",
            cure,
        ) from error


def extra_needed(*alternative: str | Cure) -> ReadError:
    return ReadError(
        "A model's features, of images or of sentences, need the images extra. In zsda's source "
        'folder, run: pip install ".[images]". ',
        *alternative,
    )


def is_folder(name: str) -> bool:
    """Of a model. No other folder is looked into, since a stranger's model file may name any."""
    return any(Path(name, file).is_file() for file in ("config.json", "modules.json"))


def full_name(name: str) -> str:
    """A folder's whole path, so that a saved model finds it from anywhere."""
    return str(Path(name).absolute()) if is_folder(name) else name


def commit_of(name: str, revision: str | None, options: ReadOptions, cure: Cure) -> str | None:
    """The hub's commit that ``revision`` means, by default the latest. A folder has none."""
    from transformers.utils import cached_file

    if is_folder(name):
        return None
    try:
        config = cached_file(
            name, "config.json", revision=revision, local_files_only=not options.may_download
        )
    except (OSError, ValueError) as error:
        if options.may_download:
            raise
        raise ReadError(
            f"The model needs the network {name}, which is not on this machine. Name it to "
            "download it, or name the folder of a copy",
            cure,
        ) from error
    return Path(config).parent.name  # the hub's cache keeps each commit's files in a folder


def check_device(name: str) -> None:
    import torch

    try:
        torch.empty(0, device=name)
    except (RuntimeError, AssertionError, ImportError) as error:
        message = f"torch cannot use the device {name!r} here: try cpu"
        raise ReadError(message, Cure("device")) from error


def check_weights(missing: Iterable[str]) -> None:
    """Missing weights are drawn at random. A pooler can be left out, and a mask token is unused."""
    if needed := sorted(key for key in missing if "pooler" not in key and "mask_token" not in key):
        raise ValueError(f"Its files lack weights such as {needed[0]}.")
