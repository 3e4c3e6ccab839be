"""Rows as pictures: many small images packed into one."""

import base64
import io
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from zsda_core.datasets.dataset import DomainDataset

_THUMBNAIL_SIDE = 56


@dataclass(frozen=True)
class Sheet:
    """The images of ``rows``, left to right in ``columns`` columns, as a data URL."""

    url: str
    rows: list[int]
    columns: int


def has_images(data: DomainDataset) -> bool:
    return any(kind is not None for kind in (data.image_shape, data.thumbnails, data.pictures))


def _tile(data: DomainDataset, row: int) -> np.ndarray:
    if data.pictures is not None:
        return np.asarray(data.pictures[row])[..., None].repeat(3, axis=-1)
    if data.thumbnails is None:
        grey = np.clip(data.X[row], 0, 1).reshape(data.image_shape or ())
        return np.asarray(grey * 255, dtype=np.uint8)[..., None].repeat(3, axis=-1)
    image = Image.open(io.BytesIO(data.thumbnails[row])).convert("RGB")
    return np.asarray(ImageOps.pad(image, (_THUMBNAIL_SIDE, _THUMBNAIL_SIDE), color="white"))


def pack_tiles(tiles: np.ndarray, columns: int, lossy: bool = False) -> str:
    """A data URL of RGB ``tiles``, of shape (n, height, width, 3), set ``columns`` to a line."""
    count, height, width, _ = tiles.shape
    padded = np.pad(tiles, [(0, -count % columns), (0, 0), (0, 0), (0, 0)])
    grid = padded.reshape(-1, columns, height, width, 3).swapaxes(1, 2)
    kind, content = "jpeg" if lossy else "png", io.BytesIO()
    picture = Image.fromarray(grid.reshape(-1, columns * width, 3))
    if (tiles == tiles[..., :1]).all():  # grey, which one channel holds in half the bytes
        picture = picture.convert("L")
    picture.save(content, kind)
    return f"data:image/{kind};base64,{base64.b64encode(content.getvalue()).decode()}"


def sheet(data: DomainDataset, rows: np.ndarray, columns: int = 40) -> Sheet:
    tiles = np.stack([_tile(data, row) for row in rows])
    return Sheet(pack_tiles(tiles, columns, data.thumbnails is not None), rows.tolist(), columns)


def hover_sheet(data: DomainDataset, rows: np.ndarray) -> Sheet | None:
    """The ``sheet`` for a chart of these rows, if they have images."""
    return sheet(data, rows) if has_images(data) else None
