"""Where a name stands beside its mark. Sizes are shares of the map's width and height."""

from collections.abc import Sequence

import numpy as np

# Plotly's name for each corner, and its direction from the mark. The first is the usual one.
CORNERS = {
    "top right": (1, 1),
    "top left": (-1, 1),
    "bottom right": (1, -1),
    "bottom left": (-1, -1),
}
_LETTER = np.array([0.013, 0.04])
# The radius of a source's mark, and of the handle that rests on a held-out one.
_MARK = np.array([0.007, 0.01])
_HANDLE = 3 * _MARK
_POINTS_ON_AN_ARROW = 60


def free_corners(
    places: np.ndarray,
    names: Sequence[str],
    held_out: np.ndarray,
    arrow: np.ndarray | None,
    is_crowded: bool,
) -> list[str | None]:
    """Each name's corner: the one that covers no other name, and least of the marks and the arrow.

    Held-out names choose first. None is for a name that is empty or has no such corner, and in a
    crowd for a source's that would cover anything. ``arrow`` holds its two ends.
    """
    marks = _boxes(places, np.where(held_out[:, None], _HANDLE, _MARK))
    shaft = places[:0] if arrow is None else np.linspace(arrow[0], arrow[1], _POINTS_ON_AN_ARROW)
    arrow_boxes = _boxes(shaft, _MARK / 4)
    corners: list[str | None] = [None] * len(places)
    taken = marks[:0]
    named = [i for i, name in enumerate(names) if name]
    for i in sorted(named, key=lambda i: not held_out[i]):
        half = _LETTER * [len(names[i]) + 1, 1] / 2
        others = np.vstack([np.delete(marks, i, axis=0), arrow_boxes])
        choices = {
            corner: _boxes(places[i] + (half + _LETTER / 4) * side, half)
            for corner, side in CORNERS.items()
        }
        free = [corner for corner, box in choices.items() if not _overlap(box, taken)]
        covered = {corner: _overlap(choices[corner], others) for corner in free}
        best = min(free, key=covered.__getitem__, default=None)
        if best and (held_out[i] or not is_crowded or not covered[best]):
            corners[i] = best
            taken = np.vstack([taken, [choices[best]]])
    return corners


def _boxes(centres: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """A box is its lower left and its upper right corner."""
    return np.stack([centres - halves, centres + halves], axis=-2)


def _overlap(box: np.ndarray, others: np.ndarray) -> float:
    """The area that ``box`` shares with each of ``others``, summed."""
    sides = np.minimum(box[1], others[:, 1]) - np.maximum(box[0], others[:, 0])
    return float(sides.clip(0).prod(axis=1).sum())
