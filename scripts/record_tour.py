"""Record the README's animation from the real app: ``python -m scripts.record_tour``."""

import io
import math

import numpy as np
from PIL import Image

from benchmarks.digits import pen_strokes
from tests import driver

SIZE = 1366, 768
# The part of the window under the navigation bar that holds the first screen.
SHOWN = {"x": 15, "y": 55, "width": 1336, "height": 530}
WIDTH, COLOURS = 960, 96
WRITTEN, SLANT = (2, 6, 4, 9, 3, 7), -65


class Tour:
    def __init__(self, page):
        self.page, self.frames, self.durations = page, [], []

    def keep(self, milliseconds):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        shot = Image.open(io.BytesIO(self.page.screenshot(clip=SHOWN))).convert("RGB")
        shot.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
        self.frames.append(shot)
        self.durations.append(milliseconds)

    def turn_the_dial(self):
        dial = self.page.locator(".dial").bounding_box()
        self.page.get_by_role("slider", name="Turn the digits").hover()
        self.keep(900)
        self.page.mouse.down()
        for tilt in map(math.radians, range(55, -76, -10)):
            x, y = 105 - 78 * math.sin(tilt), 102 - 78 * math.cos(tilt)
            self.page.mouse.move(dial["x"] + x, dial["y"] + y)
            self.keep(260)
        self.page.mouse.up()

    def write(self):
        self.page.get_by_role("button", name="Write your own").click()
        self.keep(700)
        rng = np.random.default_rng(0)
        for digit, pad in zip(WRITTEN, self.page.locator(".pad").all(), strict=True):
            box = pad.bounding_box()
            for stroke in pen_strokes(digit, SLANT, rng):
                points = [box["x"], box["y"]] + box["width"] * np.array(stroke)
                self.page.mouse.move(*points[0])
                self.page.mouse.down()
                for point in points:
                    self.page.mouse.move(*point)
                self.page.mouse.up()
            self.keep(550)
        self.durations[-1] = 2200

    def save(self, path):
        """With one palette for all frames, each stores only what has changed."""
        both = Image.fromarray(np.vstack([self.frames[0], self.frames[-1]]))
        palette = both.quantize(COLOURS, Image.Quantize.FASTOCTREE)
        first, *others = (
            f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames
        )
        first.save(path, save_all=True, append_images=others, duration=self.durations, loop=0)


if __name__ == "__main__":
    with driver.serve() as (url, _), driver.chromium() as browser:
        tour = Tour(driver.Visit(browser, url, SIZE, reduced_motion="reduce").open().page)
        tour.turn_the_dial()
        tour.write()
    tour.save(driver.ROOT / "docs" / "tour.gif")
