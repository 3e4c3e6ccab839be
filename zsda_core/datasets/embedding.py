"""Image features from a Hugging Face model, remembered image by image so that work resumes."""

import hashlib
import io
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from zsda_core.datasets.cache import cache_folder
from zsda_core.datasets.inputs import InputFile, reading
from zsda_core.datasets.options import ReadError, ReadOptions

_BATCH = 16
_IMAGENET = {"image_mean": (0.485, 0.456, 0.406), "image_std": (0.229, 0.224, 0.225)}
_USUAL_SIDE = 224

Embedded = tuple[np.ndarray, bytes]
Decode = Callable[[InputFile, int], tuple[Image.Image, bytes] | None]


def embed(
    files: Sequence[InputFile], decode: Decode, options: ReadOptions
) -> list[Embedded | None]:
    """Each image's features and thumbnail, or None where ``decode`` gives None.

    Images are known by their content, so a moved or renamed folder costs nothing. The model is
    not even loaded if all are known.
    """
    found: list[Embedded | None] = []
    encoder = None
    with closing(_open_store(options.image_features)) as store:
        for start in range(0, len(files), _BATCH):
            batch = files[start : start + _BATCH]
            keys = [_content_key(file) for file in batch]
            new = {
                key: file for key, file in zip(keys, batch, strict=True) if not _recall(store, key)
            }
            if new:
                encoder = encoder or _Encoder(options.image_features, options.device)
                _remember(store, encoder, new, decode)
            found += [_recall(store, key) for key in keys]
            if embedded := next(filter(None, found[start:]), None):
                options.limits.check_shape(len(files), len(embedded[0]), "The set of images")
            options.progress("Embedding images", len(found), len(files))
    return found


def _content_key(file: InputFile) -> bytes:
    with suppress(ReadError), reading(file.path, "an image"), file.open() as stream:
        digest = hashlib.sha256()
        for block in iter(partial(stream.read, io.DEFAULT_BUFFER_SIZE), b""):
            digest.update(block)
        return digest.digest()
    return str(file.path).encode()  # never stored, since decoding will fail too


def _open_store(model: str) -> sqlite3.Connection:
    """One database for each model. A model in a folder is another one once its files change."""
    parts = sorted(Path(model).iterdir()) if Path(model).is_dir() else []
    version = [(str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns) for p in parts]
    name = hashlib.sha256(repr(version or model).encode()).hexdigest()[:16]
    folder = cache_folder() / "embeddings"
    folder.mkdir(parents=True, exist_ok=True)
    store = sqlite3.connect(folder / f"{name}.sqlite", timeout=60)
    store.execute("CREATE TABLE IF NOT EXISTS images (key PRIMARY KEY, features, thumbnail)")
    return store


def _recall(store: sqlite3.Connection, key: bytes) -> Embedded | None:
    row = store.execute("SELECT features, thumbnail FROM images WHERE key = ?", (key,)).fetchone()
    return row and (np.frombuffer(row[0], dtype=np.float32), row[1])


def _remember(
    store: sqlite3.Connection, encoder: "_Encoder", files: dict[bytes, InputFile], decode: Decode
) -> None:
    keys, pixels, thumbnails = [], [], []
    for key, file in files.items():
        if decoded := decode(file, encoder.side):
            keys.append(key)
            pixels.append(encoder.prepare(decoded[0]))
            thumbnails.append(decoded[1])
    if keys:
        features = (row.tobytes() for row in encoder(np.stack(pixels)))
        with store:
            rows = zip(keys, features, thumbnails, strict=True)
            store.executemany("INSERT OR REPLACE INTO images VALUES (?, ?, ?)", rows)


class _Encoder:
    """The model's pooled output for the whole image, squeezed to the model's own square."""

    def __init__(self, name: str, device: str) -> None:
        self.name, self.device = name, _checked_device(device)
        model, settings, self.pooler_is_trained = _load(name)
        self.model = model.to(self.device).eval()
        size = settings.get("crop_size") or settings.get("size") or _USUAL_SIDE
        self.side: int = min(filter(None, size.values())) if isinstance(size, dict) else size
        self.mean, self.std = (
            np.array(settings.get(key) or usual, dtype=np.float32)
            for key, usual in _IMAGENET.items()
        )

    def prepare(self, image: Image.Image) -> np.ndarray:
        square = image.resize((self.side, self.side), Image.Resampling.BICUBIC)
        pixels = (np.asarray(square, dtype=np.float32) / 255 - self.mean) / self.std
        return pixels.transpose(2, 0, 1)

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        import torch

        with torch.inference_mode():
            output = self.model(pixel_values=torch.from_numpy(pixels).to(self.device))
        pooled = output.get("pooler_output") if self.pooler_is_trained else None
        if pooled is None:
            states = output["last_hidden_state"]
            pooled = states[:, 0] if states.ndim == 3 else states.mean(dim=(2, 3))
        features: np.ndarray = pooled.flatten(1).float().cpu().numpy()
        return features


def _checked_device(name: str) -> Any:
    import torch

    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ReadError(
            f"torch cannot use the device {name!r} here: try cpu (--device).", "device"
        ) from error


def _load(name: str) -> tuple[Any, dict[str, Any], bool]:
    """Only safetensors weights, and none of a repository's own code."""
    try:
        from transformers import AutoModel
        from transformers.image_processing_base import ImageProcessingMixin
    except ImportError as error:
        raise ReadError(
            'A model\'s features need the images extra: pip install "zsda[images]". Or use pixels '
            "(--image-features).",
            "image_features",
        ) from error
    try:
        model, loading = AutoModel.from_pretrained(
            name,
            use_safetensors=True,
            trust_remote_code=False,
            dtype="float32",
            output_loading_info=True,
        )
    except Exception as error:  # the hub, the file system and each architecture have their own
        raise ReadError(
            f"The model {name} cannot be loaded: {str(error).strip().splitlines()[0]} Check the "
            "name and the network (--image-features also takes the folder of a downloaded copy).",
            "image_features",
        ) from error
    model = getattr(model, "vision_model", model)
    if model.main_input_name != "pixel_values":
        raise ReadError(f"{name} is not a model of images (--image-features).", "image_features")
    settings: dict[str, Any] = {"size": getattr(model.config, "image_size", None)}
    with suppress(OSError):  # a folder may hold the weights alone
        settings = ImageProcessingMixin.get_image_processor_dict(name)[0]
    return model, settings, not any("pooler" in key for key in loading["missing_keys"])
