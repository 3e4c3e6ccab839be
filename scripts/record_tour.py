"""Record the README's animation from the real app: ``python -m scripts.record_tour``."""

import io

from PIL import Image

from tests import driver

SIZE = 1366, 768
WIDTH = 880

if __name__ == "__main__":
    frames, durations = [], []
    with driver.serve() as (url, _), driver.chromium() as browser:
        app = driver.Visit(browser, url, SIZE)

        def keep(milliseconds: int) -> None:
            app.page.mouse.move(0, 0)
            shot = Image.open(io.BytesIO(app.settle().page.screenshot())).convert("RGB")
            shot.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
            frames.append(shot)
            durations.append(milliseconds)

        means = app.open("vectors").traces("map")["means"]
        keep(1500)
        for x, y in zip(means["x"], means["y"], strict=True):
            app.click_at("map", x - 0.15, y)
            keep(600)
        app.go("CAPLS")
        keep(1200)
        for _ in range(10):
            app.page.keyboard.press("ArrowRight")
            app.page.keyboard.press("ArrowRight")
            keep(350)
    durations[-1] = 1500
    path = driver.ROOT / "docs" / "tour.gif"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, loop=0)
