"""The ready model of ``tilted-digits``: on other digits, and on synthetic pen strokes in Chromium.

No person drew the strokes. They are polylines, jittered and turned, and go to the page's own pads.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import Row
from tests import driver
from zsda_core.views.saved_page import Page
from zsda_core.views.vectors import tilted

HANDS, DIGITS_A_HAND = 200, 5
# Each corner moves by this share of a digit's height, and each digit leans by its own few degrees.
JITTER, WOBBLE = 0.03, 3

# Each digit's strokes, as x and y from 0 to 10 with y running down.
POLYLINES = [
    ["5,0 3,1 2,4 2,7 3,9 5,10 7,9 8,6 8,3 7,1 5,0"],
    ["5,0 5,5 5,10"],
    ["2,2 3.5,0.3 6,0 7.5,2 7,4.5 4.5,7.5 2,10 5,10 8,10"],
    ["2.5,1 5,0 7.5,1.5 7,3.7 4.5,4.8 7.5,6 7.7,8.5 5,10 2,9"],
    ["3,0 2,5.5 8,5.5", "7,0 7,10"],
    ["7.5,0 3,0 2.5,4.5 5.5,4 7.7,6 7.3,8.8 4.5,10 2,9"],
    ["6.5,0 3.5,2 2.2,6 3,9.2 5.3,10 7.5,8.5 7.3,6 5,5 2.5,6.8"],
    ["2,0 8,0 6,5 4,10"],
    ["5,0 2.7,1.3 3,3.5 7,6 7.5,8.6 5,10 2.5,8.6 3,6 7,3.5 7.3,1.3 5,0"],
    ["7.5,1.5 5,0 2.6,1.4 2.6,3.8 5,4.8 7.5,3 7.5,1 7.3,10"],
]

# Pointer events on each pad, and then what the page says.
_WRITE = """async hand => {
  const root = document.querySelector('.zsda-digits');
  [...root.querySelectorAll('button')].find(button => button.textContent === 'Clear').click();
  const pads = [...root.querySelectorAll('.pad')];
  hand.forEach((strokes, i) => {
    const box = pads[i].getBoundingClientRect();
    const send = (type, [x, y]) => pads[i].dispatchEvent(new PointerEvent(type, {
      pointerId: 1, clientX: box.x + box.width * x, clientY: box.y + box.height * y }));
    for (const stroke of strokes) {
      stroke.forEach((point, n) => send(n ? 'pointermove' : 'pointerdown', point));
      send('pointerup', stroke.at(-1));
    }
  });
  await new Promise(requestAnimationFrame);
  const answers = network => [...root.querySelectorAll(`:has(> * > .pad) > .answer.${network}`)]
    .slice(0, hand.length).map(cell => cell.textContent[0]);
  const tilt = Number(root.querySelector('.guess').dataset.tilt);
  return [tilt, answers('adapted'), answers('baseline')];
}"""


def pen_strokes(digit: int, tilt: float, rng: np.random.Generator) -> list[list[list[float]]]:
    """In shares of a pad's side."""
    angle = np.radians(tilt + rng.normal(scale=WOBBLE))
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    size, strokes = rng.uniform(0.5, 0.7) * np.array([rng.uniform(0.8, 1.1), 1]), []
    for line in POLYLINES[digit]:
        corners = np.array([corner.split(",") for corner in line.split()], dtype=float) / 10 - 0.5
        corners += rng.normal(scale=JITTER, size=corners.shape)
        strokes.append((0.5 + corners * size @ turn).tolist())
    return strokes


def _pen_rows() -> Iterator[Row]:
    rng, errors, right = np.random.default_rng(0), [], []
    with tempfile.TemporaryDirectory() as folder, driver.chromium() as browser:
        Page("Pads", [tilted.demonstration(is_writing=True)], "").save(Path(folder, "pads.html"))
        page = driver.StaticVisit(browser, Path(folder).as_uri()).open("pads.html").page
        page.locator(".pad").first.wait_for()
        for tilt in rng.uniform(-90, 90, HANDS):
            digits = rng.integers(10, size=DIGITS_A_HAND)
            guess, *answers = page.evaluate(_WRITE, [pen_strokes(d, tilt, rng) for d in digits])
            errors.append(abs(guess - tilt))
            right.append(np.array(answers) == digits.astype(str))
    error, (ours, baseline) = np.median(errors), np.mean(right, axis=(0, 2))
    work = "Five pen-like digits: the tilt's median error"
    yield Row(work, f"{error:.1f}°", "", "", "at most 15°", error <= 15)
    yield _gain("Five pen-like digits: read right", ours, baseline, least=-1)


def _gain(work: str, ours: float, baseline: float, least: float) -> Row:
    gain, bound = 100 * (ours - baseline), f"at least {least:+} points"
    return Row(
        work, f"{ours:.1%}", f"without z, {baseline:.1%}", f"{gain:+.2f}", bound, gain >= least
    )


def rows() -> Iterator[Row]:
    scores = tilted.overall()
    work = "500 other digits, at twelve tilts between the sources"
    yield _gain(work, scores["adapted"], scores["baseline"], least=2.9)
    yield from _pen_rows()
