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
# About the width and height of one letter.
_LETTER = np.array([0.013, 0.04])
# The radius of a source's mark, and of the handle that rests on a held-out one.
_MARK = np.array([0.007, 0.01])
_HANDLE = 3 * _MARK
_POINTS_ON_AN_ARROW = 60
_NO_BOXES = np.empty((0, 2, 2))


def free_corners(
    places: np.ndarray,
    names: Sequence[str],
    held_out: np.ndarray,
    arrow: np.ndarray | None,
    sources_give_way: bool,
) -> list[str | None]:
    """Each name's corner: the one that covers no other name, and least of the marks and the arrow.

    Held-out names choose first. A name that is empty, or has no such corner, gets None. If
    ``sources_give_way``, so does a source's name that would cover anything at all.
    """
    marks = _boxes(places, np.where(held_out[:, None], _HANDLE, _MARK))
    arrow_boxes = _NO_BOXES if arrow is None else _boxes_along(*arrow)
    corners: list[str | None] = [None] * len(places)
    taken = _NO_BOXES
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
        if sources_give_way and not held_out[i]:
            free = [corner for corner in free if not covered[corner]]
        if free:
            best = min(free, key=lambda corner: covered[corner])
            corners[i] = best
            taken = np.vstack([taken, [choices[best]]])
    return corners


def _boxes(centres: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """A box is its lower left and its upper right corner."""
    return np.stack([centres - halves, centres + halves], axis=-2)


def _boxes_along(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """A thin line, as a row of small boxes."""
    return _boxes(np.linspace(start, end, _POINTS_ON_AN_ARROW), _MARK / 4)


def _overlap(box: np.ndarray, others: np.ndarray) -> float:
    """The area that ``box`` shares with each of ``others``, summed."""
    sides = np.minimum(box[1], others[:, 1]) - np.maximum(box[0], others[:, 0])
    return float(sides.clip(0).prod(axis=1).sum())
