"""Image features from a Hugging Face model, remembered image by image so that work resumes.

Only features are remembered, under a hash. No picture is, since it may be a visitor's upload.
"""

import hashlib
import io
import sqlite3
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from zsda_core.datasets.cache import cache_folder
from zsda_core.readers.inputs import InputFile
from zsda_core.readers.options import HUB_MODELS, ReadError, ReadOptions

_BATCH = 16
_SMALL_SIDE = 96
_USUAL_SIDE = 224
_IMAGENET = {"image_mean": (0.485, 0.456, 0.406), "image_std": (0.229, 0.224, 0.225)}
# Kinds of model that are usually trained on pixels standardised as ImageNet's.
_LIKE_IMAGENET = ("convnext", "convnextv2", "deit", "dinov2", "resnet", "swin", "vit")

Embedded = tuple[np.ndarray, bytes]
Decode = Callable[[InputFile, int], tuple[Image.Image, bytes] | None]


def embed(
    files: Sequence[InputFile], decode: Decode, options: ReadOptions
) -> list[Embedded | None]:
    """Each image's features and thumbnail, or None where ``decode`` gives None.

    Images are known by their content, so a moved or renamed folder is not embedded again. The model
    is not even loaded if all are known.
    """
    found: list[Embedded | None] = []
    encoder = None
    with _naming_cache_errors(), closing(_open_store(options.image_features)) as store:
        for start in range(0, len(files), _BATCH):
            batch = files[start : start + _BATCH]
            seen = [_key_and_thumbnail(file, decode) for file in batch]
            keys = {each[0]: file for each, file in zip(seen, batch, strict=True) if each}
            if new := {key: file for key, file in keys.items() if _recall(store, key) is None}:
                encoder = encoder or _Encoder(options.image_features, options.device)
                _remember(store, encoder, new, decode)
            for each in seen:
                features = _recall(store, each[0]) if each else None
                found.append(None if each is None or features is None else (features, each[1]))
            if embedded := next(filter(None, found[start:]), None):
                options.limits.check_shape(len(files), len(embedded[0]), "The set of images")
            options.progress("Embedding images", len(found), len(files))
    return found


def _key_and_thumbnail(file: InputFile, decode: Decode) -> tuple[bytes, bytes] | None:
    if (decoded := decode(file, _SMALL_SIDE)) is None:
        return None
    image, thumbnail = decoded
    digest = hashlib.sha256()
    with file.open() as stream:
        for block in iter(partial(stream.read, io.DEFAULT_BUFFER_SIZE), b""):
            digest.update(block)
    with file.open() as stream, Image.open(stream) as stored:
        # With more than 8 bits, what the model sees depends on how the levels were scaled.
        if stored.mode.startswith(("I", "F")):
            digest.update(image.tobytes())
    return digest.digest(), thumbnail


@contextmanager
def _naming_cache_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise ReadError(
            f"Features cannot be kept in {cache_folder() / 'embeddings'} ({error}). Make room on "
            "that disk, or delete the folder: it only saves time."
        ) from error


def _open_store(model: str) -> sqlite3.Connection:
    """One database for each model."""
    name = hashlib.sha256(repr(_version(model)).encode()).hexdigest()[:16]
    folder = cache_folder() / "embeddings"
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.glob("*.sqlite"):
        _erase_thumbnails(path)
    store = sqlite3.connect(folder / f"{name}.sqlite", timeout=60)
    store.execute("CREATE TABLE IF NOT EXISTS images (key PRIMARY KEY, features, thumbnail)")
    return store


def _erase_thumbnails(path: Path) -> None:
    """The first release kept them beside the features. A busy database waits for the next time."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as store, store:
        store.execute("PRAGMA secure_delete = ON")
        store.execute("UPDATE images SET thumbnail = NULL WHERE thumbnail IS NOT NULL")


def _version(model: str) -> object:
    """What a model's features depend on. A model in a folder is another once its files change.

    The first release fed every model as it did the ``HUB_MODELS``, so only theirs still hold.
    """
    if not Path(model).is_dir():
        return model if model in HUB_MODELS else (model, "own processor")
    parts = sorted(part for part in Path(model).iterdir() if part.is_file())
    for part in parts:
        part.open("rb").close()  # so that a command knows it for an input, loaded or not
    files = [(str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns) for p in parts]
    return files, "own processor"


def _recall(store: sqlite3.Connection, key: bytes) -> np.ndarray | None:
    row = store.execute("SELECT features FROM images WHERE key = ?", (key,)).fetchone()
    return row and np.frombuffer(row[0], dtype=np.float32)


def _remember(
    store: sqlite3.Connection, encoder: "_Encoder", files: dict[bytes, InputFile], decode: Decode
) -> None:
    pixels = {
        key: encoder.prepare(decoded[0])
        for key, file in files.items()
        if (decoded := decode(file, encoder.side))
    }
    if pixels:
        features = (row.tobytes() for row in encoder(np.stack(list(pixels.values()))))
        with store:
            rows = zip(pixels, features, strict=True)
            store.executemany("INSERT OR REPLACE INTO images VALUES (?, ?, NULL)", rows)


class _Encoder:
    """The model's pooled output for the whole image, squeezed to the model's own square."""

    def __init__(self, name: str, device: str) -> None:
        self.name, self.device = name, _checked_device(device)
        model, self.pooler_is_trained = _load(name)
        self.model = model.to(self.device).eval()
        with _loading(name):
            self.processor = _processor(name, model.config)
            crops = getattr(self.processor, "do_center_crop", False)
            size = dict((self.processor.crop_size if crops else self.processor.size) or {})
            self.side: int = min(filter(None, size.values()), default=_USUAL_SIDE)
        self._try_out()

    def prepare(self, image: Image.Image) -> np.ndarray:
        """The model's own processor sets the order, range and spread of the channels."""
        square = image.resize((self.side, self.side), self.processor.resample)
        prepared = self.processor([square], do_resize=False, do_center_crop=False)
        return np.asarray(prepared["pixel_values"][0], dtype=np.float32)

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        return self._pooled(pixels)

    def _pooled(self, pixels: np.ndarray) -> np.ndarray:
        import torch

        with torch.inference_mode():
            output = self.model(pixel_values=torch.from_numpy(pixels).to(self.device))
        pooled = output.get("pooler_output") if self.pooler_is_trained else None
        if pooled is None:
            states = output["last_hidden_state"]
            pooled = states[:, 0] if states.ndim == 3 else states.mean(dim=(2, 3))
        features: np.ndarray = pooled.flatten(1).float().cpu().numpy()
        return features

    def _try_out(self) -> None:
        """Refuse a model that needs more than pixels, or that gives one image varying features."""
        noise = np.random.default_rng(0).integers(0, 256, (self.side, self.side, 3), np.uint8)
        with _loading(self.name):
            copies = self._pooled(np.stack([self.prepare(Image.fromarray(noise))] * 8))
        if not np.ptp(copies, axis=0).max() <= 1e-4 * np.abs(copies).max():
            raise _unsuitable(self.name, "it gives other features each time for the same image")


def _checked_device(name: str) -> Any:
    import torch

    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ReadError(
            f"torch cannot use the device {name!r} here: try cpu (--device).", "device"
        ) from error


def _load(name: str) -> tuple[Any, bool]:
    """The model, and whether its pooler is trained. Only safetensors, and no repository's code."""
    try:
        from transformers import AutoModel
    except ImportError as error:
        raise ReadError(
            "A model's features need the images extra. In zsda's source folder, run: "
            'pip install ".[images]". Or use pixels (--image-features).',
            "image_features",
        ) from error
    with _loading(name):
        model, loading = AutoModel.from_pretrained(
            name,
            use_safetensors=True,
            trust_remote_code=False,
            dtype="float32",
            output_loading_info=True,
        )
    model = getattr(model, "vision_model", model)
    if model.main_input_name != "pixel_values":
        raise ReadError(f"{name} is not a model of images (--image-features).", "image_features")
    # Missing weights are drawn at random. A pooler can be left out, and a mask token is not used.
    missing = loading["missing_keys"]
    if needed := sorted(key for key in missing if "pooler" not in key and "mask_token" not in key):
        raise _unsuitable(name, f"its files lack weights such as {needed[0]}")
    return model, not any("pooler" in key for key in missing)


def _processor(name: str, config: Any) -> Any:
    """The model's own image processor or, for a folder of weights alone, the usual one."""
    from transformers import AutoImageProcessor, ViTImageProcessorPil

    if not Path(name).is_dir() or any(Path(name).glob("*processor_config.json")):
        return AutoImageProcessor.from_pretrained(name, trust_remote_code=False, backend="pil")
    if config.model_type not in _LIKE_IMAGENET:
        raise ValueError("The folder lacks preprocessor_config.json, which says how to feed it.")
    warnings.warn(
        f"{name} lacks preprocessor_config.json, so pixels are standardised as for ImageNet.",
        stacklevel=2,
    )
    size = getattr(config, "image_size", _USUAL_SIDE)
    return ViTImageProcessorPil(size=size, resample=Image.Resampling.BICUBIC, **_IMAGENET)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub, the file system and each architecture have their own
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ReadError(
            f"The model {name} cannot be loaded: {cause} Check the name and the network "
            "(--image-features also takes the folder of a downloaded copy).",
            "image_features",
        ) from error


def _unsuitable(name: str, reason: str) -> ReadError:
    return ReadError(
        f"The model {name} cannot be used: {reason}. Choose another, such as {HUB_MODELS[0]} "
        "(--image-features).",
        "image_features",
    )
